/* Expands the aliases and speedwalks in a line of input. */
#pragma once

#include "core/world/value.h"

constexpr int MAX_ALIAS_DEPTH = 8;

/* Returns whether the first word of `line` is a key of `aliases`, which may be nullptr. */
bool alias_starts_line(const Table *aliases, Slice line);

/* The caller sets the first three fields, calls alias_expand_line, and then clears the struct. */
typedef struct {
    const Table *aliases; /* from folded names to command lists; may be nullptr */
    int64_t remaining_command_count;
    int64_t remaining_bytes;
    Buffer commands; /* output: each command ends with a line feed */
    Buffer error;    /* output: the message for the player, on failure */
} AliasExpansion;

static inline void alias_expansion_clear(AliasExpansion *expansion) {
    buffer_free(&expansion->commands);
    buffer_free(&expansion->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AliasExpansion, alias_expansion_clear)

/* Expands `line` into `expansion->commands`. If `is_list`, semicolons in `line` separate commands. Returns false,
 * and sets `expansion->error`, if aliases form a cycle or a limit is exceeded. */
[[nodiscard]] bool alias_expand_line(AliasExpansion *expansion, Slice line, bool is_list);

/* Returns the number of steps in a speedwalk such as "3n2e", at most INT32_MAX, or 0 if `line` is not a speedwalk. */
int64_t speedwalk_count_steps(Slice line);

/* Removes the next run, such as "3n", from the front of `rest`, and sets `direction` to its full name. Returns the
 * run's step count, or 0 if `rest` does not start with a run. */
int64_t speedwalk_consume_run(Slice *rest, Slice *direction);
