#include "builder/commands/rpc.h"

#include <assert.h>

#include "builder/commands/object_tree.h"
#include "builder/operations/examine.h"
#include "builder/operations/history.h"
#include "builder/operations/history_undo.h"
#include "builder/operations/literal.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/properties.h"
#include "builder/operations/request.h"
#include "builder/operations/wire_editing.h"
#include "builder/operations/zones.h"
#include "core/space/projection.h"
#include "core/text/sanitize.h"
#include "game/gmcp/subscription.h"
#include "game/runtime/chain.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/builder_state.h"
#include "protocol/json.h"

static constexpr int HISTORY_PAGE_ENTRY_COUNT = 50;

/* The parameters of one call. Each method uses only some; a field that the message lacks is empty or zero. */
typedef struct {
    BuilderRequest *request;
    Object *object; /* editable by the builder; nullptr unless the method has needs_object */
    Slice name;     /* sanitized property name */
    Slice text;     /* sanitized to one line */
    Slice version;  /* from an earlier "read" or "set" */
    Slice source;   /* the message's `text` field, unsanitized and with its newlines */
    int64_t number; /* a change number */
    double x;       /* horizontal drag distance, in tiles */
    double y;       /* vertical drag distance, in tiles */
} RpcCall;

/* Converts `value` to JSON, and releases it. Returns nullptr for NIL. */
static json_t *make_value_result(Value value) {
    json_t *json = value.type ? json_from_value(value, json_from_source) : nullptr;
    value_release(value);
    return json;
}

static json_t *make_status_result(bool succeeded) { return succeeded ? json_true() : nullptr; }

static json_t *handle_zones(const RpcCall *call) { return make_value_result(zones_list_all(call->request)); }
static json_t *handle_contents(const RpcCall *call) { return object_tree_list_contents(call->request, call->object); }
static json_t *handle_search(const RpcCall *call) { return object_tree_search_objects(call->request, call->text); }
static json_t *handle_wires(const RpcCall *call) {
    return object_tree_list_wire_sources(call->request, call->object->zone);
}

static json_t *handle_read(const RpcCall *call) {
    return make_value_result(properties_read_text(call->request, call->object, call->name));
}

static json_t *handle_change(const RpcCall *call) {
    return make_value_result(history_describe_entry(call->request, call->number));
}

static json_t *handle_undo(const RpcCall *call) {
    return make_status_result(history_undo_change(call->request, call->number));
}

static json_t *handle_revert(const RpcCall *call) {
    return make_status_result(properties_revert_value(call->request, call->object, call->name));
}

static json_t *handle_wire(const RpcCall *call) {
    return make_status_result(wire_editing_add_wire(call->request, call->object, call->text));
}

static json_t *handle_unwire(const RpcCall *call) {
    return make_status_result(wire_editing_remove_wires(call->request, call->object, call->text));
}

static json_t *handle_history(const RpcCall *call) {
    return make_value_result(history_list_entries(call->request, call->object, call->number, HISTORY_PAGE_ENTRY_COUNT));
}

static json_t *handle_examine(const RpcCall *call) {
    json_t *entry = object_tree_make_entry(call->object);
    json_object_set_new(entry, "within", object_tree_list_ancestors(call->request, call->object));
    json_object_set_new(entry, "rows", make_value_result(examine_list_properties(call->request, call->object)));
    return entry;
}

/* Saves a property, and returns its new version for the next save. */
static json_t *handle_set(const RpcCall *call) {
    if (!properties_save_text(call->request, call->object, call->name, call->source, call->version)) return nullptr;
    g_auto(BuilderRequest) read_request = {.game = call->request->game, .account = call->request->account};
    g_auto(Value) property_text = properties_read_text(&read_request, call->object, call->name);
    return json_from_source(value_as_slice(table_get_field(value_as_table(property_text), "version")));
}

static json_t *handle_drag(const RpcCall *call) {
    World *world = call->request->game->world;
    g_auto(DrawList) draw_list = {};
    draw_list_build(&draw_list, world, call->object);
    g_auto(Value) position = projection_get_dragged_position(world, call->object, call->x * draw_list.tile_size,
                                                             call->y * draw_list.tile_size);
    if (!position.type)
        return make_status_result(request_refuse(call->request, "That has no place of its own to move from."));
    g_auto(Buffer) text = {};
    literal_write_value(&text, position);
    return make_status_result(
        properties_save_text(call->request, call->object, SLICE("position"), buffer_get_slice(&text), SLICE("")));
}

typedef struct {
    const char *name;
    /* Returns a new reference to the result, or nullptr after refusing the request. */
    json_t *(*handler)(const RpcCall *call);
    bool needs_object; /* the message's `object` field must name an editable object */
    bool is_mutation;  /* a successful call is written to the audit trail */
} RpcMethod;

static const RpcMethod RPC_METHODS[] = {
    {.name = "zones", .handler = handle_zones},
    {.name = "search", .handler = handle_search},
    {.name = "change", .handler = handle_change},
    {.name = "contents", .handler = handle_contents, .needs_object = true},
    {.name = "examine", .handler = handle_examine, .needs_object = true},
    {.name = "read", .handler = handle_read, .needs_object = true},
    {.name = "history", .handler = handle_history, .needs_object = true},
    {.name = "wires", .handler = handle_wires, .needs_object = true},
    {.name = "undo", .handler = handle_undo, .is_mutation = true},
    {.name = "set", .handler = handle_set, .needs_object = true, .is_mutation = true},
    {.name = "revert", .handler = handle_revert, .needs_object = true, .is_mutation = true},
    {.name = "wire", .handler = handle_wire, .needs_object = true, .is_mutation = true},
    {.name = "unwire", .handler = handle_unwire, .needs_object = true, .is_mutation = true},
    {.name = "drag", .handler = handle_drag, .needs_object = true, .is_mutation = true},
};

/* Sanitizes the string `key` of `fields` as typed input into `sanitized`, and returns the trimmed result as a slice
 * of that buffer. */
static Slice read_sanitized_field(const json_t *fields, const char *key, Buffer *sanitized) {
    sanitize_input(sanitized, json_get_slice(json_object_get(fields, key)));
    return slice_trim(slice_from_string(buffer_get_string(sanitized)));
}

/* Reads the parameters from `fields`, and calls the handler of `method`. Returns the result, or nullptr after
 * refusing the request. */
static json_t *run_method(BuilderRequest *request, Session *session, const RpcMethod *method, const json_t *fields) {
    g_auto(Buffer) object_phrase = {}, name = {}, text = {};
    RpcCall call = {.request = request,
                    .name = read_sanitized_field(fields, "name", &name),
                    .text = read_sanitized_field(fields, "text", &text),
                    .source = json_get_slice(json_object_get(fields, "text")),
                    .version = json_get_slice(json_object_get(fields, "version")),
                    .number = json_integer_value(json_object_get(fields, "number")),
                    .x = json_number_value(json_object_get(fields, "x")),
                    .y = json_number_value(json_object_get(fields, "y"))};
    if (method->needs_object) {
        call.object = lookup_find_editable_object(request, read_sanitized_field(fields, "object", &object_phrase));
        if (!call.object) return nullptr;
    }
    json_t *result = method->handler(&call);
    if (result && method->is_mutation)
        audit_log_event(request->game, session, LOG_AUDIT, "%s", buffer_get_string(&request->message));
    return result;
}

static const RpcMethod *find_method(Slice name) {
    for (size_t i = 0; i < G_N_ELEMENTS(RPC_METHODS); i++)
        if (slice_equals_string(name, RPC_METHODS[i].name)) return &RPC_METHODS[i];
    return nullptr;
}

void rpc_handle_call(Game *game, Session *session, const json_t *fields) {
    assert(!chain_is_running(game));
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    const RpcMethod *method = find_method(json_get_slice(json_object_get(fields, "call")));
    json_t *result = nullptr;
    if (!session->character || !account_role_includes(account_get_role(session->account), ACCOUNT_ROLE_BUILDER))
        request_refuse(&request, "That is for builders.");
    else if (session->builder_state && session->builder_state->is_mortal)
        request_refuse(&request, "You are playing as an ordinary player. @mortal ends that.");
    else if (!method)
        request_refuse(&request, "There is no such call.");
    else
        result = run_method(&request, session, method, fields);
    gmcp_send_message(game, session, "Belfry.Built",
                      json_pack("{sI sb so si sb so?}", "id", json_integer_value(json_object_get(fields, "id")), "ok",
                                result != nullptr, "note", json_from_text(buffer_get_slice(&request.message)), "line",
                                request.error_line, "conflict", request.has_conflict, "result", result));
}
