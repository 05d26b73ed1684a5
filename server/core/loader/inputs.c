#include "core/loader/inputs.h"

#include "core/input/input_registry.h"
#include "core/loader/diagnostics.h"
#include "core/loader/fields.h"

/* The upper bound of an input's Frames element. */
constexpr int MAX_INPUT_FRAME_COUNT = 200;

static const FieldSpec INPUTS_FIELDS[] = {{"", ACCEPT_TEXT | ACCEPT_TABLE}, {}};
static const FieldSpec INPUT_FIELDS[] = {
    {"Name", ACCEPT_TEXT},      {"Type", ACCEPT_TEXT},         {"Label", ACCEPT_TEXT},        {"Line", ACCEPT_TEXT},
    {"From", ACCEPT_TEXT},      {"Buttons", ACCEPT_TABLE},     {"Axes", ACCEPT_TABLE},        {"Of", ACCEPT_TABLE},
    {"Frames", ACCEPT_INTEGER}, {"Threshold", ACCEPT_INTEGER}, {"Normalise", ACCEPT_BOOLEAN}, {}};
static const FieldSpec SCHEMA_FIELDS[] = {{"Name", ACCEPT_TEXT}, {"Keys", ACCEPT_TABLE}, {}};

typedef struct {
    const char *name;
    const char *element; /* the element that lists its parts, or nullptr */
    InputType part_type;
    int min_count;        /* of parts */
    int max_count;        /* of parts */
    const char *expected; /* completes the error message "ELEMENT must list ..." */
} InputTypeSpec;

/* Indexed by InputType. Relative inputs cannot be declared. */
static const InputTypeSpec INPUT_TYPE_SPECS[INPUT_RELATIVE] = {
    {"raw"},
    {"analog"},
    {"button"},
    {"axis", "Buttons", INPUT_BUTTON, 2, 2, "two buttons"},
    {"stick", "Axes", INPUT_AXIS, 2, MAX_INPUT_PART_COUNT, "two to six axes"},
    {"chord", "Of", INPUT_BUTTON, 2, MAX_INPUT_PART_COUNT, "two to six buttons"},
};

static bool is_valid_name(Slice name) {
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && name.data[i] != '_') return false;
    return name.length && g_ascii_isalpha(*name.data);
}

/* Returns the index of the input with `name` and `type`, which is added if it is new. Returns -1 after reporting an
 * error. */
static int find_or_add_input(Loader *loader, SourceLocation location, Slice name, InputType type) {
    InputRegistry *inputs = &loader->catalog->inputs;
    InputReference existing = input_registry_find(inputs, name);
    if (existing.input && existing.aspect == ASPECT_LEVEL && existing.input->type == type) return existing.index;
    g_autofree char *folded = g_ascii_strdown(name.data, (gssize)name.length);
    int index = is_valid_name(name) ? input_registry_add(inputs, slice_from_string(folded), type) : -1;
    if (index < 0)
        loader_report_error(
            loader, location, SLICE(""), "\"%s\" cannot be a new %s: %s.", name.data, INPUT_TYPE_SPECS[type].name,
            !is_valid_name(name)                           ? "an input's name is one word of letters and digits"
            : inputs->definitions.count >= MAX_INPUT_COUNT ? "a world can have at most 256 inputs"
                                                           : "the name is too long, or clashes with another input's");
    return index;
}

/* Returns the type of the input in `table`: its Type, else the type that its list of parts implies, else the type of
 * an existing input with its name, else a button. */
static InputType read_input_type(Loader *loader, SourceLocation location, const Table *table) {
    Slice type_name = value_as_slice(table_get_field(table, "Type"));
    for (InputType type = 0; type < INPUT_RELATIVE; type++) {
        const InputTypeSpec *spec = &INPUT_TYPE_SPECS[type];
        bool lists_parts = spec->element && table_get_field(table, spec->element).type != VALUE_NIL;
        if (type_name.length ? slice_equals_ignore_case(type_name, slice_from_string(spec->name)) : lists_parts)
            return type;
    }
    if (type_name.length) {
        loader_report_error(loader, location, SLICE("Type"), "Type must be raw, analog, button, axis, stick or chord.");
        return INPUT_BUTTON;
    }
    InputReference existing =
        input_registry_find(&loader->catalog->inputs, value_as_slice(table_get_field(table, "Name")));
    return existing.input && existing.aspect == ASPECT_LEVEL ? existing.input->type : INPUT_BUTTON;
}

static void read_parts(Loader *loader, SourceLocation location, const Table *table, int index) {
    InputRegistry *inputs = &loader->catalog->inputs;
    InputType type = inputs->definitions.items[index].type;
    int parts[MAX_INPUT_PART_COUNT], part_count = 0;
    Slice analog_name = value_as_slice(table_get_field(table, "From"));
    if (analog_name.length && type != INPUT_BUTTON)
        loader_report_error(loader, location, SLICE("From"), "only a button can follow an analog input.");
    else if (analog_name.length)
        parts[part_count++] = find_or_add_input(loader, location, analog_name, INPUT_ANALOG);
    const char *element = type < INPUT_RELATIVE ? INPUT_TYPE_SPECS[type].element : nullptr;
    const Table *list = element ? value_as_table(table_get_field(table, element)) : nullptr;
    if (element && (list || !inputs->definitions.items[index].part_count)) {
        bool is_valid = (int)table_get_count(list) >= INPUT_TYPE_SPECS[type].min_count &&
                        (int)table_get_count(list) <= INPUT_TYPE_SPECS[type].max_count;
        for (; is_valid && part_count < (int)table_get_count(list); part_count++) {
            Slice name = table_get_item_text(list, part_count + 1);
            /* The axes of a stick must already exist, because an axis that was added here would have no buttons. */
            is_valid = type != INPUT_STICK || input_registry_find(inputs, name).input;
            parts[part_count] =
                is_valid ? find_or_add_input(loader, location, name, INPUT_TYPE_SPECS[type].part_type) : -1;
        }
        if (!is_valid)
            loader_report_error(loader, location, slice_from_string(element), "%s must list %s%s.", element,
                                INPUT_TYPE_SPECS[type].expected,
                                type == INPUT_STICK ? " that are declared before it" : "");
    }
    if (!part_count) return;
    memcpy(inputs->definitions.items[index].part_indexes, parts, (size_t)part_count * sizeof *parts);
    inputs->definitions.items[index].part_count = part_count;
}

static void read_text(const Table *table, const char *element, SharedString **text) {
    Slice declared_value = slice_trim(value_as_slice(table_get_field(table, element)));
    if (!declared_value.length) return;
    shared_string_release(*text);
    *text = shared_string_new(declared_value);
}

static void read_bounded_integer(Loader *loader, SourceLocation location, const Table *table, const char *element,
                                 int max_value, int *number) {
    Value declared_value = table_get_field(table, element);
    if (declared_value.type != VALUE_INTEGER) return;
    if (declared_value.as.integer >= 1 && declared_value.as.integer <= max_value)
        *number = (int)declared_value.as.integer;
    else
        loader_report_error(loader, location, slice_from_string(element), "%s must be from 1 to %d.", element,
                            max_value);
}

/* Redeclaring an input changes only the elements that `table` has. */
static void read_input(Loader *loader, SourceLocation location, const Table *table) {
    loader_check_fields(loader, location, table, INPUT_FIELDS, "an input");
    int index = find_or_add_input(loader, location, value_as_slice(table_get_field(table, "Name")),
                                  read_input_type(loader, location, table));
    if (index < 0) return;
    read_parts(loader, location, table, index);
    InputDefinition *input = &loader->catalog->inputs.definitions.items[index];
    read_text(table, "Label", &input->label);
    read_text(table, "Line", &input->fallback_command);
    read_bounded_integer(loader, location, table, "Threshold", MAX_INPUT_VALUE, &input->threshold);
    read_bounded_integer(loader, location, table, "Frames", MAX_INPUT_FRAME_COUNT, &input->edge_frame_count);
    Value normalise = table_get_field(table, "Normalise");
    if (normalise.type != VALUE_NIL) input->is_normalised = value_is_true(normalise);
}

static void read_inputs(Loader *loader, const Declaration *declaration) {
    loader_check_fields(loader, declaration->source_location, declaration->table, INPUTS_FIELDS, "Def.Inputs");
    array_each (entry, &declaration->table->entries) {
        if (entry->key.type != VALUE_INTEGER) continue;
        if (entry->value.type == VALUE_TEXT)
            find_or_add_input(loader, declaration->source_location, value_as_slice(entry->value), INPUT_BUTTON);
        if (entry->value.type == VALUE_TABLE) read_input(loader, declaration->source_location, entry->value.as.table);
    }
}

static void read_key(Loader *loader, SourceLocation location, const TableEntry *entry, Table *schema) {
    const InputRegistry *inputs = &loader->catalog->inputs;
    g_autofree char *folded = g_ascii_strdown(value_as_slice(entry->key).data, -1);
    Slice key = input_is_key_name(value_as_slice(entry->key)) ? value_as_slice(entry->key) : slice_from_string(folded);
    g_auto(Buffer) combination = {};
    input_normalize_sequence(&combination, value_as_slice(entry->value));
    if (!input_is_key_name(key)) {
        loader_report_error(loader, location, key,
                            "\"%s\" is not a key. A key is one character, or a name such as up, kp8 or pad_a.",
                            key.data);
    } else if (input_registry_is_playable_combination(inputs, buffer_get_slice(&combination))) {
        table_set_by_text(schema, key, value_new_text(buffer_get_slice(&combination)));
    } else {
        g_auto(Buffer) hint = {};
        input_registry_append_suggestion(inputs, buffer_get_slice(&combination), &hint);
        loader_report_error(loader, location, key,
                            "the key %s needs an input that can be pressed, and \"%s\" is not one.%s", key.data,
                            buffer_get_string(&combination), buffer_get_string(&hint));
    }
}

/* A Def.Schema with the name of an earlier one adds its keys to that schema. */
static void read_schema(Loader *loader, const Declaration *declaration) {
    loader_check_fields(loader, declaration->source_location, declaration->table, SCHEMA_FIELDS, "Def.Schema");
    Slice name = value_as_slice(declaration_get_element(declaration, "Name"));
    const Table *keys = value_as_table(declaration_get_element(declaration, "Keys"));
    if (!is_valid_name(name) || !keys) {
        loader_report_error(loader, declaration->source_location, SLICE(""),
                            "Def.Schema needs a Name of one word, and Keys.");
        return;
    }
    g_autofree char *folded = g_ascii_strdown(name.data, -1);
    Table *schemas = loader->catalog->inputs.schemas;
    if (table_get_field(schemas, folded).type == VALUE_NIL)
        table_set_by_text(schemas, slice_from_string(folded), value_from_table(table_new()));
    array_each (entry, &keys->entries)
        read_key(loader, declaration->source_location, entry, table_get_field(schemas, folded).as.table);
}

void loader_read_inputs(Loader *loader) {
    array_each (declaration, &loader->input_declarations) {
        if ((*declaration)->parent)
            loader_report_error(loader, (*declaration)->source_location, SLICE(""),
                                "a Def.%s must be at the top level of a file.", (*declaration)->type.data);
        if (slice_equals_string((*declaration)->type, "Inputs")) read_inputs(loader, *declaration);
    }
    array_each (declaration, &loader->input_declarations)
        if (slice_equals_string((*declaration)->type, "Schema")) read_schema(loader, *declaration);
}
