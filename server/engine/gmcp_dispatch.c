#include "engine/gmcp_dispatch.h"

#include "builder/commands/rpc.h"
#include "core/signal/hook_name.h"
#include "core/world/table.h"
#include "engine/key_dispatch.h"
#include "game/gmcp/publisher.h"
#include "game/gmcp/subscription.h"
#include "game/runtime/command_invocation.h"
#include "game/session/output.h"
#include "protocol/json.h"

static void on_supports_add(Game *game, Session *session, const json_t *data) {
    gmcp_update_subscriptions(game, session, data, true);
    gmcp_select_published_packages(game, session);
}

static void on_supports_remove(Game *game, Session *session, const json_t *data) {
    gmcp_update_subscriptions(game, session, data, false);
    gmcp_select_published_packages(game, session);
}

static void on_supports_set(Game *game, Session *session, const json_t *data) {
    gmcp_free_subscriber(game, session);
    on_supports_add(game, session, data);
}

static void on_ping(Game *game, Session *session, const json_t *) {
    gmcp_send_message(game, session, "Core.Ping", nullptr);
}

static void on_control(Game *game, Session *session, const json_t *data) {
    key_dispatch_handle_key(game, session, json_get_slice(json_object_get(data, "name")),
                            json_integer_value(json_object_get(data, "value")));
}

static const struct {
    const char *package;
    void (*handle)(Game *game, Session *session, const json_t *data);
} HANDLERS[] = {
    {"Core.Supports.Set", on_supports_set},
    {"Core.Supports.Add", on_supports_add},
    {"Core.Supports.Remove", on_supports_remove},
    {"Core.Ping", on_ping},
    {"Belfry.Control", on_control},
    {"Belfry.Build", rpc_handle_call},
};

static void forward_to_scripts(Game *game, Session *session, Slice package, const json_t *data) {
    Table *params = table_new();
    table_set_by_text(params, SLICE("player"), value_from_object(session->character));
    table_set_by_text(params, SLICE("package"), value_new_text(package));
    table_set_by_text(params, SLICE("data"), json_to_value(data));
    invoke_message_handlers(game, game_find_name(game, MESSAGE_PREFIX "gmcp"), value_from_table(params));
    value_release(value_from_table(params));
}

static bool should_forward_to_scripts(const Game *game, const Session *session, Slice package) {
    return session->character && gmcp_is_valid_package_name(package) &&
           !gmcp_is_within_package(package, SLICE("Core")) && !gmcp_is_within_package(package, SLICE("Belfry")) &&
           game_find_name(game, MESSAGE_PREFIX "gmcp");
}

void gmcp_dispatch_message(Game *game, Session *session, Slice message) {
    Slice package = slice_pop_word(&message);
    size_t index = 0;
    while (index < G_N_ELEMENTS(HANDLERS) &&
           !slice_equals_ignore_case(package, slice_from_string(HANDLERS[index].package)))
        index++;
    bool is_built_in = index < G_N_ELEMENTS(HANDLERS);
    if (!is_built_in && !should_forward_to_scripts(game, session, package)) return;
    bool is_within_limit = is_built_in || message.length <= (size_t)game->settings.max_line_bytes;
    g_autoptr(json_t) data = is_within_limit && message.length
                                 ? json_loadb(message.data, message.length, JSON_DECODE_ANY, nullptr)
                                 : nullptr;
    if (message.length && !data)
        output_printf(game, session, "(Your client's %.*s was %s, so it was ignored.)", SLICE_ARGS(package),
                      is_within_limit ? "not JSON" : "too long");
    else if (is_built_in)
        HANDLERS[index].handle(game, session, data);
    else
        forward_to_scripts(game, session, package, data);
}
