#include "core/script/failure.h"

#include <inttypes.h>
#include <lauxlib.h>

#include "base/suggest.h"
#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/suspension.h"
#include "core/text/object_names.h"

constexpr size_t MAX_MESSAGE_BYTES = 1000;
constexpr int MAX_TRACEBACK_LINE_COUNT = 6;
constexpr uint32_t MAX_REPORT_COUNT = 8; /* in one chain; the report of a suspension is never dropped */

/* Returns whether `message` begins with "source:line: ". */
static bool has_location_prefix(const char *message) {
    const char *end = strstr(message, ": "), *digits = end;
    while (digits && digits > message && g_ascii_isdigit(digits[-1])) digits--;
    return digits != end && digits > message && digits[-1] == ':';
}

static void add_property_candidates(const World *world, const Object *object, Suggestion *suggestion) {
    for (; object; object = object->prototype) {
        for (uint32_t i = 0; i < object->property_count; i++) {
            Slice name = world_get_name_string(world, object->properties[i].name);
            if (!memchr(name.data, ':', name.length)) suggestion_add_candidate(suggestion, name);
        }
    }
}

/* Adds the function names of the permanents to `suggestion`. A permanent is called "object.tell" or "string.upper". */
static void add_function_candidates(lua_State *lua, Suggestion *suggestion) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_get_from_lua(lua)->permanents_ref);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        Slice name = lua_type(lua, -2) == LUA_TSTRING ? handle_to_slice(lua, -2) : SLICE("");
        slice_pop_token(&name, '.');
        if (name.length) suggestion_add_candidate(suggestion, name);
    }
    lua_pop(lua, 1);
}

/* Appends a spelling suggestion if `message` names a nil field or method, as in "attempt to call a nil value (method
 * 'tel')". */
static void append_name_suggestion(lua_State *lua, const char *message, Buffer *out) {
    const Vm *vm = vm_get_from_lua(lua);
    const char *nil_description = strstr(message, "a nil value (field '");
    if (!nil_description) nil_description = strstr(message, "a nil value (method '");
    if (!nil_description) return;
    Slice rest = slice_from_string(strchr(nil_description, '\'') + 1);
    Suggestion suggestion = {.input = slice_pop_token(&rest, '\'')};
    if (strstr(message, "attempt to call")) {
        add_function_candidates(lua, &suggestion);
    } else if (vm->frame->call) {
        add_property_candidates(vm->world, vm->frame->call->self, &suggestion);
        add_property_candidates(vm->world, vm->frame->call->actor, &suggestion);
    }
    if (slice_equals(suggestion.best_match, suggestion.input) || !suggestion.best_match.length) return;
    buffer_append_byte(out, '.');
    suggestion_append_hint(&suggestion, out);
}

int failure_add_traceback(lua_State *lua) {
    if (!lua_isstring(lua, 1)) lua_pushfstring(lua, "the script raised a %s as an error", handle_get_type_name(lua, 1));
    Slice message = handle_to_slice(lua, -1);
    message.length = MIN(message.length, MAX_MESSAGE_BYTES);
    Buffer *out = &vm_get_from_lua(lua)->scratch;
    out->length = 0;
    lua_Debug activation;
    int level = 0;
    if (script_find_stack_level(lua, &level, &activation) && !has_location_prefix(message.data))
        buffer_printf(out, "%s:%d: ", activation.short_src, activation.currentline);
    buffer_append(out, message);
    append_name_suggestion(lua, message.data, out);
    for (int line_count = 1; line_count < MAX_TRACEBACK_LINE_COUNT && script_find_stack_level(lua, &level, &activation);
         line_count++)
        buffer_printf(out, "\n  called from %s:%d", activation.short_src, activation.currentline);
    lua_pushlstring(lua, out->data, out->length);
    return 1;
}

void failure_append_message(Vm *vm, const ScriptFrame *frame, int status, Slice origin, Buffer *out) {
    if (status == LUA_ERRMEM) {
        HaltMessage message = budget_format_halt(vm, frame, HALT_MEMORY);
        buffer_printf(out, "%.*s:%d: %s", SLICE_ARGS(origin), vm->failed_allocation_line, message.text);
    } else if (lua_type(vm->lua, -1) == LUA_TSTRING) {
        buffer_append(out, handle_to_slice(vm->lua, -1));
    }
}

static void append_suspension_notice(const Vm *vm, Zone caller, const Object *player, Buffer *out) {
    buffer_append_string(out, "\n  It keeps failing, so it is suspended ");
    if (caller)
        buffer_printf(out, "for calls from the zone \"%s\" ",
                      object_get_text(vm->world->zone_usage.items[caller].zone_object, NAME_name).data);
    buffer_append_string(out, "until it is edited");
    if (player)
        buffer_printf(out, ", but only for %s, and for at most %d minutes", object_get_text(player, NAME_name).data,
                      (int)(PLAYER_FAILURE_EXPIRY_MS / 60000));
    buffer_append_string(out, ". @resume also restores it.");
}

static void queue_report(Vm *vm, const Call *call, Slice message, FailureOutcome outcome) {
    bool should_suspend = outcome.is_suspended && !outcome.player;
    if (vm->failures.count >= MAX_REPORT_COUNT && !outcome.is_suspended) return;
    g_auto(Buffer) report = {};
    Slice property = world_get_name_string(vm->world, call->property);
    buffer_printf(&report, "Script error in %s%s", call->signature == CALL_VERB ? "the verb " : "", property.data);
    if (call->self && call->signature != CALL_VERB) {
        buffer_append_string(&report, " on ");
        object_names_append_with_id(&report, call->self);
    }
    buffer_append_string(&report, ":\n  ");
    buffer_append(&report, message);
    if (outcome.is_suspended) append_suspension_notice(vm, suspension_get_caller_zone(call), outcome.player, &report);
    if (outcome.is_last_report)
        buffer_printf(&report,
                      "\n  Players have caused script.failures (%" PRId64 ") reports, so the next are omitted.",
                      vm->settings->max_script_failure_count);
    /* A built-in entity fails because of its configuration, so the report goes to the zone of the object. */
    Zone zone = call->script->is_confined && call->self ? call->self->zone : call->script->zone;
    array_push(&vm->failures,
               (ScriptFailure){.zone = zone,
                               .report = shared_string_new(buffer_get_slice(&report)),
                               .suspension_key = should_suspend ? suspension_get_call_key(vm, call) : 0});
}

static void report_blocked_call(Vm *vm, const Call *call, const ChainBudget *budget) {
    g_auto(Buffer) message = {};
    buffer_append_string(&message, "script did not run: ");
    if (budget->halt_reason)
        buffer_append_string(&message, budget_format_chain_halt(vm, (HaltReason)budget->halt_reason).text);
    else
        buffer_printf(&message, "chain exceeded chain.depth (%" PRId64 ")", vm->settings->max_chain_depth);
    queue_report(vm, call, buffer_get_slice(&message), (FailureOutcome){});
}

bool failure_is_call_blocked(Vm *vm, const Call *call, ChainBudget *budget) {
    if (G_LIKELY(!budget->halt_reason && call->context.depth < vm->settings->max_chain_depth))
        return call->signature != CALL_RESUME && suspension_is_active(vm, call);
    if (!budget->is_reported) report_blocked_call(vm, call, budget);
    budget->is_reported = true;
    return true;
}

void failure_record(Vm *vm, const ScriptFrame *frame, int status) {
    const Call *call = frame->call;
    /* Exceeding the chain's step budget does not count against the script that happened to be running. */
    bool counts_as_failure = frame->budget->halt_reason != HALT_CHAIN_STEPS || frame->halt_reason;
    if (frame->budget->halt_reason) frame->budget->is_reported = true;
    if (suspension_is_active(vm, call)) return;
    FailureOutcome outcome = suspension_record_failure(vm, call, counts_as_failure && !frame->is_over_player_quota);
    if (!outcome.is_reported) return;
    g_auto(Buffer) message = {};
    failure_append_message(vm, frame, status, shared_string_get_slice(call->script->origin), &message);
    queue_report(vm, call, buffer_get_slice(&message), outcome);
}
