#include "builder/commands/script_commands.h"

#include "builder/commands/editor.h"
#include "builder/commands/overwrite_check.h"
#include "builder/commands/reply.h"
#include "builder/operations/examine.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/properties.h"
#include "builder/operations/request.h"
#include "core/script/compile.h"
#include "core/script/vm.h"
#include "core/signal/hook_name.h"
#include "core/world/property.h"
#include "core/world/table_fields.h"
#include "game/api/inspect.h"
#include "game/runtime/chain.h"
#include "game/session/account.h"
#include "game/session/game_state.h"
#include "game/session/output.h"

/* Runs `arguments` as a trusted script: as an expression if it compiles as one, and otherwise as statements. */
static bool handle_eval(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(Buffer) source = {};
    g_auto(Buffer) error = {};
    Zone zone = request_get_current_zone(&(BuilderRequest){.game = game, .account = session->account});
    buffer_printf(&source, "return %.*s", SLICE_ARGS(arguments));
    g_autoptr(Script) expression = script_new(zone, true, SLICE("eval"), buffer_get_slice(&source));
    g_autoptr(Script) statements = script_new(zone, true, SLICE("eval"), arguments);
    Script *script = compile_validate_script(game->vm, expression, &error) ? expression : statements;
    error.length = 0;
    if (!compile_validate_script(game->vm, script, &error)) {
        output_write_line(game, session, buffer_get_slice(&error));
        return true;
    }
    g_auto(Args) args = {};
    chain_begin(game);
    chain_set_player(game, session->character->id);
    CallResult result = vm_call(game->vm, &(Call){.signature = CALL_SIGNAL,
                                                  .script = script,
                                                  .property = name_table_intern(game->world->names, SLICE("@eval")),
                                                  .self = session->character,
                                                  .actor = session->character,
                                                  .args = &args,
                                                  .wrapper = inspect_call_and_format_results});
    if (result.text) output_printf(game, session, "=> %s", result.text->bytes);
    shared_string_release(result.text);
    chain_finish(game);
    return true;
}

static void list_scripts(BuilderRequest *request, Object *object, Buffer *text) {
    g_auto(Value) rows = examine_list_properties(request, object);
    const char *heading = " has these scripts:";
    buffer_append_string(text, request_format_label(request, object));
    tables_each (row, value_as_table(rows)) {
        if (!value_is_true(table_get_field(row, "script")) || !strcmp(table_get_string_field(row, "source"), "stock"))
            continue;
        buffer_printf(text, "%s\n  %s", heading, table_get_string_field(row, "name"));
        heading = "";
    }
    if (*heading) buffer_append_string(text, " has no scripts.");
}

static void show_script(BuilderRequest *request, Session *session, Object *object, Slice property, Buffer *text) {
    g_auto(Value) property_text = properties_read_text(request, object, property);
    Name name = name_table_find(request->game->world->names,
                                value_as_slice(table_get_field(value_as_table(property_text), "name")));
    const Script *script = value_as_script(object_get_property(object, name));
    if (!script) {
        buffer_append(text, property_text.type ? SLICE("It has no such script.") : buffer_get_slice(&request->message));
        return;
    }
    buffer_printf(text, "From %s:\n%s", script->origin->bytes, script->source->bytes);
    overwrite_check_mark_shown(session, script);
}

static bool handle_script(Game *game, Session *session, Slice arguments) {
    bool is_assignment = memchr(arguments.data, '=', arguments.length) != nullptr;
    Slice object_phrase = slice_trim(slice_pop_token(&arguments, '='));
    Slice property =
        is_assignment || hook_name_has_colon(object_phrase) ? slice_pop_last_word(&object_phrase) : SLICE("");
    if (!object_phrase.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    g_auto(Buffer) text = {};
    g_auto(Buffer) name = {};
    Object *object = lookup_find_editable_object(&request, object_phrase);
    if (!object) return reply_send_result(&request, session);
    if (is_assignment &&
        hook_name_check(game->world, &game->catalog->verbs, property, &name, &request.message) == HOOK_INVALID)
        return reply_send_save_result(&request, session, false);
    if (is_assignment) {
        bool is_saved = overwrite_check_property(&request, session, object, property, OVERWRITE_RETRY_ADVICE) &&
                        properties_save_text(&request, object, property, arguments, SLICE(""));
        editor_list_other_drafts(game, session, object, property, &request.message);
        return reply_send_save_result(&request, session, is_saved);
    }
    if (property.length)
        show_script(&request, session, object, property, &text);
    else
        list_scripts(&request, object, &text);
    return reply_send_paged_text(game, session, &text);
}

static bool can_resume_failure(const PlayerFailure *failure, const void *account) {
    return account_can_edit_zone(account, failure->zone);
}

/* Lifts the suspension of each script in the builder's zones. NAME_suspended maps a script's key to its zone. */
static bool handle_resume(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(Value) suspended = value_copy(object_get_property(game_get_root(game), NAME_suspended));
    int resumed_count = player_failures_remove_if(&game->vm->player_failures, can_resume_failure, session->account);
    for (uint32_t i = 0; i < table_get_count(value_as_table(suspended)); i++) {
        const TableEntry *entry = &suspended.as.table->entries.items[i];
        if (!account_can_edit_zone(session->account, (Zone)entry->value.as.integer)) continue;
        world_set_property_entry(game->world, game_get_root(game), NAME_suspended, entry->key, NIL, ZONE_NONE);
        resumed_count++;
    }
    output_printf(game, session, "Scripts resumed: %d.", resumed_count);
    return true;
}

const BuilderCommand SCRIPT_COMMANDS[] = {
    {"@script", "OBJECT [PROPERTY [= CODE]]", "List an object's scripts, show one, or set one. No code removes it.",
     handle_script, ACCOUNT_ROLE_BUILDER},
    {"@resume", "", "Let your zones' suspended scripts run again.", handle_resume, ACCOUNT_ROLE_BUILDER},
    {"@eval", "LUA", "Run Lua, and show what it returns.", handle_eval, ACCOUNT_ROLE_ADMIN},
    {},
};
