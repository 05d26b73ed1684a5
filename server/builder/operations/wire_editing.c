#include "builder/operations/wire_editing.h"

#include <inttypes.h>

#include "builder/operations/change.h"
#include "builder/operations/edit_target.h"
#include "core/catalog/wire_check.h"
#include "core/wire/wire.h"
#include "core/world/engine_names.h"
#include "core/world/table_fields.h"

/* Removes options such as "delay 2s" and "times 1" from the end of `text`, and stores them in `wire`. Returns an
 * error message, or nullptr. A malformed count is stored as an out-of-range value, which validation of the wire then
 * reports. */
static const char *parse_trailing_options(Slice *text, Wire *wire) {
    while (!slice_ends_with(*text, SLICE("\"")) && !slice_ends_with(*text, SLICE("'"))) {
        Slice remaining = *text;
        Slice value = slice_pop_last_word(&remaining);
        Slice option = slice_pop_last_word(&remaining);
        bool is_delay = slice_equals_ignore_case(option, SLICE("delay"));
        if (!remaining.length || (!is_delay && !slice_equals_ignore_case(option, SLICE("times")))) break;
        if (is_delay && !duration_parse(value, &wire->delay_ms))
            return "the delay must be a time such as 2s, 500ms or 1h30m";
        if (!is_delay && !slice_parse_integer(value, &wire->max_fire_count)) wire->max_fire_count = INT64_MIN;
        *text = remaining;
    }
    return nullptr;
}

/* Parses "TARGET INPUT [with PARAMETER] [delay TIME] [times N]" into `wire`. Returns an error message, or nullptr.
 * The caller releases the wire's parameter in either case. */
static const char *parse_input_call(Slice text, Wire *wire) {
    const char *error = parse_trailing_options(&text, wire);
    Slice remaining = text;
    slice_pop_word(&remaining);
    while (remaining.length) {
        Slice word = slice_pop_word(&remaining);
        if (!slice_equals_ignore_case(word, SLICE("with"))) continue;
        if (!remaining.length) error = "\"with\" needs a parameter after it";
        wire->parameter = value_parse_literal(remaining);
        text = slice_from_range(text.data, word.data);
        break;
    }
    if (!error) error = parse_trailing_options(&text, wire);
    wire->input = slice_pop_last_word(&text);
    wire->target = text;
    return error ? error : wire_validate(wire);
}

static bool check_wirable(BuilderRequest *request, const Object *object) {
    return request_check_editable(request, object) &&
           (object->zone || request_refuse(request, "That belongs to no zone, so it cannot have wires."));
}

/* Replaces the contents of `out` with the description of `wire`. */
static void format_wire(const Wire *wire, Buffer *out) {
    out->length = 0;
    wire_format(wire, out);
}

/* Updates the builder-defined wires of `edit_target`: replaces the wire that has `key` with `wire`, or removes it if
 * `wire` is nullptr. */
static bool replace_wire(Change *change, Object *edit_target, int64_t key, const Wire *wire) {
    const Table *old_wires = value_as_table(edit_target_get_value(change->world, edit_target, ENGINE_wires));
    g_auto(Value) kept_wires = value_from_table(table_new());
    g_auto(Value) added_wires = value_from_table(table_new());
    tables_each (stored_wire, old_wires) {
        if (wire || wire_from_table(stored_wire).key != key)
            table_append_item(kept_wires.as.table, value_from_table(table_copy(stored_wire)));
    }
    if (wire) table_append_item(added_wires.as.table, wire_to_value(wire));
    g_auto(Value) list = wires_merge(kept_wires.as.table, added_wires.as.table);
    wire_reset_fire_count(change->world, (Object *)request_resolve_object(change->request, edit_target), key);
    return change_set_property(change, edit_target, ENGINE_wires,
                               table_get_count(list.as.table) ? value_copy(list) : NIL);
}

/* Appends the own and inherited wires of `source` to `wires`, except those of built-in kinds and those that were
 * removed. */
static void list_editable_wires(const Object *source, StoredWires *wires) {
    g_auto(StoredWires) all_wires = {};
    wires_collect(source, SLICE(""), &all_wires);
    array_each (stored_wire, &all_wires)
        if (!wire_from_table(*stored_wire).is_builtin)
            array_push(wires, value_retain(value_from_table(*stored_wire)).as.table);
}

static bool save_wire(BuilderRequest *request, Object *source, const Wire *parsed_wire) {
    Game *game = request->game;
    g_auto(Value) stored_wire = wire_to_value(parsed_wire);
    Wire wire = wire_from_table(stored_wire.as.table);
    Object *edit_target = edit_target_resolve(game->world, source);
    g_auto(Buffer) message = {};
    g_auto(Buffer) description = {};
    if (table_get_count(object_get_own_table(edit_target, ENGINE_wires)) >= game->settings.max_wires_per_object)
        return request_refuse(request, "another wire would exceed object.wires (%" PRId64 ").",
                              game->settings.max_wires_per_object);
    WireCheckResult check_result = wire_check(game->catalog, source, &wire, true, &message);
    if (check_result == WIRE_CHECK_FORBIDDEN) return request_refuse(request, "%s", buffer_get_string(&message));
    Change change = change_begin(request, source->zone);
    if (check_result == WIRE_CHECK_NO_EFFECT) change_warn(&change, "%s", buffer_get_string(&message));
    change_warn_if_spawned(&change, edit_target);
    format_wire(&wire, &description);
    bool succeeded = replace_wire(&change, edit_target, wire.key, &wire);
    return change_end(&change, succeeded, "Wired: %s %s", request_format_label(request, source),
                      buffer_get_string(&description));
}

bool wire_editing_add_wire(BuilderRequest *request, Object *object, Slice text) {
    const char *arrow = memmem(text.data, text.length, "->", 2);
    if (!check_wirable(request, object)) return false;
    if (!arrow) return request_refuse(request, "a wire is written OUTPUT -> TARGET INPUT.");
    Wire wire = {.output = slice_trim(slice_from_range(text.data, arrow)), .max_fire_count = WIRE_UNLIMITED};
    const char *error = parse_input_call(slice_trim(slice_from_range(arrow + 2, slice_get_end(text))), &wire);
    bool is_saved =
        error ? request_refuse(request, "%s.", error) : save_wire(request, object_get_state_holder(object), &wire);
    value_release(wire.parameter);
    return is_saved;
}

Value wire_editing_list_wires(BuilderRequest *request, Object *object) {
    if (!check_wirable(request, object)) return NIL;
    const Object *source = object_get_state_holder(object);
    g_auto(StoredWires) wires = {};
    g_auto(Buffer) text = {};
    list_editable_wires(source, &wires);
    Table *list = table_new();
    array_each (stored_wire, &wires) {
        Wire wire = wire_from_table(*stored_wire);
        Table *row = table_new();
        format_wire(&wire, &text);
        table_set_text_field(row, "text", buffer_get_slice(&text));
        table_set_text_field(row, "output", wire.output);
        table_set_text_field(row, "target", wire.target);
        table_set_text_field(row, "input", wire.input);
        if (wire.max_fire_count != WIRE_UNLIMITED)
            table_set_field(row, "left",
                            value_from_integer(MAX(wire.max_fire_count - wire_get_fire_count(source, &wire), 0)));
        text.length = 0;
        if (wire_check(request->game->catalog, source, &wire, false, &text) != WIRE_CHECK_OK)
            table_set_text_field(row, "warning", buffer_get_slice(&text));
        table_append_item(list, value_from_table(row));
    }
    return value_from_table(list);
}

static bool has_wire(const Object *source, int64_t key) {
    g_auto(StoredWires) wires = {};
    list_editable_wires(source, &wires);
    array_each (stored_wire, &wires)
        if (wire_from_table(*stored_wire).key == key) return true;
    return false;
}

/* Removes `wire` from `edit_target`. A wire that comes from a file or a prototype is overridden with a copy whose Times
 * is 0. */
static void remove_wire(Change *change, Object *edit_target, Wire wire) {
    replace_wire(change, edit_target, wire.key, nullptr);
    wire.max_fire_count = 0;
    if (has_wire(edit_target, wire.key)) replace_wire(change, edit_target, wire.key, &wire);
}

bool wire_editing_remove_wires(BuilderRequest *request, Object *object, Slice selector) {
    if (!check_wirable(request, object)) return false;
    Object *edit_target = edit_target_resolve(request->game->world, object);
    g_auto(StoredWires) wires = {};
    g_auto(Buffer) summary = {};
    list_editable_wires(edit_target, &wires);
    int64_t wire_number = 0;
    bool is_number = slice_parse_integer(selector, &wire_number);
    Change change = change_begin(request, edit_target->zone);
    for (uint32_t i = 0; i < wires.count; i++) {
        Wire wire = wire_from_table(wires.items[i]);
        bool is_selected = (is_number && wire_number == i + 1) || slice_equals_ignore_case(selector, SLICE("all")) ||
                           slice_equals_ignore_case(selector, wire.output);
        if (!is_selected) continue;
        remove_wire(&change, edit_target, wire);
        buffer_append_string(&summary, summary.length ? "\nCut: " : "Cut: ");
        wire_format(&wire, &summary);
    }
    change_warn_if_spawned(&change, edit_target);
    bool succeeded = summary.length || request_refuse(request, "It has no such wire. @wires lists them.");
    return change_end(&change, succeeded, "%s, from %s", buffer_get_string(&summary),
                      request_format_label(request, edit_target));
}
