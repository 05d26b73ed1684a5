#include "core/wire/wire_input.h"

#include "base/suggest.h"
#include "core/signal/hook_name.h"
#include "core/space/spatial_properties.h"

static const struct {
    const char *input;
    const char *property; /* the property that the input sets; nullptr for "kill" */
    bool value;           /* the value that it sets */
} BUILTIN_INPUTS[] = {{"kill", nullptr},
                      {"enable", DISABLED_PROPERTY, false},
                      {"disable", DISABLED_PROPERTY, true},
                      {"show", "hidden", false},
                      {"hide", "hidden", true}};

static Name find_command_property(const World *world, Slice input) {
    char name[256] = COMMAND_PREFIX;
    size_t prefix_length = strlen(COMMAND_PREFIX), length = MIN(input.length, sizeof name - prefix_length);
    memcpy(name + prefix_length, input.data, length);
    return name_table_find(world->names, (Slice){name, prefix_length + length});
}

static WireInput find_input(World *world, const Wire *wire, const Object *target) {
    Name command = find_command_property(world, wire->input);
    if (object_get_property(target, command).type == VALUE_SCRIPT)
        return (WireInput){.kind = WIRE_INPUT_COMMAND, .name = command};
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTIN_INPUTS); i++) {
        if (!slice_equals_string(wire->input, BUILTIN_INPUTS[i].input)) continue;
        if (!BUILTIN_INPUTS[i].property) return (WireInput){.kind = WIRE_INPUT_KILL};
        return (WireInput){.kind = WIRE_INPUT_PROPERTY,
                           .name = name_table_intern(world->names, slice_from_string(BUILTIN_INPUTS[i].property)),
                           .value = value_from_boolean(BUILTIN_INPUTS[i].value)};
    }
    Name property = name_table_find(world->names, wire->input);
    bool is_settable = object_get_property(target, property).type != VALUE_NIL && !name_is_read_only(property);
    return (WireInput){
        .kind = is_settable ? WIRE_INPUT_PROPERTY : WIRE_INPUT_MISSING, .name = property, .value = wire->parameter};
}

static void append_input_suggestion(const World *world, Slice input, const Object *target, Buffer *out) {
    Suggestion suggestion = {.input = input};
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTIN_INPUTS); i++)
        suggestion_add_candidate(&suggestion, slice_from_string(BUILTIN_INPUTS[i].input));
    for (; target; target = target->prototype) {
        for (uint32_t i = 0; i < target->property_count; i++) {
            Slice name = world_get_name_string(world, target->properties[i].name);
            if (slice_starts_with(name, SLICE(COMMAND_PREFIX))) name = slice_skip(name, strlen(COMMAND_PREFIX));
            if (!name_is_read_only(target->properties[i].name)) suggestion_add_candidate(&suggestion, name);
        }
    }
    suggestion_append_hint(&suggestion, out);
}

/* Returns whether a wire of another zone may use `input` on `target`. */
static bool is_allowed_across_zones(WireInput input, const Wire *wire, const Object *target, bool is_granted) {
    if (input.kind == WIRE_INPUT_COMMAND && object_exports_command(target, wire->input)) return true;
    if (!is_granted || target->flags & OBJECT_ENTITY) return false;
    if (input.kind != WIRE_INPUT_KILL)
        return !name_is_structural(input.name) && !(name_is_protected(input.name) && object_is_fixture(target));
    for (const Object *item = target; item; item = object_get_next_within(item, target))
        if (item->flags & OBJECT_ROOM) return false;
    return !object_is_fixture(target);
}

static bool validate_parameter(WireInput input, const Wire *wire, const Object *target, Buffer *error) {
    Value current_value = object_get_property(target, input.name);
    bool has_same_type = !current_value.type || current_value.type == input.value.type ||
                         (value_is_number(current_value) && value_is_number(input.value));
    const char *expected = has_same_type ? spatial_validate_property(target, input.name, input.value)
                                         : value_get_type_name(current_value.type);
    if (expected)
        buffer_printf(error, "the property \"%s\" of %s holds %s, so the wire needs that as its parameter.",
                      wire->input.data, object_get_text(target, NAME_name).data, expected);
    return !expected;
}

WireInput wire_input_resolve(World *world, const Wire *wire, Zone zone, const Object *target, bool is_granted,
                             Buffer *error) {
    WireInput input = find_input(world, wire, target);
    const char *name = object_get_text(target, NAME_name).data;
    if (input.kind == WIRE_INPUT_MISSING) {
        buffer_printf(error, "%s has no input \"%s\".", name, wire->input.data);
        append_input_suggestion(world, wire->input, target, error);
        return input;
    }
    if (!(zone && target->zone == zone) && !is_allowed_across_zones(input, wire, target, is_granted)) {
        buffer_printf(error, "%s belongs to another zone, and \"%s\" is not a command in its Exports.", name,
                      wire->input.data);
        return (WireInput){.kind = WIRE_INPUT_REFUSED};
    }
    return input.kind != WIRE_INPUT_PROPERTY || validate_parameter(input, wire, target, error)
               ? input
               : (WireInput){.kind = WIRE_INPUT_MISSING};
}
