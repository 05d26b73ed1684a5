/* A sandbox and an upstream Lua state, for checking that the same code gives the same results in both. */
#pragma once

#include "base/slice.h"

typedef struct DifferentialFixture DifferentialFixture;

/* cmocka callbacks whose state is a DifferentialFixture. */
int differential_set_up(void **state);
int differential_tear_down(void **state);

/* Compiles `code` in both states, for the runs that follow. The code receives a run's arguments as `...`. */
void differential_load(DifferentialFixture *fixture, const char *code);

/* Runs the code in the sandbox, and returns its results as text, which is valid until the next run. "|" follows each
 * value, "#" precedes a number, and "error: " precedes an error message. */
const char *differential_run_sandboxed(DifferentialFixture *fixture, const Slice *arguments, int argument_count);

/* Runs the code in both states, and fails the test if the results or the error messages differ. Returns the text that
 * differential_run_sandboxed returns. */
const char *differential_assert_same_results(DifferentialFixture *fixture, const Slice *arguments, int argument_count);

/* Returns the steps that the sandbox charged for its last run. */
int64_t differential_get_step_count(const DifferentialFixture *fixture);
