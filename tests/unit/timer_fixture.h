/* A game with one room, in which a script runs together with all the timers that it sets. The script's `self` is a
 * function that appends its arguments to a trace, which is never rolled back. */
#pragma once

#include <lua.h>

#include "base/buffer.h"

typedef struct TimerFixture TimerFixture;

/* cmocka callbacks whose state is a TimerFixture. */
int timer_fixture_set_up(void **state);
int timer_fixture_tear_down(void **state);

/* Runs `source` as a typed script called "test", starting when now() is 0. Returns the trace, which is valid until the
 * next run. A failure adds "error: " and the first line of its message. Source that does not compile gives "refused: "
 * and the message. */
const char *timer_fixture_run_script(TimerFixture *fixture, const char *source);

/* Works like timer_fixture_run_script, for the GoCommand of the table that the file `source` returns. */
const char *timer_fixture_run_file(TimerFixture *fixture, const char *source);

/* Appends each value on the stack to `trace`, followed by a space. */
void timer_fixture_append_arguments(lua_State *lua, Buffer *trace);
