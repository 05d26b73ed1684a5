#include "core/world/patches.h"

#include <assert.h>

#include "core/world/dirty_tracking.h"
#include "core/world/table.h"
#include "core/world/value_pack.h"
#include "format/row.h"

#define PATCH_PREFIX ENGINE_PREFIX "patch:"

/* These limits keep the patches of a table smaller than the table, and make its periodic full save a small addition to
 * the cost of each patch. */
constexpr size_t MIN_PATCHED_TABLE_BYTES = 8192;
constexpr size_t TABLE_BYTES_PER_PATCH = 1024;
constexpr size_t MAX_PATCH_COUNT = 256;

static uint32_t get_patch_limit(const Table *root) {
    return root->size_bytes < MIN_PATCHED_TABLE_BYTES
               ? 0
               : (uint32_t)MIN(root->size_bytes / TABLE_BYTES_PER_PATCH, MAX_PATCH_COUNT);
}

static bool is_same_as_last_patch(const TablePatches *patches, const Table *table, Value key) {
    return patches->count && patches->items[patches->count - 1].table == table &&
           value_equals(patches->items[patches->count - 1].key, key);
}

bool patches_record_write(World *world, Table *table, Value key) {
    Table *root = table_get_root(table);
    if (is_same_as_last_patch(&world->pending_patches, table, key)) return true;
    if (root->patch_count >= get_patch_limit(root)) return false;
    PropertyAddress address = {root->owner, root->property};
    table->reference_count++;
    array_push(
        &world->pending_patches,
        (TablePatch){.address = address, .number = root->patch_count++, .table = table, .key = value_retain(key)});
    array_push(&world->dirty_properties, address);
    return true;
}

void patches_discard(World *world, Table *root) {
    while (root->patch_count)
        array_push(&world->obsolete_patches,
                   (TablePatch){.address = {root->owner, root->property}, .number = --root->patch_count});
}

static void begin_patch_row(const World *world, Buffer *rows, const TablePatch *patch, int cell_count) {
    g_auto(Buffer) name = {};
    buffer_printf(&name, PATCH_PREFIX "%u:", patch->number);
    buffer_append(&name, world_get_name_string(world, patch->address.name));
    row_begin(rows, ROW_PROPERTY, cell_count);
    row_append_integer(rows, (int64_t)patch->address.object);
    row_append_bytes(rows, CELL_TEXT, buffer_get_slice(&name));
}

/* Appends the keys that lead from the root table to `table`. */
static void pack_key_path(Buffer *out, const Table *table) {
    if (!table->parent) return;
    pack_key_path(out, table->parent);
    value_pack(out, table_get_key_in_parent(table));
}

static void write_patch(World *world, Buffer *rows, const TablePatch *patch) {
    Object *object = world_get_object(world, patch->address.object);
    const Property *property = object ? object_get_own_property(object, patch->address.name) : nullptr;
    const Table *root = value_as_table(property_get_value(property));
    /* Skip the patch if its table has left the property, or if the property will be saved in full. */
    if (!root || property->is_dirty || table_get_root(patch->table) != root) return;
    Value value = table_get(patch->table, table_key_from_value(patch->key));
    /* A value that exceeds one patch's share of the table's size causes a full save. */
    if (value_get_size(value) * get_patch_limit(root) > root->size_bytes) {
        property_mark_dirty(world, object, patch->address.name);
        return;
    }
    g_auto(Buffer) packed = {};
    pack_unsigned(&packed, (uint64_t)table_get_depth(patch->table->parent));
    pack_key_path(&packed, patch->table);
    value_pack(&packed, patch->key);
    value_pack(&packed, value);
    pack_signed(&packed, patch->table->length);
    begin_patch_row(world, rows, patch, PROPERTY_ROW_CELL_COUNT);
    row_append_bytes(rows, CELL_BLOB, buffer_get_slice(&packed));
    row_append_integer(rows, property->quota_zone);
}

static void clear_patches(TablePatches *patches) {
    array_each (patch, patches) {
        if (patch->table) value_release(value_from_table(patch->table));
        value_release(patch->key);
    }
    array_free(patches);
}

void patches_write_pending(World *world, Buffer *rows) {
    array_each (patch, &world->pending_patches) write_patch(world, rows, patch);
    clear_patches(&world->pending_patches);
}

void patches_write_deletions(World *world, Buffer *rows) {
    array_each (patch, &world->obsolete_patches)
        begin_patch_row(world, rows, patch, row_get_key_cell_count(ROW_PROPERTY));
    clear_patches(&world->obsolete_patches);
}

void patches_clear(World *world) {
    clear_patches(&world->pending_patches);
    clear_patches(&world->obsolete_patches);
}

bool patches_is_patch_name(Slice name) { return slice_starts_with(name, SLICE(PATCH_PREFIX)); }

bool patches_restore_row(World *world, ObjectId object, Slice name, Slice packed, Zone quota_zone) {
    assert(patches_is_patch_name(name));
    name = slice_skip(name, strlen(PATCH_PREFIX));
    g_autofree char *digits = slice_duplicate(slice_pop_token(&name, ':'));
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, MAX_PATCH_COUNT - 1, &number, nullptr)) return false;
    array_push(&world->pending_patches, (TablePatch){.address = {object, name_table_intern(world->names, name)},
                                                     .number = (uint32_t)number,
                                                     .key = value_new_text(packed),
                                                     .quota_zone = quota_zone});
    return true;
}
