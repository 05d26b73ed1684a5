/* Error reporting for the subcommands. */
#pragma once

#include <stdlib.h>

#include "base/slice.h"

/* The exit status for an invalid command line or config file. */
constexpr int EXIT_USAGE = 2;

/* Prints `message` and a newline to standard error, with markup and control codes removed. */
void cli_print_error(Slice message);

/* Prints `message` with cli_print_error, and returns `exit_status`. */
[[nodiscard]] int cli_fail(int exit_status, Slice message);
