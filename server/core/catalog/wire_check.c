#include "core/catalog/wire_check.h"

#include "base/suggest.h"
#include "core/wire/wire_input.h"
#include "core/world/engine_names.h"
#include "core/world/table.h"

/* Bounds the cost of checking a wire whose target matches many objects. */
constexpr uint32_t MAX_CHECKED_TARGET_COUNT = 32;

/* A `declared_output` of "step_N" matches step_1, step_2 and so on. */
static bool matches_output(Slice output, Slice declared_output) {
    if (!slice_ends_with(declared_output, SLICE("_N"))) return slice_equals_ignore_case(output, declared_output);
    size_t prefix_length = declared_output.length - 1;
    return output.length > prefix_length && slice_starts_with(output, (Slice){declared_output.data, prefix_length}) &&
           strspn(output.data + prefix_length, "0123456789") == output.length - prefix_length;
}

static bool has_world_scripts(const Object *object) {
    for (; object; object = object->prototype)
        for (uint32_t i = 0; i < object->property_count; i++)
            if (object->properties[i].type == VALUE_SCRIPT && !object->properties[i].as.script->is_trusted) return true;
    return false;
}

/* Returns whether the kind of `source` lists `output` in its Outputs. Adds the other outputs to `suggestion` as
 * candidates. */
static bool is_output_of_kind(const Object *source, Slice output, Suggestion *suggestion) {
    for (const Object *kind = source; kind; kind = kind->prototype) {
        const Table *outputs = object_get_own_table(kind, ENGINE_outputs);
        for (uint32_t i = 0; i < table_get_count(outputs); i++) {
            if (matches_output(output, value_as_slice(outputs->entries.items[i].value))) return true;
            suggestion_add_candidate(suggestion, value_as_slice(outputs->entries.items[i].value));
        }
    }
    return false;
}

/* Returns whether some verb raises the signal `output`. If `output` is instead a word of a verb, such as "get", the
 * name of that verb becomes the best suggestion in `suggestion`. */
static bool is_signal_of_verb(const Catalog *catalog, Slice output, Suggestion *suggestion) {
    Name name = name_table_find(catalog->world->names, output);
    array_each (slot, &catalog->verbs.all) {
        const Verb *verb = *slot;
        array_each (signal, &verb->signals)
            if (*signal == name) return true;
        suggestion_add_candidate(suggestion, shared_string_get_slice(verb->name));
        if (verb->words && g_strv_contains((const char *const *)verb->words, output.data))
            *suggestion =
                (Suggestion){.input = output, .best_match = shared_string_get_slice(verb->name), .distance = -1};
    }
    return false;
}

/* Returns false if `output` is probably a mistake. A script can fire any output, so an unknown one is reported only
 * if `source` has no world scripts, and either is an entity or has an output with a similar spelling. */
static bool check_output(const Catalog *catalog, const Object *source, Slice output, Buffer *message) {
    Suggestion suggestion = {.input = output};
    if (is_output_of_kind(source, output, &suggestion) || has_world_scripts(source)) return true;
    if (!(source->flags & OBJECT_ENTITY) &&
        (is_signal_of_verb(catalog, output, &suggestion) || !suggestion.best_match.length))
        return true;
    buffer_printf(message, "%s has no output \"%s\", unless a script fires it.",
                  object_get_text(source, NAME_name).data, output.data);
    suggestion_append_hint(&suggestion, message);
    return false;
}

static WireCheckResult check_input(World *world, const Wire *wire, Zone zone, const Object *target, Buffer *message) {
    WireInputKind kind = wire_input_resolve(world, wire, zone, target, false, message).kind;
    return kind == WIRE_INPUT_REFUSED   ? WIRE_CHECK_FORBIDDEN
           : kind == WIRE_INPUT_MISSING ? WIRE_CHECK_NO_EFFECT
                                        : WIRE_CHECK_OK;
}

static WireCheckResult check_named_targets(const Catalog *catalog, Zone zone, const Wire *wire, bool should_suggest,
                                           Buffer *message) {
    g_auto(ObjectIds) targets = catalog_find_targets(
        catalog, zone, wire->target,
        (TargetSearchOptions){.max_count = MAX_CHECKED_TARGET_COUNT, .includes_definitions = true});
    bool is_path = strchr(wire->target.data, '/') != nullptr;
    WireCheckResult result = targets.count ? WIRE_CHECK_OK : WIRE_CHECK_NO_EFFECT;
    for (uint32_t i = 0; result == WIRE_CHECK_OK && i < MIN(targets.count, MAX_CHECKED_TARGET_COUNT); i++) {
        const Object *target = world_get_object(catalog->world, targets.items[i]);
        /* An instance of another zone's template will belong to the wire's zone, so it is checked as being in the
         * same zone. */
        result = check_input(catalog->world, wire, is_path ? zone : target->zone, target, message);
    }
    if (targets.count) return result;
    buffer_printf(message, "nothing %sanswers to \"%s\".", is_path ? "" : "in the zone ", wire->target.data);
    if (should_suggest) catalog_suggest_name(catalog, zone, wire->target, message);
    return result;
}

WireCheckResult wire_check(const Catalog *catalog, const Object *source, const Wire *wire, bool should_suggest,
                           Buffer *message) {
    WireTargetKind target_kind = wire_get_target_kind(wire);
    WireCheckResult result = WIRE_CHECK_OK;
    if (target_kind == WIRE_TO_NAMED)
        result = check_named_targets(catalog, source->zone, wire, should_suggest, message);
    else if (target_kind == WIRE_TO_SELF)
        result = check_input(catalog->world, wire, source->zone, source, message);
    if (result != WIRE_CHECK_OK) return result;
    return check_output(catalog, source, wire->output, message) ? WIRE_CHECK_OK : WIRE_CHECK_NO_EFFECT;
}
