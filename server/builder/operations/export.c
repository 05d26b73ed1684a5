#include "builder/operations/export.h"

#include <assert.h>

#include "builder/operations/literal.h"
#include "core/catalog/overrides.h"
#include "core/loader/kind_attributes.h"
#include "core/script/continuation/lexer.h"
#include "core/wire/wire.h"
#include "core/world/inheritance.h"
#include "core/world/table_fields.h"

/* A generated file ends after the first definition that takes it past this size. */
static constexpr size_t FILE_SPLIT_BYTES = 256 * 1024;
static constexpr size_t MAX_LINE_BYTES = 120;

typedef struct {
    const Game *game;
    const World *world;
    Buffer *warnings;
    /* The start room's definition if it needs an explicit Start element, or nullptr. A room that is the start room only
     * by its position in the files needs one once the export adds rooms. */
    const Object *start_room;
} ExportContext;

/* Collects the elements of one Lua table constructor. */
typedef struct {
    Buffer text;      /* the elements, each indented and followed by ",\n" */
    int depth;        /* nesting depth of the table, which determines the indentation */
    bool spans_lines; /* the table cannot be written on one line */
} TableWriter;

static void write_indent(Buffer *out, int depth) { buffer_printf(out, "%*s", 2 * depth, ""); }

/* Writes the indentation of a new element, and returns the buffer for the element's text. */
static Buffer *begin_element(TableWriter *writer) {
    write_indent(&writer->text, writer->depth + 1);
    return &writer->text;
}

static void end_element(TableWriter *writer) { buffer_append_string(&writer->text, ",\n"); }

/* Adds the element `key = value`, unless `value` is NIL. */
static void add_value(TableWriter *writer, Slice key, Value value) {
    g_auto(Value) name = value_new_text(key);
    if (!value.type) return;
    literal_write_key(begin_element(writer), name);
    literal_write_value(&writer->text, value);
    end_element(writer);
}

/* Adds the table `inner`, preceded by `prefix`, as an element of `outer`, and frees `inner`. The table goes on one
 * line if none of its elements spans lines and the line fits MAX_LINE_BYTES. */
static void add_table(TableWriter *outer, const char *prefix, TableWriter *inner) {
    g_auto(Buffer) line = {};
    for (Slice remaining = buffer_get_slice(&inner->text);
         !inner->spans_lines && remaining.length && line.length < MAX_LINE_BYTES;) {
        buffer_append_byte(&line, ' ');
        buffer_append(&line, slice_trim(slice_pop_token(&remaining, '\n')));
    }
    Buffer *out = begin_element(outer);
    size_t line_bytes = (size_t)(2 * inner->depth) + strlen(prefix) + line.length + strlen("{ }");
    if (line.length && line_bytes <= MAX_LINE_BYTES) {
        buffer_printf(out, "%s{%.*s }", prefix, (int)line.length - 1, line.data);
    } else {
        buffer_printf(out, "%s{\n%s", prefix, buffer_get_string(&inner->text));
        write_indent(out, inner->depth);
        buffer_append_byte(out, '}');
        outer->spans_lines = true;
    }
    end_element(outer);
    buffer_free(&inner->text);
}

static TableWriter make_nested_writer(const TableWriter *outer) { return (TableWriter){.depth = outer->depth + 1}; }

/* Adds `script` as a function, or as a string if it is an alias. The body is not indented if that would alter a
 * multi-line string. */
static void add_script(TableWriter *writer, Value name, const Script *script) {
    Buffer *out = begin_element(writer);
    literal_write_key(out, name);
    Slice source = shared_string_get_slice(script->source), remaining = source;
    if (script->is_alias) {
        literal_write_value(out, value_from_shared_string(script->source));
        end_element(writer);
        return;
    }
    bool has_multiline_string = false, uses_varargs = false;
    for (Token token; (token = lexer_read_token(&remaining)).kind != TOKEN_END;) {
        has_multiline_string |= token.kind == TOKEN_STRING && memchr(token.text.data, '\n', token.text.length);
        uses_varargs |= slice_equals_string(token.text, "...");
    }
    buffer_printf(out, uses_varargs ? "function(...) local %s = ...\n" : "function(%s)\n",
                  script->is_command_body ? "self, params" : "self, actor, args");
    while (source.length) {
        Slice line = slice_pop_token(&source, '\n');
        write_indent(out, has_multiline_string || !line.length ? 0 : writer->depth + 2);
        buffer_printf(out, "%.*s\n", SLICE_ARGS(line));
    }
    buffer_append_string(begin_element(writer), "end");
    end_element(writer);
    writer->spans_lines = true;
}

static void add_text(TableWriter *writer, const char *key, Slice text) {
    g_auto(Value) value = value_new_text(text);
    add_value(writer, slice_from_string(key), value);
}

static void add_wires(TableWriter *writer, const Table *wires) {
    TableWriter list = make_nested_writer(writer);
    tables_each (stored_wire, wires) {
        Wire wire = wire_from_table(stored_wire);
        TableWriter fields = make_nested_writer(&list);
        add_text(&fields, "Output", wire.output);
        add_text(&fields, "Target", wire.target);
        add_text(&fields, "Input", wire.input);
        add_value(&fields, SLICE("Parameter"), wire.parameter);
        if (wire.delay_ms)
            add_value(&fields, SLICE("Delay"),
                      wire.delay_ms % 1000 ? value_from_float((double)wire.delay_ms / 1000)
                                           : value_from_integer(wire.delay_ms / 1000));
        if (wire.max_fire_count != WIRE_UNLIMITED)
            add_value(&fields, SLICE("Times"), value_from_integer(wire.max_fire_count));
        add_table(&list, "", &fields);
    }
    if (wires) add_table(writer, "Wires = ", &list);
}

/* Returns the sort key of `property`. The attributes that identify an object come first; all others share the
 * highest key. */
static int get_attribute_order(Slice property) {
    static const char *const LEADING_ATTRIBUTES[] = {"title", "brief", "direction", "to", "description"};
    int order = 0;
    while (order < (int)G_N_ELEMENTS(LEADING_ATTRIBUTES) && !slice_equals_string(property, LEADING_ATTRIBUTES[order]))
        order++;
    return order;
}

/* Returns false for the property `name`, and for prefixed properties: scripts, groups and the engine's internal
 * data. */
static bool is_plain_property(Slice name) {
    return !memchr(name.data, ':', name.length) && !slice_equals_string(name, "name");
}

/* Adds the overrides in `overrides` that are attributes. Returns false if the whole definition must be omitted, because
 * it is live-built and a required attribute refers to an object that no file can name. */
static bool add_attributes(const ExportContext *context, TableWriter *writer, const Object *definition,
                           const Table *overrides) {
    for (int order = 0; order <= get_attribute_order(SLICE("")); order++) {
        for (uint32_t i = 0; i < table_get_count(overrides); i++) {
            Slice name = value_as_slice(overrides->entries.items[i].key);
            Attribute attribute = attribute_get_by_property(definition, name);
            if (!attribute.name.length || get_attribute_order(name) != order) continue;
            g_auto(Value) value = literal_to_file_value(context->world, attribute, overrides->entries.items[i].value);
            add_value(writer, attribute.name, value);
            if (value.type) continue;
            bool is_fatal = attribute.is_required && definition_is_live_built(definition);
            buffer_printf(context->warnings, "%s: its %s is a spawned copy or has been destroyed, so %s is left out.\n",
                          object_get_text(definition, NAME_path).data, attribute.name.data,
                          is_fatal ? "all of it" : "that");
            if (is_fatal) return false;
        }
    }
    return true;
}

/* Adds the elements Groups and Props. */
static void add_properties(TableWriter *writer, const Object *definition, const Table *overrides) {
    TableWriter properties = make_nested_writer(writer);
    g_auto(Value) groups = value_from_table(table_new());
    for (uint32_t i = 0; i < table_get_count(overrides); i++) {
        Slice name = value_as_slice(overrides->entries.items[i].key);
        if (slice_starts_with(name, SLICE(GROUP_PREFIX)))
            table_append_item(groups.as.table, value_new_text(slice_skip(name, strlen(GROUP_PREFIX))));
        if (is_plain_property(name) && !attribute_get_by_property(definition, name).name.length)
            add_value(&properties, name, overrides->entries.items[i].value);
    }
    if (table_get_count(groups.as.table)) add_value(writer, SLICE("Groups"), groups);
    if (properties.text.length) add_table(writer, "Props = ", &properties);
}

/* Adds the elements In, Removed and Start. */
static void add_placement(const ExportContext *context, TableWriter *writer, const Object *definition) {
    g_auto(Value) location_override =
        literal_to_file_value(context->world, (Attribute){.type = SLICE("definition")},
                              overrides_get_value(context->world, definition, ENGINE_home));
    add_value(writer, SLICE("In"), location_override);
    add_value(writer, SLICE("Removed"), overrides_get_value(context->world, definition, ENGINE_removed));
    if (definition == context->start_room) add_value(writer, SLICE("Start"), value_from_boolean(true));
}

/* Returns whether the overrides of `definition` must be exported. A removed definition's clones still inherit its
 * overrides. */
static bool has_overrides_in_use(const World *world, const Object *definition) {
    const Object *derived;
    for (uint32_t cursor = 0; (derived = world_get_next_derived_object(world, definition, &cursor));)
        if (derived->flags & OBJECT_DEFINITION && !definition_is_removed(derived)) return true;
    return !definition_is_removed(definition);
}

/* Adds `definition` with its live-built children: as `Def.<Kind>` if it is live-built, and otherwise as `Def.Edit`. */
static void add_definition(const ExportContext *context, TableWriter *list, const Object *definition) {
    bool is_live_built = definition_is_live_built(definition);
    const Table *overrides =
        has_overrides_in_use(context->world, definition) ? overrides_get_table(definition) : nullptr;
    TableWriter writer = make_nested_writer(list);
    add_value(&writer, is_live_built ? SLICE("Name") : SLICE("Path"),
              object_get_property(definition, is_live_built ? NAME_name : NAME_path));
    if (is_live_built && definition->prototype->zone)
        add_value(&writer, SLICE("Prototype"), object_get_property(definition->prototype, NAME_path));
    if (!add_attributes(context, &writer, definition, overrides)) {
        buffer_free(&writer.text);
        return;
    }
    add_placement(context, &writer, definition);
    add_properties(&writer, definition, overrides);
    add_wires(&writer, value_as_table(table_get_field(overrides, ENGINE_PREFIX "wires")));
    for (uint32_t i = 0; i < table_get_count(overrides); i++)
        if (overrides->entries.items[i].value.type == VALUE_SCRIPT)
            add_script(&writer, overrides->entries.items[i].key, overrides->entries.items[i].value.as.script);
    contents_each (child, definition) {
        if (!definition_is_active_live_built(child)) continue;
        add_definition(context, &writer, child);
        writer.spans_lines = true;
    }
    g_autofree char *prefix =
        g_strdup_printf("Def.%s ", is_live_built ? attribute_get_kind_name(definition).data : "Edit");
    add_table(list, prefix, &writer);
}

/* Returns whether `definition` is written at the top level of a generated file. */
static bool is_top_level_entry(const ExportContext *context, const Object *definition) {
    if (!(definition->flags & OBJECT_DEFINITION) || !object_exists(definition) || !definition->zone) return false;
    if (definition_is_live_built(definition)) return !definition->location && !definition_is_removed(definition);
    contents_each (child, definition)
        if (definition_is_active_live_built(child)) return true;
    return overrides_get_table(definition) || definition == context->start_room;
}

/* Orders definitions by zone. Within a zone, edited definitions come first, by path. Live-built definitions follow,
 * oldest first, which is the order in which wires find their targets. */
static int compare_file_order(const void *a, const void *b) {
    const Object *left = *(Object *const *)a, *right = *(Object *const *)b;
    if (left->zone != right->zone) return COMPARE(left->zone, right->zone);
    if (definition_is_live_built(left) != definition_is_live_built(right))
        return definition_is_live_built(left) ? 1 : -1;
    return definition_is_live_built(left)
               ? COMPARE(left->id, right->id)
               : slice_compare(object_get_text(left, NAME_path), object_get_text(right, NAME_path));
}

/* Adds the text in `list` to `files` as a generated file of `zone`, and empties `list`. The file is numbered so that
 * it loads after the files of earlier exports, whose definitions it may edit. */
static void add_file(const ExportContext *context, SourceFiles *files, Zone zone, TableWriter *list) {
    Slice directory = object_get_text(context->world->zone_usage.items[zone].zone_object, NAME_name);
    array_each (file, &context->game->files) {
        Slice remaining = shared_string_get_slice(file->path);
        Slice first_component = slice_pop_token(&remaining, '/');
        if (slice_equals_ignore_case(first_component, directory)) directory = first_component;
    }
    g_auto(Buffer) path = {};
    buffer_printf(&path, "%.*s/built", SLICE_ARGS(directory));
    size_t stem_length = path.length;
    int64_t last_number = 0, number;
    array_each (file, files) {
        Slice remaining = shared_string_get_slice(file->path);
        if (!slice_starts_with(remaining, buffer_get_slice(&path))) continue;
        remaining = slice_skip(remaining, stem_length);
        Slice suffix = slice_pop_token(&remaining, '.');
        if (!suffix.length) last_number = MAX(last_number, 1);
        if (slice_starts_with(suffix, SLICE("_")) && slice_parse_integer(slice_skip(suffix, 1), &number) &&
            number < INT32_MAX)
            last_number = MAX(last_number, number);
    }
    buffer_printf(&path, last_number ? "_%03d.lua" : ".lua", (int)last_number + 1);
    g_autofree char *text = g_strconcat("-- Built in the game, and written by \"belfry export\".\nreturn {\n",
                                        buffer_get_string(&list->text), "}\n", nullptr);
    source_files_add(files, buffer_get_slice(&path), slice_from_string(text));
    buffer_free(&list->text);
}

void export_world(const Game *game, SourceFiles *files, Buffer *warnings) {
    assert(!files->count);
    ExportContext context = {.game = game, .world = game->world, .warnings = warnings};
    const Object *start_room = world_get_object(game->world, game->catalog->start_room)->prototype;
    for (const Object *room = nullptr;
         !object_get_own_property(start_room, NAME_start) && (room = world_get_next_object(game->world, room));)
        if (room->flags & OBJECT_ROOM && definition_is_active_live_built(room)) context.start_room = start_room;
    Objects entries = {};
    for (Object *object = nullptr; (object = world_get_next_object(game->world, object));)
        if (is_top_level_entry(&context, object)) array_push(&entries, object);
    array_sort(&entries, compare_file_order);
    source_files_copy(files, &game->files);
    TableWriter list = {};
    for (uint32_t i = 0; i < entries.count; i++) {
        Zone zone = entries.items[i]->zone;
        add_definition(&context, &list, entries.items[i]);
        bool is_last_in_zone = i + 1 == entries.count || entries.items[i + 1]->zone != zone;
        if (list.text.length && (is_last_in_zone || list.text.length > FILE_SPLIT_BYTES))
            add_file(&context, files, zone, &list);
    }
    array_free(&entries);
}
