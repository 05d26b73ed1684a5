#include "builder/commands/inspection_commands.h"

#include <inttypes.h>

#include "builder/commands/reply.h"
#include "builder/commands/wire_commands.h"
#include "builder/operations/examine.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/request.h"
#include "builder/operations/search.h"
#include "builder/operations/wire_editing.h"
#include "builder/operations/zones.h"
#include "core/catalog/overrides.h"
#include "core/loader/kind_attributes.h"
#include "core/loader/source_index.h"
#include "core/signal/reference.h"
#include "core/signal/verb.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "core/world/table_fields.h"

static constexpr int MAX_SEARCH_RESULT_COUNT = 50;
static constexpr int MAX_LISTED_CONTENT_COUNT = 30;
static constexpr int MAX_SHOWN_VALUE_BYTES = 400;

/* Appends the label, kind, origin, location and contents of `object`. */
static void format_object_header(BuilderRequest *request, Object *object, Buffer *text) {
    const Object *definition = definition_get_for_object(request->game->world, object_get_state_holder(object));
    buffer_printf(text, "%s", request_format_label(request, object));
    if (attribute_get_kind_name(object).length) buffer_printf(text, ", Def.%s", attribute_get_kind_name(object).data);
    if (object->zone && object->prototype)
        buffer_printf(text, definition ? ", %s" : ", a copy of %s", object_get_text(object, NAME_path).data);
    if (definition) buffer_append_string(text, definition_is_live_built(definition) ? ", built live" : ", from ");
    if (definition) source_index_append_location(request->game->catalog, definition, text);
    if (object->location) buffer_printf(text, "\nIn: %s", request_format_label(request, object->location));
    uint32_t content_count = 0;
    contents_each (item, object)
        if (content_count++ < MAX_LISTED_CONTENT_COUNT)
            buffer_printf(text, "%s%s", content_count > 1 ? ", " : "\nHolds: ", request_format_label(request, item));
    if (content_count > MAX_LISTED_CONTENT_COUNT)
        buffer_printf(text, " and %u more", content_count - MAX_LISTED_CONTENT_COUNT);
}

/* Appends one row from examine_list_properties. `own_path` is the path of the object's own definition, whose values
 * are not shown as inherited. */
static void format_row(const Table *row, Slice own_path, Buffer *text) {
    Slice value = value_as_slice(table_get_field(row, "value"));
    Slice truncated = words_truncate_utf8(value, MAX_SHOWN_VALUE_BYTES);
    const char *prototype_path = table_get_string_field(row, "from"), *source = table_get_string_field(row, "source");
    buffer_printf(text, "\n  %s = %.*s%s  [", table_get_string_field(row, "name"), SLICE_ARGS(truncated),
                  truncated.length < value.length ? "..." : "");
    if (!strcmp(source, "play") || !*prototype_path || slice_equals_string(own_path, prototype_path))
        buffer_printf(text, "%s]", source);
    else
        buffer_printf(text, "from %s]", prototype_path);
}

/* Appends the script rows if `lists_scripts` is true, and otherwise the property rows. Built-in scripts are listed
 * by name only, on one line. */
static void format_rows(const Table *rows, Slice own_path, bool lists_scripts, Buffer *text) {
    const char *heading = lists_scripts ? "\nScripts:" : "\nProperties:";
    g_auto(Buffer) builtin_names = {};
    tables_each (row, rows) {
        if (value_is_true(table_get_field(row, "script")) != lists_scripts) continue;
        buffer_append_string(text, heading);
        heading = "";
        if (lists_scripts && !strcmp(table_get_string_field(row, "source"), "stock"))
            buffer_printf(&builtin_names, "%s%s", builtin_names.length ? ", " : "",
                          strrchr(table_get_string_field(row, "name"), ':') + 1);
        else
            format_row(row, own_path, text);
    }
    if (builtin_names.length) buffer_printf(text, "\n  stock: %s", buffer_get_string(&builtin_names));
}

static bool handle_examine(Game *game, Session *session, Slice arguments) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_object(&request, arguments.length ? arguments : SLICE("here"));
    g_auto(Value) rows = object ? examine_list_properties(&request, object) : NIL;
    if (!rows.type) return reply_send_result(&request, session);
    g_auto(Buffer) text = {};
    g_auto(Value) wires = wire_editing_list_wires(&request, object);
    const Object *definition = definition_get_for_object(game->world, object_get_state_holder(object));
    format_object_header(&request, object, &text);
    format_rows(rows.as.table, object_get_text(definition, NAME_path), false, &text);
    format_rows(rows.as.table, object_get_text(definition, NAME_path), true, &text);
    if (table_get_count(value_as_table(wires))) buffer_append_string(&text, "\nWires:");
    wire_commands_format_wires(value_as_table(wires), &text);
    return reply_send_paged_text(game, session, &text);
}

static bool handle_find(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    g_auto(Buffer) text = {};
    g_auto(ObjectIds) found = search_find_objects(&request, arguments);
    uint32_t result_count = found.count;
    for (uint32_t i = 0; i < MIN(result_count, MAX_SEARCH_RESULT_COUNT); i++) {
        const Object *object = world_get_object(game->world, found.items[i]);
        buffer_printf(&text, "#%" PRIu64 " %s: %s", object->id, object_get_text(object, NAME_path).data,
                      object_names_get_brief(object).data);
        if (object->location) buffer_printf(&text, ", in %s", request_format_label(&request, object->location));
        buffer_append_string(&text, object->flags & OBJECT_DEFINITION ? ", a template\n" : "\n");
    }
    if (result_count > MAX_SEARCH_RESULT_COUNT)
        buffer_printf(&text, "...and %u more.", result_count - MAX_SEARCH_RESULT_COUNT);
    if (!result_count) buffer_append_string(&text, "Nothing in your zones has that in its name or brief.");
    return reply_send_paged_text(game, session, &text);
}

static bool handle_zones(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    g_auto(Value) zones = zones_list_all(&request);
    g_auto(Buffer) text = {};
    Zone current_zone = request_get_current_zone(&request);
    Slice current_zone_name = current_zone ? request_get_zone_name(&request, current_zone) : SLICE("");
    tables_each (zone, zones.as.table) {
        const char *name = table_get_string_field(zone, "name");
        int64_t object_count = table_get_integer_field(zone, "objects");
        buffer_printf(&text, "%s: %" PRId64 " object%s%s%s\n", name, object_count, object_count == 1 ? "" : "s",
                      value_is_true(table_get_field(zone, "granted")) ? ", yours to edit" : "",
                      slice_equals_string(current_zone_name, name) ? ", and you are in it" : "");
    }
    return reply_send_paged_text(game, session, &text);
}

static bool handle_signals(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    const VerbTable *verbs = &game->catalog->verbs;
    g_auto(Buffer) lowercase_word = {};
    g_auto(Buffer) text = {};
    words_append_folded(&lowercase_word, arguments);
    const Verb *found = verb_table_find_by_name(verbs, buffer_get_slice(&lowercase_word));
    Suggestion suggestion = {.input = arguments};
    array_each (verb, &verbs->all) {
        suggestion_add_candidate(&suggestion, shared_string_get_slice((*verb)->name));
        if (!found && (*verb)->words &&
            g_strv_contains((const char *const *)(*verb)->words, buffer_get_string(&lowercase_word)))
            found = *verb;
    }
    if (found) {
        reference_explain_verb(game->world, found, &text);
    } else {
        buffer_append_string(&text, "There is no such verb.");
        suggestion_append_hint(&suggestion, &text);
    }
    return reply_send_paged_text(game, session, &text);
}

const BuilderCommand INSPECTION_COMMANDS[] = {
    {"@examine", "[OBJECT]", "Show its properties, scripts and wires, and where each comes from.", handle_examine,
     ACCOUNT_ROLE_BUILDER},
    {"@find", "TEXT|PATH/", "List the objects of your zones that have the text in their name or brief.", handle_find,
     ACCOUNT_ROLE_BUILDER},
    {"@zones", "", "List the zones.", handle_zones, ACCOUNT_ROLE_BUILDER},
    {"@signals", "VERB", "List the scripts that a verb runs, in order, and their arguments.", handle_signals,
     ACCOUNT_ROLE_BUILDER},
    {},
};
