#include "core/world/serialization.h"

#include <assert.h>
#include <math.h>

#include "core/world/containment.h"
#include "core/world/inheritance.h"
#include "core/world/lifecycle.h"
#include "core/world/patches.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "core/world/value_pack.h"

/* The cells of an object row: id, prototype, location, arrival, zone and flags. */
constexpr int OBJECT_CELL_COUNT = 6;

/* A higher stored id is treated as corruption, which bounds the size of the object table. */
constexpr int64_t MAX_OBJECT_ID = INT64_C(1) << 46;

static void write_id(Buffer *rows, const Object *object) { row_append_integer(rows, object ? (int64_t)object->id : 0); }

/* `object` is nullptr if the object with `id` has been collected; the row is then a deletion. */
static void write_object(Buffer *rows, ObjectId id, const Object *object) {
    row_begin(rows, ROW_OBJECT, object ? OBJECT_CELL_COUNT : row_get_key_cell_count(ROW_OBJECT));
    row_append_integer(rows, (int64_t)id);
    if (!object) return;
    write_id(rows, object->prototype);
    write_id(rows, object->location);
    row_append_integer(rows, object->arrival);
    row_append_integer(rows, object->zone);
    row_append_integer(rows, object->flags & OBJECT_STORED_FLAGS);
}

/* Integers, text and normal floats are stored as SQL values, so that queries can read them. Other floats are packed
 * like all other values, because SQLite has no NaN and drops the sign of a zero. */
static void write_value(Buffer *rows, Value value) {
    if (value.type == VALUE_INTEGER) {
        row_append_integer(rows, value.as.integer);
    } else if (value.type == VALUE_FLOAT && isnormal(value.as.real)) {
        row_append_real(rows, value.as.real);
    } else if (value.type == VALUE_TEXT) {
        row_append_bytes(rows, CELL_TEXT, shared_string_get_slice(value.as.text));
    } else {
        g_auto(Buffer) packed = {};
        value_pack(&packed, value);
        row_append_bytes(rows, CELL_BLOB, buffer_get_slice(&packed));
    }
}

static void write_property(World *world, Buffer *rows, PropertyAddress address) {
    const Object *object = world_get_object(world, address.object);
    Property *property = object ? (Property *)object_get_own_property(object, address.name) : nullptr;
    if (property && !property->is_dirty) return;
    row_begin(rows, ROW_PROPERTY, property ? PROPERTY_ROW_CELL_COUNT : row_get_key_cell_count(ROW_PROPERTY));
    row_append_integer(rows, (int64_t)address.object);
    row_append_bytes(rows, CELL_TEXT, world_get_name_string(world, address.name));
    if (!property) return;
    if (property->type == VALUE_TABLE) patches_discard(world, property->as.table);
    write_value(rows, property_get_value(property));
    row_append_integer(rows, property->quota_zone);
    property->is_dirty = false;
}

void world_flush_changes(World *world, Buffer *rows) {
    assert(!world->undo.open_savepoint_count);
    /* The next id is stored instead of derived from the existing objects, so that an id is never reused. */
    world_set_property(world, world_get_object(world, ROOT_OBJECT_ID), NAME_next_object,
                       value_from_integer((int64_t)world->next_id), ZONE_NONE);
    array_each (id, &world->dirty_object_ids) {
        Object *object = world_get_object(world, *id);
        if (object && !(object->flags & OBJECT_DIRTY)) continue;
        if (object) object->flags &= (uint16_t)~OBJECT_DIRTY;
        write_object(rows, *id, object);
    }
    patches_write_pending(world, rows);
    array_each (address, &world->dirty_properties) write_property(world, rows, *address);
    patches_write_deletions(world, rows);
    array_free(&world->dirty_object_ids);
    array_free(&world->dirty_properties);
}

static bool is_integer_in_range(const Cell *cell, int64_t max_value) {
    return cell->type == CELL_INTEGER && cell->integer >= 0 && cell->integer <= max_value;
}

/* Returns the object whose id is in `cell`, or nullptr for 0. A row may refer to an object whose own row comes
 * later; until then, that object is a placeholder with OBJECT_DIRTY set. */
static Object *get_or_allocate_object(World *world, const Cell *cell) {
    if (!cell->integer) return nullptr;
    Object *object = world_get_object(world, (ObjectId)cell->integer);
    if (object) return object;
    object = world_allocate_object(world, (ObjectId)cell->integer);
    object->flags = OBJECT_DIRTY;
    return object;
}

static bool restore_object(World *world, const Cell *cells) {
    static const int64_t MAX_VALUES[] = {MAX_OBJECT_ID, MAX_OBJECT_ID, MAX_OBJECT_ID,
                                         INT64_MAX,     UINT16_MAX,    OBJECT_STORED_FLAGS};
    for (int i = 0; i < OBJECT_CELL_COUNT; i++)
        if (!is_integer_in_range(&cells[i], MAX_VALUES[i])) return false;
    Object *object = get_or_allocate_object(world, &cells[0]);
    Object *prototype = get_or_allocate_object(world, &cells[1]), *location = get_or_allocate_object(world, &cells[2]);
    if (!object || object_inherits_from(prototype, object) || object_is_within(location, object)) return false;
    world_link_prototype(world, object, prototype);
    object->location = location;
    object->arrival = cells[3].integer;
    object->zone = (Zone)cells[4].integer;
    object->flags = (uint16_t)cells[5].integer;
    world->last_arrival = MAX(world->last_arrival, object->arrival);
    if (object_exists(object))
        world_account_for_object(world, object, 1);
    else
        array_push(&world->pending_free_ids, object->id);
    return true;
}

/* Returns the value in `cell`, which the caller owns, or NIL if it is corrupt. */
static Value read_value(World *world, const Cell *cell) {
    if (cell->type == CELL_INTEGER) return value_from_integer(cell->integer);
    if (cell->type == CELL_REAL) return value_from_float(cell->real);
    if (cell->type == CELL_TEXT) return world_new_text(world, cell->bytes);
    Unpacker in = {.remaining = cell->bytes};
    Value value = value_unpack(&in);
    if (!in.is_corrupt && !in.remaining.length) return value;
    value_release(value);
    return NIL;
}

static bool restore_property(World *world, const Cell *cells) {
    if (!is_integer_in_range(&cells[0], MAX_OBJECT_ID) || cells[1].type != CELL_TEXT ||
        !is_integer_in_range(&cells[3], UINT16_MAX))
        return false;
    Object *object = world_get_object(world, (ObjectId)cells[0].integer);
    if (object && cells[2].type == CELL_BLOB && patches_is_patch_name(cells[1].bytes))
        return patches_restore_row(world, object->id, cells[1].bytes, cells[2].bytes, (Zone)cells[3].integer);
    Value value = object ? read_value(world, &cells[2]) : NIL;
    if (value.type == VALUE_NIL) return false;
    Name name = name_table_intern(world->names, cells[1].bytes);
    value_release(property_swap(world, object, name, value, (Zone)cells[3].integer));
    return true;
}

bool world_restore_row(World *world, const Row *row) {
    if (row->kind == ROW_OBJECT) return row->cell_count == OBJECT_CELL_COUNT && restore_object(world, row->cells);
    return row->cell_count == PROPERTY_ROW_CELL_COUNT && restore_property(world, row->cells);
}

static int compare_arrivals(const void *a, const void *b) {
    return COMPARE((*(Object *const *)a)->arrival, (*(Object *const *)b)->arrival);
}

/* Returns false if `object` is an account whose character is not a player's, is a prototype, or is the account's saved
 * room. The game never derives an object from a character. */
static bool has_valid_character(const World *world, const Object *object) {
    if (!(object->flags & OBJECT_ACCOUNT)) return true;
    const Object *character = world_get_referenced_object(world, object, NAME_body);
    if (!character) return true;
    bool is_prototype = character->extension && character->extension->derived_count;
    bool is_own_room = world_get_referenced_object(world, object, NAME_room) == character;
    return character->flags & OBJECT_PLAYER && !is_prototype && !is_own_room;
}

/* Applies one restored patch to its table. Returns false if the patch is corrupt. */
static bool apply_patch(World *world, const TablePatch *patch) {
    Table *root = object_get_own_table(world_get_object(world, patch->address.object), patch->address.name);
    Table *table = root;
    if (!root) return false;
    root->patch_count = patch->number + 1;
    Unpacker in = {.remaining = value_as_slice(patch->key)};
    for (uint64_t remaining_count = unpack_unsigned(&in); remaining_count && !in.is_corrupt; remaining_count--) {
        g_auto(Value) path_key = value_unpack(&in);
        table =
            table_is_valid_key(path_key) ? value_as_table(table_get(table, table_key_from_value(path_key))) : nullptr;
    }
    g_auto(Value) key = value_unpack(&in);
    g_auto(Value) value = value_unpack(&in);
    int64_t length = unpack_signed(&in);
    if (in.is_corrupt || in.remaining.length || !table_is_valid_key(key)) return false;
    /* If the key path no longer exists, a later patch of the same turn replaces an enclosing table. */
    if (!table) return true;
    if (table_get_depth(table) + table_get_height(value) > MAX_STORED_TABLE_DEPTH) return false;
    value_release(property_swap_entry(world, table, key, value_retain(value), &(Zone){patch->quota_zone}));
    table->length = length;
    return true;
}

static int compare_patch_numbers(const void *a, const void *b) {
    return COMPARE(((const TablePatch *)a)->number, ((const TablePatch *)b)->number);
}

static bool apply_patches(World *world) {
    bool is_valid = true;
    array_sort(&world->pending_patches, compare_patch_numbers);
    array_each (patch, &world->pending_patches) is_valid = is_valid && apply_patch(world, patch);
    patches_clear(world);
    return is_valid;
}

bool world_finish_restore(World *world) {
    if (!world->page_directories.count) {
        const Object *root = world_create_object(world, nullptr, ZONE_NONE, 0);
        const Object *variables = world_create_object(world, nullptr, ZONE_NONE, 0);
        assert(root->id == ROOT_OBJECT_ID && variables->id == VARIABLES_OBJECT_ID);
        return true;
    }
    world->next_id =
        (ObjectId)value_as_integer(object_get_property(world_get_object(world, ROOT_OBJECT_ID), NAME_next_object));
    bool is_valid = world_get_object(world, VARIABLES_OBJECT_ID) != nullptr;
    Objects located_objects = {};
    for (Object *object = world_get_next_object(world, nullptr); object;
         object = world_get_next_object(world, object)) {
        if (object->flags & OBJECT_DIRTY || object->id >= world->next_id || !has_valid_character(world, object))
            is_valid = false;
        if (object->location) array_push(&located_objects, object);
    }
    array_sort(&located_objects, compare_arrivals);
    array_each (object, &located_objects)
        containment_link_object(world, *object, (*object)->location, object_get_contents((*object)->location)->last);
    array_free(&located_objects);
    return is_valid && apply_patches(world);
}
