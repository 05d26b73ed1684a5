#include "daemon/socket_handoff.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/session.h"
#include "protocol/json.h"

/* The scalar fields of `telnet`, each with its JSON key. The keys are part of the handoff format. */
/* clang-format off */
#define TELNET_FIELDS(FIELD) \
    FIELD("last_type", telnet->last_terminal_type_hash) \
    FIELD("terminal.width", telnet->terminal.width) \
    FIELD("terminal.height", telnet->terminal.height) \
    FIELD("terminal.colour", telnet->terminal.colour_depth) \
    FIELD("terminal.screen_reader", telnet->terminal.uses_screen_reader) \
    FIELD("state", telnet->state) \
    FIELD("verb", telnet->verb) \
    FIELD("other_half", telnet->pending_line_end) \
    FIELD("offered", telnet->offered_options) \
    FIELD("agreed", telnet->enabled_options) \
    FIELD("types_asked", telnet->terminal_type_request_count) \
    FIELD("too_long", telnet->is_line_too_long) \
    FIELD("hiding", telnet->is_input_hidden) \
    FIELD("reads_keys", telnet->is_key_mode) \
    FIELD("has_read_keys", telnet->has_used_key_mode) \
    FIELD("offers_charset", telnet->has_offered_charset) \
    FIELD("keeps_to_lines", telnet->has_refused_character_mode)
/* clang-format on */

static void set_integer(json_t *object, const char *key, int64_t value) {
    if (value) json_object_set_new(object, key, json_integer(value));
}

static int64_t get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void set_bytes(json_t *object, const char *key, Slice bytes) {
    if (!bytes.length) return;
    g_autofree char *text = g_base64_encode((const guchar *)bytes.data, bytes.length);
    json_object_set_new(object, key, json_string(text));
}

/* Appends the decoded bytes of the field `key` to `out`, and returns the contents of `out`. */
static Slice get_bytes(const json_t *object, const char *key, Buffer *out) {
    Slice text = json_get_slice(json_object_get(object, key));
    if (text.length)
        out->length += g_base64_decode_step(text.data, text.length, (guchar *)buffer_reserve(out, text.length + 3),
                                            &(gint){}, &(guint){});
    return buffer_get_slice(out);
}

bool handoff_can_transfer(const Connection *connection) {
    return connection->session && !connection->transport && !connection->is_broken;
}

static json_t *serialize_connection(Connection *connection) {
    const Telnet *telnet = &connection->telnet;
    Buffer *scratch = &connection->server->telnet_output;
    json_t *fields = json_pack("{s:i, s:s}", "socket", connection->socket.descriptor, "address", connection->address);
#define SAVE_FIELD(key, field) set_integer(fields, key, field);
    TELNET_FIELDS(SAVE_FIELD)
    /* A restart cancels any login or password prompt. Lines typed ahead of one would be misinterpreted, and may be
     * passwords. */
    if (session_is_playing(connection->session)) {
        set_bytes(fields, "input", slice_skip(buffer_get_slice(&telnet->input), telnet->read_offset));
        set_integer(fields, "typing", telnet->partial_line_offset - telnet->read_offset);
    }
    set_bytes(fields, "option", buffer_get_slice(&telnet->subnegotiation));
    set_bytes(fields, "unsent", buffer_get_slice(&connection->socket.unsent));
    game_serialize_session(connection->session, reset_shared_buffer(scratch));
    set_bytes(fields, "session", buffer_get_slice(scratch));
    return fields;
}

static void resume_connection(Server *server, const json_t *fields) {
    Slice address = json_get_slice(json_object_get(fields, "address"));
    Connection *connection = connection_adopt(server, (int)get_integer(fields, "socket"), address);
    Telnet *telnet = &connection->telnet;
#define RESTORE_FIELD(key, field) field = get_integer(fields, key);
    TELNET_FIELDS(RESTORE_FIELD)
    telnet->partial_line_offset = (uint32_t)get_integer(fields, "typing");
    get_bytes(fields, "input", &telnet->input);
    get_bytes(fields, "option", &telnet->subnegotiation);
    connection_write(connection, get_bytes(fields, "unsent", reset_shared_buffer(&server->telnet_output)));
    connection_set_compression(connection, telnet->enabled_options & TELNET_OPTION_MCCP2);
    Slice session_state = get_bytes(fields, "session", reset_shared_buffer(&server->telnet_output));
    connection->session = game_handle_event(
        server->game,
        &(Event){.kind = EVENT_RESUME, .name = session_state, .text = address, .connection_handle = connection});
    game_set_terminal(server->game, connection->session, telnet->terminal);
    if (session_is_playing(connection->session)) connection_cancel_timeout(connection);
    connection_enqueue(connection);
}

static bool write_all(int descriptor, Slice bytes) {
    while (bytes.length) {
        ssize_t written = write(descriptor, bytes.data, bytes.length);
        if (written < 0) return false;
        bytes = slice_skip(bytes, (size_t)written);
    }
    return true;
}

int handoff_write(Server *server) {
    g_auto(Buffer) text = {};
    json_t *listeners = json_object();
    for (Service service = 0; service < SERVICE_COUNT; service++)
        if (server->listeners[service].port)
            set_integer(listeners, service_get_name(service), server->listeners[service].descriptor);
    json_append(&text, listeners);
    connections_each (connection, server) {
        if (!handoff_can_transfer(connection)) continue;
        buffer_append_byte(&text, '\n');
        json_append(&text, serialize_connection(connection));
    }
    int descriptor = memfd_create("hand-over", 0);
    if (descriptor < 0 || write_all(descriptor, buffer_get_slice(&text))) return descriptor;
    close(descriptor);
    return -1;
}

void handoff_set_inheritable(Server *server, bool is_inheritable) {
    for (Service service = 0; service < SERVICE_COUNT; service++)
        if (server->listeners[service].port)
            fcntl(server->listeners[service].descriptor, F_SETFD, is_inheritable ? 0 : FD_CLOEXEC);
    connections_each (connection, server)
        if (handoff_can_transfer(connection))
            fcntl(connection->socket.descriptor, F_SETFD, is_inheritable ? 0 : FD_CLOEXEC);
}

bool handoff_load(Server *server) {
    const char *descriptor_text = g_getenv(HANDOFF_ENVIRONMENT_VARIABLE);
    int descriptor = descriptor_text ? (int)g_ascii_strtoll(descriptor_text, nullptr, 10) : -1;
    if (descriptor < 0) return false;
    g_unsetenv(HANDOFF_ENVIRONMENT_VARIABLE);
    server->admin.handoff_file = g_mapped_file_new_from_fd(descriptor, false, nullptr);
    close(descriptor);
    return server->admin.handoff_file;
}

static Slice get_handoff_contents(const Server *server) {
    return (Slice){g_mapped_file_get_contents(server->admin.handoff_file),
                   g_mapped_file_get_length(server->admin.handoff_file)};
}

static json_t *parse_next_line(Slice *rest) {
    Slice line = slice_pop_token(rest, '\n');
    return json_loadb(line.data, line.length, 0, nullptr);
}

int handoff_get_listener(const Server *server, const char *name) {
    if (!server->admin.handoff_file) return 0;
    Slice rest = get_handoff_contents(server);
    g_autoptr(json_t) listeners = parse_next_line(&rest);
    return (int)get_integer(listeners, name);
}

void handoff_resume_connections(Server *server) {
    if (!server->admin.handoff_file) return;
    Slice rest = get_handoff_contents(server);
    for (slice_pop_token(&rest, '\n'); rest.length;) {
        g_autoptr(json_t) fields = parse_next_line(&rest);
        if (fields) resume_connection(server, fields);
    }
    g_clear_pointer(&server->admin.handoff_file, g_mapped_file_unref);
    handoff_set_inheritable(server, false);
    game_handle_event(server->game, &(Event){.kind = EVENT_RESUMED});
    log_info("Restarted, with %u connected.", server->connection_count);
}
