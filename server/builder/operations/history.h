/* The history of builders' changes. Each zone stores its latest entries, up to zone.history_bytes, in properties of
 * the zone object that scripts cannot read. Change numbers are unique across zones. A search covers only the zones
 * that the builder may edit.
 *
 * An entry is a table { number, author, time, summary, steps, newest, bytes, undoes, undone }. `time` is in Unix
 * milliseconds, `newest` is the highest object id at the end of the change, and `bytes` is the entry's size.
 * `undoes` and `undone` are optional: the numbers of the change that this change reverses, and of the change that
 * reversed it. A returned `const Table *` entry is borrowed until the next change. */
#pragma once

#include "builder/operations/request.h"
#include "core/world/table.h"

/* Adds an entry to the history of `zone`, retains `steps`, and drops the oldest entries that exceed the limit.
 * `undone_change_number` is the change that the steps reverse, or 0. */
void history_add_entry(const BuilderRequest *request, Zone zone, Table *steps, int64_t undone_change_number,
                       Slice summary);

/* Returns the list of steps in `entry`; see StepKind in change.h. */
static inline const Table *history_get_steps(const Table *entry) {
    return value_as_table(table_get_field(entry, "steps"));
}

typedef bool HistoryFilter(const Table *entry, const void *filter_context);

/* Returns the newest entry for which `filter` returns true, or nullptr. */
const Table *history_find_entry(const BuilderRequest *request, HistoryFilter *filter, const void *filter_context);

/* Returns the entry of change `number`, or nullptr after refusing the request. */
[[nodiscard]] const Table *history_get_entry(BuilderRequest *request, int64_t number);

/* Returns the newest entry that sets `property` of the edit target `target`, or nullptr. */
const Table *history_find_last_edit(const BuilderRequest *request, const Object *target, Slice property);

bool history_is_authored_by(const Table *entry, const Object *account);

/* Returns whether no entry has been dropped from the history of `zone`. */
bool history_is_complete(const World *world, Zone zone);

/* Returns a list of at most `max_count` tables { number, author, time, summary, undone }, newest first. If `object`
 * is not nullptr, only its changes are listed. If `before_number` is not 0, only changes with lower numbers are
 * listed. */
[[nodiscard]] Value history_list_entries(BuilderRequest *request, Object *object, int64_t before_number,
                                         uint32_t max_count);

/* Returns the table that history_list_entries gives for change `number`, plus `steps`: a list of { object, name,
 * before, after, diff }. These five fields are text; diff.h has the format of `diff`. */
[[nodiscard]] Value history_describe_entry(BuilderRequest *request, int64_t number);
