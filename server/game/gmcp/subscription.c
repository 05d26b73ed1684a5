#include "game/gmcp/subscription.h"

#include <assert.h>

#include "core/text/control_codes.h"
#include "game/session/output.h"
#include "protocol/json.h"

constexpr int MAX_SUBSCRIPTION_COUNT = 64;
constexpr int MAX_PACKAGE_NAME_BYTES = 64;

bool gmcp_is_valid_package_name(Slice name) {
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && name.data[i] != '_' && (name.data[i] != '.' || !i)) return false;
    return name.length && name.length <= MAX_PACKAGE_NAME_BYTES;
}

bool gmcp_is_within_package(Slice package, Slice parent) {
    return slice_starts_with_ignore_case(package, parent) &&
           (package.length == parent.length || package.data[parent.length] == '.');
}

bool gmcp_is_subscribed(const Session *session, Slice package) {
    if (!session->subscriber) return false;
    array_each (name, &session->subscriber->package_names)
        if (gmcp_is_within_package(package, slice_from_string(*name))) return true;
    return false;
}

void gmcp_format_message(Buffer *output, Slice package, Slice json) {
    buffer_append_byte(output, CONTROL_CODE_GMCP_DELIMITER);
    buffer_append(output, package);
    if (json.length) buffer_append_byte(output, ' ');
    buffer_append(output, json);
    buffer_append_byte(output, CONTROL_CODE_GMCP_DELIMITER);
}

void gmcp_send_message(Game *game, Session *session, const char *package, json_t *data) {
    g_auto(Buffer) message = {};
    g_auto(Buffer) json = {};
    if (data) json_append(&json, data);
    gmcp_format_message(&message, slice_from_string(package), buffer_get_slice(&json));
    output_write_raw(game, session, buffer_get_slice(&message));
}

void gmcp_free_subscriber(Game *game, Session *session) {
    if (!session->subscriber) return;
    assert(game->subscriber_count > 0);
    array_each (name, &session->subscriber->package_names) g_free(*name);
    array_free(&session->subscriber->package_names);
    g_clear_pointer(&session->subscriber, g_free);
    game->subscriber_count--;
}

/* Removes the subscriptions to `parent` and to its subpackages. */
static void remove_subscriptions(Subscriber *subscriber, Slice parent) {
    for (uint32_t index = subscriber->package_names.count; index--;) {
        char *name = subscriber->package_names.items[index];
        if (!gmcp_is_within_package(slice_from_string(name), parent)) continue;
        array_remove(&subscriber->package_names, index);
        g_free(name);
    }
}

void gmcp_update_subscriptions(Game *game, Session *session, const json_t *entries, bool should_subscribe) {
    if (!session->subscriber) {
        session->subscriber = g_new0(Subscriber, 1);
        game->subscriber_count++;
    }
    Subscriber *subscriber = session->subscriber;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        Slice entry = json_get_slice(json_array_get(entries, i));
        Slice name = slice_pop_word(&entry);
        remove_subscriptions(subscriber, name);
        if (should_subscribe && gmcp_is_valid_package_name(name) &&
            subscriber->package_names.count < MAX_SUBSCRIPTION_COUNT)
            array_push(&subscriber->package_names, slice_duplicate(name));
    }
}
