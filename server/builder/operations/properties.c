#include "builder/operations/properties.h"

#include <inttypes.h>

#include "base/text_encoding.h"
#include "builder/operations/edit_target.h"
#include "builder/operations/history.h"
#include "builder/operations/literal.h"
#include "core/loader/attribute_validation.h"
#include "core/loader/kind_attributes.h"
#include "core/script/compile.h"
#include "core/script/globals.h"
#include "core/script/vm.h"
#include "core/signal/hook_name.h"
#include "core/space/spatial_properties.h"
#include "core/text/sanitize.h"
#include "core/text/words.h"
#include "core/world/table_fields.h"
#include "game/api/fields.h"
#include "game/session/account.h"
#include "game/session/output.h"

static constexpr int MAX_PROPERTY_NAME_BYTES = 200;

static bool is_script_name(Slice name) { return slice_starts_with(name, SLICE("lua:")); }

static bool resolve_script_name(BuilderRequest *request, Slice typed_name, Buffer *name, Buffer *warning) {
    Game *game = request->game;
    HookCheckResult check_result = hook_name_check(game->world, &game->catalog->verbs, typed_name, name, warning);
    return check_result != HOOK_INVALID || request_refuse(request, "%s", buffer_get_string(warning));
}

bool properties_resolve_name(BuilderRequest *request, const Object *object, Slice typed_name, Buffer *name,
                             Buffer *warning) {
    if (hook_name_has_colon(typed_name)) return resolve_script_name(request, typed_name, name, warning);
    Suggestion suggestion = {.input = typed_name};
    Slice attribute = attribute_find_property(object, typed_name, &suggestion);
    buffer_append(name, attribute.length ? attribute : typed_name);
    const char *text = buffer_get_string(name);
    if (!name->length || name->length > MAX_PROPERTY_NAME_BYTES ||
        strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") < name->length)
        return request_refuse(request,
                              "A property's name is letters, digits and _, and a script's begins with \"lua:\".");
    if (!strcmp(text, "start") && attribute.length)
        return request_refuse(request, "Only a world file can say where %s start.",
                              object->flags & OBJECT_ROOM ? "players" : "states");
    Slice type = attribute_get_by_property(object, buffer_get_slice(name)).type;
    if (slice_equals_string(type, "states")) return request_refuse(request, "Only a world file can give states.");
    if (fields_is_reserved_name(buffer_get_slice(name)) || slice_equals_string(type, "wires"))
        return request_refuse(request, "\"%s\" is kept by the engine. See @rename, @move, @link and @wire.", text);
    if (!attribute.length && suggestion.best_match.length &&
        !object_get_property(object, name_table_find(request->game->world->names, typed_name)).type) {
        buffer_printf(warning, "only your own scripts will read \"%s\".", text);
        suggestion_append_hint(&suggestion, warning);
    }
    return true;
}

/* Replaces the groups that builders have given `target` with the list `groups`, which may be nullptr. */
static bool assign_groups(Change *change, Object *target, const Table *groups) {
    World *world = change->world;
    for (uint32_t i = target->property_count; i--;) {
        Name name = i < target->property_count ? target->properties[i].name : NAME_name;
        if (slice_starts_with(world_get_name_string(world, name), SLICE(GROUP_PREFIX)) &&
            edit_target_get_value(world, target, name).type && !change_set_property(change, target, name, NIL))
            return false;
    }
    for (uint32_t i = 0; i < table_get_count(groups); i++) {
        Name name = attribute_intern_group_property(world, value_as_slice(groups->entries.items[i].value));
        if (!change_set_property(change, target, name, value_from_boolean(true))) return false;
    }
    return true;
}

bool properties_assign_value(Change *change, Object *target, Slice property, Value value) {
    BuilderRequest *request = change->request;
    Attribute attribute = attribute_get_by_property(target, property);
    g_auto(Buffer) error = {};
    g_auto(Value) stored =
        value.type && attribute.name.length
            ? attribute_convert_value(request->game->vm, request->game->catalog, target, attribute, value, &error)
            : value_copy(value);
    if (error.length) return request_refuse(request, "%s", buffer_get_string(&error));
    Name name = name_table_intern(change->world->names, property);
    const char *expected = spatial_validate_property(request_resolve_object(request, target), name, stored);
    if (expected)
        return request_refuse(request, "%s must be %s.", world_get_name_string(change->world, name).data, expected);
    if (slice_equals_string(attribute.type, "groups")) return assign_groups(change, target, value_as_table(value));
    if (slice_equals_string(attribute.type, "room") && stored.type &&
        !object_exists(world_resolve_object(change->world, stored)))
        return request_refuse(request, "That room has been destroyed.");
    return change_set_property(change, target, name, value_copy(stored));
}

/* Refuses unless `alias`, which is to be stored as `name`, resolves to another script of `object` from the same
 * zone. */
static bool check_alias_target(BuilderRequest *request, const Object *object, const Script *alias, Name name) {
    Name resolved_name = name_table_find(request->game->world->names, shared_string_get_slice(alias->source));
    const Script *aliased_script =
        resolved_name != name ? vm_resolve_script(request->game->vm, object, &resolved_name) : nullptr;
    if (!aliased_script || resolved_name == name)
        return request_refuse(request, "It has no other script \"%s\" to point to.", alias->source->bytes);
    return aliased_script->zone == alias->zone ||
           request_refuse(request, "\"%s\" is another zone's script, which only that zone can give a second name.",
                          alias->source->bytes);
}

/* Refuses if `script` does not compile or uses an undeclared global, and sets the request's error_line from the
 * "origin:line:" prefix of the error. */
static bool check_script_source(BuilderRequest *request, const Script *script) {
    g_auto(Buffer) error = {};
    if (compile_validate_script(request->game->vm, script, &error) &&
        globals_check_script(request->game->vm, script, &error))
        return true;
    Slice remaining = slice_trim(buffer_get_slice(&error));
    slice_pop_token(&remaining, ':');
    int64_t line = 0;
    if (slice_parse_integer(slice_pop_token(&remaining, ':'), &line)) request->error_line = (int)line;
    return request_refuse(request, "%.*s", SLICE_ARGS(slice_trim(buffer_get_slice(&error))));
}

/* Sets the script `property` to `code`: Lua source, the name of another script to alias, or empty to remove the
 * script. */
static bool assign_script(Change *change, Object *target, Slice property, Slice code) {
    BuilderRequest *request = change->request;
    Name name = name_table_intern(change->world->names, property);
    const Object *resolved_object = request_resolve_object(request, target);
    const Script *old_script = value_as_script(property_get_value(object_get_own_property(resolved_object, name)));
    if (old_script && !account_can_edit_zone(request->account, old_script->zone))
        return request_refuse(request, "That script belongs to another zone.");
    if (!code.length) return change_set_property(change, target, name, NIL);
    if (words_is_one_of(property, (const char *const[]){"lua:act:start", COMMAND_PREFIX "on", nullptr}))
        change_warn(change, "that runs as an object is made. To run something now too, use lua:command:edited.");
    g_autofree char *origin =
        g_strdup_printf("%s#%" PRIu64, object_get_text(resolved_object, NAME_name).data, resolved_object->id);
    g_auto(Buffer) aliased_name = {};
    g_auto(Buffer) warning = {};
    bool is_alias = is_script_name(code);
    if (is_alias && !resolve_script_name(request, code, &aliased_name, &warning)) return false;
    g_autoptr(Script) script =
        script_new(change->zone, false, slice_from_string(origin), is_alias ? buffer_get_slice(&aliased_name) : code);
    script->is_alias = is_alias;
    script->is_command_body = hook_name_is_command(property);
    bool is_valid =
        is_alias ? check_alias_target(request, resolved_object, script, name) : check_script_source(request, script);
    return is_valid && change_set_property(change, target, name, value_from_script(script_retain(script)));
}

/* Appends the value of `property` on the edit target `target`. A value that play has stored on the placed object is
 * ignored. */
static void format_built_value(const BuilderRequest *request, const Object *target, Slice property, Buffer *text) {
    const World *world = request->game->world;
    literal_format_property(text, world, target, property,
                            object_get_property(target, name_table_find(world->names, property)));
}

/* Returns the digest of `text` in hexadecimal. The caller frees the string. */
static char *compute_version(Slice text) { return g_strdup_printf("%016" PRIx64, slice_compute_digest(text)); }

Value properties_read_text(BuilderRequest *request, Object *object, Slice property) {
    g_auto(Buffer) name = {};
    g_auto(Buffer) warning = {};
    g_auto(Buffer) text = {};
    if (!request_check_editable(request, object) ||
        !properties_resolve_name(request, object, property, &name, &warning))
        return NIL;
    format_built_value(request, edit_target_resolve(request->game->world, object), buffer_get_slice(&name), &text);
    g_autofree char *version = compute_version(buffer_get_slice(&text));
    Table *result = table_new();
    table_set_text_field(result, "name", buffer_get_slice(&name));
    table_set_text_field(result, "text", buffer_get_slice(&text));
    table_set_text_field(result, "version", slice_from_string(version));
    table_set_field(result, "script", value_from_boolean(is_script_name(buffer_get_slice(&name))));
    return value_from_table(result);
}

/* Refuses the request as a conflict if `version` is neither empty nor the current version of `property`. */
static bool check_version(BuilderRequest *request, Object *target, Slice property, Slice version) {
    if (!version.length) return true;
    g_auto(Buffer) text = {};
    format_built_value(request, target, property, &text);
    g_autofree char *current_version = compute_version(buffer_get_slice(&text));
    if (slice_equals_string(version, current_version)) return true;
    const Table *entry = history_find_last_edit(request, target, property);
    request->has_conflict = true;
    request_refuse(request, "It has been changed since you began.");
    if (entry)
        buffer_printf(&request->message, " That was change %" PRId64 ", by %s.",
                      table_get_integer_field(entry, "number"), table_get_string_field(entry, "author"));
    return false;
}

/* Sanitizes each line of `text` as typed input into `sanitized`, and returns the trimmed result as a slice of that
 * buffer. */
static Slice sanitize_lines(Slice text, Buffer *sanitized) {
    g_autoptr(SharedString) normalized = text_encoding_normalize(text);
    for (Slice remaining = shared_string_get_slice(normalized); remaining.length; buffer_append_byte(sanitized, '\n'))
        sanitize_input(sanitized, slice_pop_token(&remaining, '\n'));
    Slice whole_text = buffer_get_slice(sanitized);
    Slice trimmed = slice_trim(whole_text);
    Slice with_leading_lines = slice_from_range(whole_text.data, slice_get_end(trimmed));
    /* Multi-line text keeps its leading blank lines, so that the line numbers in errors match the author's. */
    return trimmed.length && slice_count_lines(with_leading_lines) > 1 ? with_leading_lines : trimmed;
}

/* Parses `text` and assigns it to `property`. Refuses to remove a required attribute. */
static bool assign_text(Change *change, Object *target, Slice property, Slice text) {
    if (is_script_name(property)) return assign_script(change, target, property, text);
    int64_t max_bytes = change->request->game->settings.max_value_bytes;
    if (text.length > (size_t)max_bytes)
        return request_refuse(change->request,
                              "The value has %zu bytes, which exceeds script.value_bytes (%" PRId64 ").", text.length,
                              max_bytes);
    g_auto(Value) value =
        text.length
            ? literal_parse_value(change->request, attribute_get_by_property(target, property), slice_trim(text))
            : NIL;
    if ((text.length && !value.type) || !properties_assign_value(change, target, property, value)) return false;
    Slice missing_attribute = attribute_find_missing(change->world, target);
    return !slice_equals(missing_attribute, property) ||
           request_refuse(change->request, "It must have a %s.", missing_attribute.data);
}

/* Returns whether `target` or its placed object has a value of `property` that can be removed. */
static bool has_own_value(const BuilderRequest *request, const Object *target, Slice property) {
    Name name = name_table_find(request->game->world->names, property);
    const Object *resolved_object = request_resolve_object(request, target);
    return slice_equals_string(attribute_get_by_property(target, property).type, "groups") ||
           edit_target_get_value(request->game->world, target, name).type ||
           (resolved_object != target && object_get_own_property(resolved_object, name));
}

/* If `property` holds a script that another builder saved, adds a warning and returns that builder's account.
 * Otherwise returns nullptr. */
static Object *warn_if_other_author(Change *change, const Object *target, Slice property) {
    BuilderRequest *request = change->request;
    Name name = name_table_find(change->world->names, property);
    bool is_builder_script = edit_target_get_value(change->world, target, name).type == VALUE_SCRIPT;
    const Table *entry = is_builder_script ? history_find_last_edit(request, target, property) : nullptr;
    if (!entry || history_is_authored_by(entry, request->account)) return nullptr;
    change_warn(change,
                "that replaces the script that %s saved in change %" PRId64
                ". @diff shows it, and @undo brings it back.",
                table_get_string_field(entry, "author"), table_get_integer_field(entry, "number"));
    return account_find_by_name(request->game, value_as_slice(table_get_field(entry, "author")));
}

/* Tells `author` that their script was replaced, if they may still edit `target`. */
static void notify_author(BuilderRequest *request, Object *author, const Object *target, Slice property) {
    Object *character = account_get_character(request->game, author);
    g_autofree char *text = g_strdup_printf("%s has replaced your %s on %s. @history has yours.",
                                            object_get_text(request->account, NAME_name).data, property.data,
                                            request_format_label(request, target));
    if (character && request_can_edit(&(BuilderRequest){.game = request->game, .account = author}, target))
        output_tell_being(request->game, character, slice_from_string(text));
}

bool properties_save_text(BuilderRequest *request, Object *object, Slice property, Slice text, Slice version) {
    g_auto(Buffer) name = {};
    g_auto(Buffer) warning = {};
    g_auto(Buffer) sanitized = {};
    if (!request_check_editable(request, object) ||
        !properties_resolve_name(request, object, property, &name, &warning))
        return false;
    Object *target = edit_target_resolve(request->game->world, object);
    property = slice_from_string(buffer_get_string(&name));
    text = sanitize_lines(text, &sanitized);
    if (!check_version(request, target, property, version)) return false;
    if (!text.length && !has_own_value(request, target, property))
        return request_refuse(request, "It has no such %s of its own.", is_script_name(property) ? "script" : "value");
    Change change = change_begin(request, request_get_edit_zone(request, target));
    Object *author = version.length ? nullptr : warn_if_other_author(&change, target, property);
    bool succeeded = assign_text(&change, target, property, text);
    if (warning.length && text.length) change_warn(&change, "%s", buffer_get_string(&warning));
    change_warn_if_spawned(&change, object);
    succeeded = change_end(&change, succeeded, text.length ? "Saved %s on %s." : "Removed %s from %s.", property.data,
                           request_format_label(request, target));
    if (succeeded && author) notify_author(request, author, target, property);
    return succeeded;
}

/* Removes the value of `name` that play stored on `instance`, as one change. */
static bool revert_play_value(BuilderRequest *request, Object *instance, Name name) {
    Change change = change_begin(request, instance->zone);
    bool succeeded = change_set_property(&change, instance, name, NIL);
    return change_end(&change, succeeded, "Reverted %s on %s.", world_get_name_string(change.world, name).data,
                      request_format_label(request, instance));
}

bool properties_revert_value(BuilderRequest *request, Object *object, Slice property) {
    g_auto(Buffer) property_name = {}, warning = {};
    if (!request_check_editable(request, object) ||
        !properties_resolve_name(request, object, property, &property_name, &warning))
        return false;
    bool is_script = is_script_name(buffer_get_slice(&property_name));
    if (!object->zone && !is_script) return request_refuse(request, "That does not come from a world file.");
    World *world = request->game->world;
    Object *target = edit_target_resolve(world, object), *placed = (Object *)request_resolve_object(request, target);
    Name name = name_table_find(world->names, buffer_get_slice(&property_name));
    bool has_play_value = !is_script && placed != target && object_get_own_property(placed, name);
    bool succeeded = has_play_value ? revert_play_value(request, placed, name)
                                    : properties_save_text(request, object, property, SLICE(""), SLICE(""));
    if (!succeeded) return false;
    if (object_get_property(object, name).type != VALUE_NIL)
        buffer_printf(&request->message, " Its \"%s\" now comes from its definition.",
                      buffer_get_string(&property_name));
    return true;
}
