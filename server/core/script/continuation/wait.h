/* Rewrites `wait(time)` so that the rest of its function becomes a closure, which `after` can save. The rewrite only
 * changes text within lines, so every line keeps its number. docs/time.md says where a wait is allowed. */
#pragma once

#include "base/buffer.h"
#include "core/script/continuation/wait_parser.h"

/* The global that rewritten code calls before each further iteration of a `while` or `repeat` loop. Its only possible
 * effect is to end the caller. Saved timers refer to it by this name, so the name must never change. */
#define WAIT_LOOP_CHECK_NAME "wait.pass"

/* Appends the rewritten `source` to `out`. Lua's compiler must have accepted `source`. Appends nothing if `source` has
 * no wait, or if the result has an error. */
[[nodiscard]] WaitResult wait_rewrite(Slice source, WaitSourceKind source_kind, Buffer *out);
