/* Lookup of tuning values: the tunable numbers and messages of the built-in metrics.ini, overlaid with the world's.
 *
 * The loader stores them in Catalog.tuning_groups, a table from group name to a table from key to value. Names and keys
 * are stored case-folded, so every lookup ignores case. Text values are compiled markup. Returned values are borrowed,
 * and valid until the next load. */
#pragma once

#include "base/suggest.h"
#include "core/catalog/catalog.h"

/* The key that names a group's parent group, and also the name of the group that is searched last. */
#define TUNING_FALLBACK_NAME "fallback"

/* The maximum number of groups that a lookup searches by following Fallback keys. The loader rejects a longer
 * sequence. */
constexpr int MAX_TUNING_FALLBACK_DEPTH = 16;

/* Returns the value of `key` in `group`, else in each group that its Fallback key leads to, else in [Fallback].
 * Returns NIL if none of them has `key`. */
Value tuning_get_value(const Catalog *catalog, Slice group, Slice key);

/* Returns the engine's refusal message `key`, from the group [Refusals]. */
Slice tuning_get_refusal(const Catalog *catalog, const char *key);

/* Appends a spelling suggestion to `out`: for `key` if `group` exists, and otherwise for `group`. */
void tuning_suggest_name(const Catalog *catalog, Slice group, Slice key, Buffer *out);

/* Returns the entry `name` of `table`, which is a group or the table of groups, or NIL. `table` may be nullptr. */
Value tuning_get_entry(const Table *table, Slice name);

/* Returns the member of `groups` that the Fallback key of `group` names, or nullptr. */
const Table *tuning_get_fallback_group(const Table *groups, const Table *group);

/* Performs the search of tuning_get_value in `groups`, a table of groups that need not be in a catalog yet. */
Value tuning_resolve_value(const Table *groups, Slice group_name, Slice key);

/* Returns the key of `table` whose spelling is nearest to `misspelt_key`. `table` may be nullptr. */
Suggestion tuning_find_nearest_key(const Table *table, Slice misspelt_key);
