/* Tuning and tracing: the bindings that read metrics.ini and write trace lines. */
#include "game/api/tuning.h"

#include "core/catalog/tuning.h"
#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/library/basics.h"
#include "core/text/sanitize.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/runtime/chain.h"
#include "game/session/game_state.h"
#include "game/session/trace.h"

constexpr int MAX_TRACE_BYTES = 1000;

/** metric(group: string, key: string) -> any
 * Returns the value of `key` in the section `group` of metrics.ini. */
static int api_metric(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    const Catalog *catalog = game_get_from_lua(lua)->catalog;
    Slice group = binding_check_string(lua, 1);
    Slice key = binding_check_string(lua, 2);
    budget_charge(lua, group.length + 4 * key.length);
    Value value = tuning_get_value(catalog, group, key);
    if (value.type == VALUE_NIL) {
        Buffer *hint = binding_reset_scratch_buffer(lua);
        tuning_suggest_name(catalog, group, key, hint);
        script_raise_error(lua, "metrics.ini has no \"%s\" in [%s].%s", key.data, group.data, buffer_get_string(hint));
    }
    budget_charge_bytes(lua, value_as_slice(value).length);
    handle_push_value(lua, value);
    return 1;
}

/** Trace(text: any)
 * Writes `text` to the log, and to the zone's builders who are tracing, even if the script then fails. During a
 * whisper or another private action, the text is withheld. */
static int api_trace(lua_State *lua) {
    Game *game = game_get_from_lua(lua);
    luaL_checkany(lua, 1);
    budget_charge(lua, 10 * (uint64_t)COST_ACTION);
    Slice text = library_push_tostring(lua, 1);
    Buffer *line = binding_reset_scratch_buffer(lua);
    buffer_append_string(line, "Trace: ");
    if (chain_is_private(game)) text = SLICE("(withheld, because this action is private)");
    sanitize_input(line, (Slice){text.data, MIN(text.length, MAX_TRACE_BYTES)});
    game->driver.log_script_message(game->driver.context, buffer_get_string(line));
    const ScriptFrame *frame = game->vm->frame;
    if (frame->call && game->vm->observer)
        trace_add_line(game, authority_get_zone(frame), frame->call->self, buffer_get_slice(line));
    return 0;
}

const luaL_Reg TUNING_FUNCTIONS[] = {{"metric", api_metric}, {"Trace", api_trace}, {}};
