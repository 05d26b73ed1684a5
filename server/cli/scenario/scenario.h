/* Parses and runs scenario files. docs/testing.md describes their syntax. */
#pragma once

#include "config/settings.h"
#include "format/source_files.h"

/* Numbers of scenarios. */
typedef struct {
    int passed_count;
    int failed_count;
} TestCounts;

/* Runs each scenario in `text` in a new TestGame, adds the results to `counts`, and prints each failure to standard
 * error with `path` and its line number. `world` is as for test_game_new. */
void scenario_run_file(const char *path, Slice text, const Settings *settings, const SourceFiles *world,
                       TestCounts *counts);
