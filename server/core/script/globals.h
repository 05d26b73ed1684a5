/* Finds, without running any code, each use of a global variable that would raise an error. */
#pragma once

#include "core/script/vm_state.h"

/* Appends an "origin:line: message" line to `errors` for each invalid use in `script`, up to a limit. Returns whether
 * there was none. Source that does not compile has none. */
bool globals_check_script(Vm *vm, const Script *script, Buffer *errors);

/* Works like globals_check_script, for the world file at `path`. */
bool globals_check_file(Vm *vm, const char *path, Slice source, Buffer *errors);
