#include "core/space/spatial_properties.h"

#include <assert.h>

#include "core/text/sanitize.h"
#include "core/world/property.h"
#include "core/world/table.h"

/* The valid range of each numeric property, indexed by Name. `expected` is nullptr for other names. */
static const struct {
    double min_value;
    double max_value;
    const char *expected; /* the range, for error messages */
} RANGES[] = {
    [NAME_mass] = {.min_value = 0.001, .max_value = 1e6, .expected = "a number of kilograms, from 0.001 to 1000000"},
    [NAME_friction] = {.min_value = 0, .max_value = 10, .expected = "a number from 0 to 10"},
    [NAME_bounce] = {.min_value = 0, .max_value = 1, .expected = "a number from 0 to 1"},
    [NAME_gravity_scale] = {.min_value = 0, .max_value = 10, .expected = "a number from 0 to 10"},
    [NAME_gravity] = {.min_value = 0, .max_value = 100, .expected = "a number from 0 to 100"},
    [NAME_tile_size] = {.min_value = 1, .max_value = 1024, .expected = "a number from 1 to 1024"},
    [NAME_z_step] = {.min_value = 1, .max_value = 1000, .expected = "a number from 1 to 1000"},
    [NAME_height_level] = {.min_value = -MAX_DISTANCE_METRES,
                           .max_value = MAX_DISTANCE_METRES,
                           .expected = "a number from -1000 to 1000"},
    [NAME_whisker] = {.min_value = 0,
                      .max_value = MAX_DISTANCE_METRES,
                      .expected = "a number of metres, from 0 to 1000"},
    [NAME_shader_cast] = {.min_value = 0,
                          .max_value = MAX_DISTANCE_METRES,
                          .expected = "a number of metres, from 0 to 1000"},
};

static bool is_in_range(Name name, Value value) {
    double number = value_as_real(value);
    return value_is_number(value) && number >= RANGES[name].min_value && number <= RANGES[name].max_value;
}

double spatial_parse_number(Name name, Value value, double default_value) {
    assert(name < G_N_ELEMENTS(RANGES) && RANGES[name].expected);
    return is_in_range(name, value) ? value_as_real(value) : default_value;
}

/* Parses the three list items of `table`, which may also have named fields. Integer keys sort first, so the items
 * are its first three entries. */
static bool parse_three_numbers(const Table *table, double min_value, double max_value, double vector[AXIS_COUNT]) {
    if (table_get_count(table) < AXIS_COUNT || table->length != AXIS_COUNT) return false;
    double numbers[AXIS_COUNT];
    for (Axis axis = X; axis < AXIS_COUNT; axis++) {
        const TableEntry *entry = &table->entries.items[axis];
        numbers[axis] = value_as_real(entry->value);
        if (value_as_integer(entry->key) != axis + 1 || !value_is_number(entry->value) ||
            !(numbers[axis] >= min_value && numbers[axis] <= max_value))
            return false;
    }
    memcpy(vector, numbers, sizeof numbers);
    return true;
}

bool spatial_parse_vector(Value value, double max_magnitude, double vector[AXIS_COUNT]) {
    return table_get_count(value_as_table(value)) == AXIS_COUNT &&
           parse_three_numbers(value.as.table, -max_magnitude, max_magnitude, vector);
}

bool spatial_parse_point(Value value, Point *point) {
    double metres[AXIS_COUNT];
    if (!spatial_parse_vector(value, MAX_DISTANCE_METRES, metres)) return false;
    *point = (Point){{length_from_metres(metres[X]), length_from_metres(metres[Y]), length_from_metres(metres[Z])}};
    return true;
}

/* Parses { width, height, depth }, with an optional At = { x, y, z }. Each size is at least one unit. */
static bool parse_box(const Table *table, Box *box) {
    double size[AXIS_COUNT];
    Point corner = {};
    if (!parse_three_numbers(table, 0, MAX_DISTANCE_METRES, size) ||
        (table->entries.count > AXIS_COUNT &&
         (table->entries.count > AXIS_COUNT + 1 || !spatial_parse_point(table_get_field(table, "At"), &corner))))
        return false;
    *box = box_from_point(corner);
    for (Axis axis = X; axis < AXIS_COUNT; axis++) box->max[axis] += MAX(length_from_metres(size[axis]), 1);
    return true;
}

uint32_t spatial_parse_shape(Value value, Box boxes[MAX_SHAPE_BOX_COUNT]) {
    const Table *table = value_as_table(value);
    uint32_t count = table_get_count(table);
    if (!count || count > MAX_SHAPE_BOX_COUNT) return 0;
    if (table->entries.items[0].value.type != VALUE_TABLE) return parse_box(table, boxes);
    for (uint32_t i = 0; i < count; i++)
        if (!parse_box(table_get_item_table(table, i + 1), &boxes[i])) return 0;
    return count;
}

static bool parse_glyph(Slice text, gunichar *glyph) {
    if (!g_utf8_validate_len(text.data, text.length, nullptr) || g_utf8_strlen(text.data, (gssize)text.length) != 1)
        return false;
    *glyph = g_utf8_get_char(text.data);
    return sanitize_is_printable(*glyph) && g_unichar_isprint(*glyph) && !g_unichar_iswide(*glyph) &&
           !g_unichar_iszerowidth(*glyph);
}

static bool parse_colour(Slice text, Rgb *colour) {
    static const struct {
        const char *name;
        Rgb colour;
    } NAMED_COLOURS[] = {{"red", 0xe05050},     {"green", 0x50c050}, {"yellow", 0xe0c040}, {"blue", 0x5080f0},
                         {"magenta", 0xd060d0}, {"cyan", 0x40c8d0},  {"white", 0xe8e8e8},  {"grey", 0xa0a0a0},
                         {"gray", 0xa0a0a0},    {"brown", 0xb07830}};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED_COLOURS); i++) {
        if (!slice_equals_ignore_case(text, slice_from_string(NAMED_COLOURS[i].name))) continue;
        *colour = NAMED_COLOURS[i].colour;
        return true;
    }
    g_autofree char *hex = slice_duplicate(text);
    guint64 number;
    if (text.length != strlen("#rrggbb") || *hex != '#' ||
        !g_ascii_string_to_unsigned(hex + 1, 16, 0, 0xffffff, &number, nullptr))
        return false;
    *colour = (Rgb)number;
    return true;
}

bool spatial_parse_mesh(Value value, Mesh *mesh) {
    if (value.type != VALUE_TABLE) return false;
    Mesh parsed = *mesh;
    array_each (entry, &value.as.table->entries) {
        Slice key = value_as_slice(entry->key), text = value_as_slice(entry->value);
        gunichar *glyph = slice_equals_string(key, "Glyph")   ? &parsed.glyph
                          : slice_equals_string(key, "Top")   ? &parsed.top
                          : slice_equals_string(key, "Front") ? &parsed.front
                                                              : nullptr;
        bool is_colour = slice_equals_string(key, "Colour") || slice_equals_string(key, "Color");
        if (glyph ? !parse_glyph(text, glyph) : !is_colour || !parse_colour(slice_trim(text), &parsed.colour))
            return false;
    }
    *mesh = parsed;
    return true;
}

/* Set in the result of parse_axis_letters if the text has any other character. */
constexpr unsigned INVALID_AXIS_BIT = 1U << AXIS_COUNT;

static unsigned parse_axis_letters(Slice text) {
    unsigned axis_mask = 0;
    for (size_t i = 0; i < text.length; i++) {
        char letter = g_ascii_tolower(text.data[i]);
        if (letter >= 'x' && letter <= 'z')
            axis_mask |= 1U << (letter - 'x');
        else if (letter != ' ' && letter != ',')
            axis_mask |= INVALID_AXIS_BIT;
    }
    return axis_mask;
}

unsigned spatial_parse_axes(Value value) {
    unsigned axis_mask = parse_axis_letters(value_as_slice(value));
    return axis_mask & INVALID_AXIS_BIT ? 0 : axis_mask;
}

/* Returns an integer value if `number` is integral, which displays without a fraction and is shorter to store. */
static Value make_number_value(double number) {
    int64_t integer = (int64_t)number;
    return (double)integer == number ? value_from_integer(integer) : value_from_float(number);
}

void spatial_store_vector(World *world, Object *object, Name name, const double vector[AXIS_COUNT]) {
    Value numbers[] = {make_number_value(vector[X]), make_number_value(vector[Y]), make_number_value(vector[Z])};
    world_set_number_list(world, object, name, numbers, AXIS_COUNT);
}

void spatial_store_point(World *world, Object *object, Name name, Point point) {
    spatial_store_vector(
        world, object, name,
        (double[]){length_to_metres(point.xyz[X]), length_to_metres(point.xyz[Y]), length_to_metres(point.xyz[Z])});
}

Value spatial_make_point_value(Point point) {
    Value numbers[AXIS_COUNT];
    for (Axis axis = X; axis < AXIS_COUNT; axis++) numbers[axis] = make_number_value(length_to_metres(point.xyz[axis]));
    return value_from_table(table_new_list(numbers, AXIS_COUNT));
}

static bool is_valid_size(Value value) {
    return table_get_count(value_as_table(value)) == AXIS_COUNT &&
           parse_three_numbers(value.as.table, 1, MAX_DISTANCE_METRES, (double[AXIS_COUNT]){});
}

static bool is_valid_slot_table(Value value) {
    for (uint32_t i = 0; i < table_get_count(value_as_table(value)); i++) {
        const TableEntry *slot = &value.as.table->entries.items[i];
        if (slot->key.type != VALUE_TEXT || !spatial_parse_point(slot->value, &(Point){})) return false;
    }
    return value.type == VALUE_TABLE;
}

const char *spatial_validate_value(Name name, Value value) {
    if (value.type == VALUE_NIL) return nullptr;
    switch (name) {
    case NAME_position:
    case NAME_entry:
    case NAME_offset:
        return spatial_parse_point(value, &(Point){}) ? nullptr : "{ x, y, z }, in metres from -1000 to 1000";
    case NAME_velocity:
        return spatial_parse_vector(value, MAX_SPEED_METRES_PER_SECOND, (double[AXIS_COUNT]){})
                   ? nullptr
                   : "{ x, y, z }, in metres a second from -100 to 100";
    case NAME_size: return is_valid_size(value) ? nullptr : "{ width, height, depth }, in metres from 1 to 1000";
    case NAME_shape:
        return spatial_parse_shape(value, (Box[MAX_SHAPE_BOX_COUNT]){})
                   ? nullptr
                   : "{ width, height, depth }, in metres from 0 to 1000, or a list of up to 16 of those, each of "
                     "which may have At = { x, y, z }";
    case NAME_slots:
        return is_valid_slot_table(value) ? nullptr : "of the form { name = { x, y, z } }, in metres up to 1000";
    case NAME_axis_lock:
        return value.type == VALUE_TEXT && !(parse_axis_letters(value_as_slice(value)) & INVALID_AXIS_BIT)
                   ? nullptr
                   : "text that names axes, such as \"xz\"";
    case NAME_mesh:
        return spatial_parse_mesh(value, &(Mesh){})
                   ? nullptr
                   : "a table of Glyph, Top and Front, each one narrow character, and Colour, which is \"#rrggbb\", "
                     "red, green, yellow, blue, magenta, cyan, white, grey or brown";
    default: return name < G_N_ELEMENTS(RANGES) && !is_in_range(name, value) ? RANGES[name].expected : nullptr;
    }
}

const char *spatial_validate_property(const Object *object, Name name, Value value) {
    bool is_spatial = name == NAME_size ? object->flags & OBJECT_ROOM
                                        : room_has_size(object) || room_has_size(object->location) ||
                                              object_is_property_true(object, NAME_is_rigid) ||
                                              object_is_property_true(object, NAME_is_static);
    return is_spatial ? spatial_validate_value(name, value) : nullptr;
}
