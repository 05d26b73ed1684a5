#include "builder/operations/request.h"

#include "core/catalog/overrides.h"
#include "core/text/object_names.h"
#include "game/session/account.h"

void request_clear(BuilderRequest *request) {
    buffer_free(&request->message);
    array_each (label, &request->labels) g_free(*label);
    array_free(&request->labels);
}

bool request_refuse(BuilderRequest *request, const char *format, ...) {
    Buffer message = {};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    buffer_free(&request->message);
    request->message = message;
    return false;
}

const Object *request_resolve_object(const BuilderRequest *request, const Object *object) {
    const Object *placed =
        object->flags & OBJECT_DEFINITION ? definition_get_placed_instance(request->game->world, object) : nullptr;
    return placed ? placed : object;
}

const char *request_format_label(BuilderRequest *request, const Object *object) {
    g_auto(Buffer) label = {};
    if (!object) return "nowhere";
    object = request_resolve_object(request, object);
    if (object->flags & OBJECT_DEFINITION)
        buffer_append(&label, object_get_text(object, NAME_path));
    else
        object_names_append_with_id(&label, object);
    char *owned_label = slice_duplicate(buffer_get_slice(&label));
    array_push(&request->labels, owned_label);
    return owned_label;
}

Object *request_get_character(const BuilderRequest *request) {
    return account_get_character(request->game, request->account);
}

Zone request_get_current_zone(const BuilderRequest *request) {
    const Object *room = object_get_room(request_get_character(request));
    return room ? room->zone : ZONE_NONE;
}

bool request_can_edit(const BuilderRequest *request, const Object *object) {
    if (!object->zone) {
        bool is_kind = object->flags & OBJECT_DEFINITION;
        if (is_kind ||
            (object != request_get_character(request) && account_get_role(request->account) != ACCOUNT_ROLE_ADMIN))
            return false;
    }
    Zone zone = request_get_edit_zone(request, object);
    return zone && account_can_edit_zone(request->account, zone);
}

bool request_check_editable(BuilderRequest *request, const Object *object) {
    return request_can_edit(request, object) ||
           request_refuse(request, "That is not in a zone that you have been granted.");
}
