#include "timer_fixture.h"

#include <lauxlib.h>

#include "core/script/compile.h"
#include "core/script/file.h"
#include "core/script/permanents.h"
#include "core/script/vm.h"
#include "core/world/table.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/runtime/chain.h"
#include "game/session/game_state.h"

struct TimerFixture {
    Game *game;
    Buffer trace;
    Turn turn;
};

void timer_fixture_append_arguments(lua_State *lua, Buffer *trace) {
    for (int i = 1, count = lua_gettop(lua); i <= count; i++)
        buffer_printf(trace, "%s ", luaL_tolstring(lua, i, nullptr));
}

static int trace_arguments(lua_State *lua) {
    timer_fixture_append_arguments(lua, &((TimerFixture *)game_get_from_lua(lua)->driver.context)->trace);
    return 0;
}

static void on_script_failure(void *context, const char *report) {
    Slice rest = slice_from_string(report);
    slice_pop_token(&rest, '\n');
    Slice message = slice_trim(slice_pop_token(&rest, '\n'));
    buffer_printf(&((TimerFixture *)context)->trace, "error: %.*s", SLICE_ARGS(message));
}

int timer_fixture_set_up(void **state) {
    TimerFixture *fixture = *state = g_new0(TimerFixture, 1);
    Settings settings = settings_get_defaults();
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    source_files_add(&files, SLICE("keep/hall.lua"),
                     SLICE("return Def.Room{ Name = 'hall', Title = 'Hall', Description = 'Bare.', Start = true }"));
    fixture->game = game_new(&settings, (DriverCallbacks){.context = fixture, .log_script_message = on_script_failure});
    permanents_register_function(fixture->game->vm->lua, "test.trace", trace_arguments);
    if (!game_finish_restore(fixture->game) ||
        game_boot(fixture->game, &(BootOptions){.files = &files, .seed = 1, .claim_code = "TEST"}, &report) !=
            BOOT_DONE)
        return 1;
    /* A run lasts until no timer is left, and the calendar's timer repeats for ever. */
    for (Timer *timer; (timer = timer_queue_get_earliest(fixture->game->timers, ZONE_NONE));)
        timer_queue_remove(fixture->game->timers, timer);
    return 0;
}

int timer_fixture_tear_down(void **state) {
    TimerFixture *fixture = *state;
    game_free(fixture->game);
    turn_clear(&fixture->turn);
    buffer_free(&fixture->trace);
    g_free(fixture);
    return 0;
}

static int call_with_trace_function(lua_State *lua) {
    lua_settop(lua, 1);
    lua_pushcfunction(lua, trace_arguments);
    lua_call(lua, 1, 0);
    return 0;
}

static const char *run_until_idle(TimerFixture *fixture, Script *script, Buffer *error) {
    Game *game = fixture->game;
    fixture->trace.length = 0;
    if (!script) {
        buffer_printf(&fixture->trace, "refused: %s", buffer_get_string(error));
        return buffer_get_string(&fixture->trace);
    }
    game->now = 0;
    chain_begin(game);
    shared_string_release(vm_call(game->vm, &(Call){.signature = CALL_COMMAND,
                                                    .script = script,
                                                    .property = name_table_intern(game->world->names, SLICE("@eval")),
                                                    .self = world_get_object(game->world, VARIABLES_OBJECT_ID),
                                                    .wrapper = call_with_trace_function})
                              .text);
    chain_finish(game);
    for (Milliseconds due; (due = game_get_next_timer_due(game)) != NEVER;) game_advance_time(game, due);
    game_take_turn(game, &fixture->turn);
    game_recycle_turn(game, &fixture->turn);
    return buffer_get_string(&fixture->trace);
}

const char *timer_fixture_run_script(TimerFixture *fixture, const char *source) {
    g_auto(Buffer) error = {};
    g_autoptr(Script) script = script_new(ZONE_NONE, true, SLICE("test"), slice_from_string(source));
    return run_until_idle(fixture, compile_validate_script(fixture->game->vm, script, &error) ? script : nullptr,
                          &error);
}

const char *timer_fixture_run_file(TimerFixture *fixture, const char *source) {
    g_auto(Buffer) error = {};
    Value file =
        script_file_evaluate_standalone(fixture->game->vm, "test", slice_from_string(source), ZONE_NONE, true, &error);
    const Table *handlers = value_as_table(file);
    const char *trace = run_until_idle(
        fixture, handlers ? value_as_script(table_get(handlers, table_key_from_text(SLICE("GoCommand")))) : nullptr,
        &error);
    value_release(file);
    return trace;
}
