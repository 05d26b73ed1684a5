#include "builder/operations/history.h"

#include <inttypes.h>

#include "builder/operations/edit_target.h"
#include "core/text/diff.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table_fields.h"
#include "game/session/account.h"
#include "game/session/game_state.h"

/* A zone object stores each entry in the property "history:<index>". Its ENGINE_history is a table { first, next,
 * bytes }: the half-open range of the indexes in use, and the entries' total size. The root object's ENGINE_history
 * is the latest change number. */

/* An entry, and the property that stores it. */
typedef struct {
    Object *zone_object;
    Name name;
    const Table *entry; /* nullptr if the property is unset */
} StoredEntry;

typedef Array(StoredEntry) StoredEntries;

static StoredEntry get_stored_entry(World *world, Object *zone_object, int64_t index) {
    char property_name[32];
    g_snprintf(property_name, sizeof property_name, "history:%" PRId64, index);
    Name name = name_table_intern(world->names, slice_from_string(property_name));
    return (StoredEntry){.zone_object = zone_object, .name = name, .entry = object_get_own_table(zone_object, name)};
}

/* The position of a newest-first scan of one zone's history. */
typedef struct {
    StoredEntry current;
    int64_t number;      /* change number of `current`, or 0 when the scan has ended */
    int64_t index;       /* index of `current` */
    int64_t first_index; /* index of the zone's oldest entry */
} HistoryCursor;

/* Moves `cursor` to the next older entry of its zone. */
static void move_cursor_back(World *world, HistoryCursor *cursor) {
    bool has_more = cursor->index > cursor->first_index;
    if (has_more) cursor->current = get_stored_entry(world, cursor->current.zone_object, --cursor->index);
    cursor->number = has_more ? table_get_integer_field(cursor->current.entry, "number") : 0;
}

/* Returns the newest `max_count` entries that pass `filter`, by merging the histories of the builder's zones. The
 * caller frees the array. */
static StoredEntries find_entries(const BuilderRequest *request, HistoryFilter *filter, const void *filter_context,
                                  uint32_t max_count) {
    World *world = request->game->world;
    Array(HistoryCursor) cursors = {};
    array_each (usage, &world->zone_usage) {
        const Table *index_range =
            usage->zone_object ? object_get_own_table(usage->zone_object, ENGINE_history) : nullptr;
        if (!index_range || !account_can_edit_zone(request->account, usage->zone_object->zone)) continue;
        HistoryCursor cursor = {.current = {.zone_object = usage->zone_object},
                                .index = table_get_integer_field(index_range, "next"),
                                .first_index = table_get_integer_field(index_range, "first")};
        move_cursor_back(world, &cursor);
        array_push(&cursors, cursor);
    }
    StoredEntries found = {};
    while (cursors.count && found.count < max_count) {
        HistoryCursor *newest = cursors.items;
        array_each (cursor, &cursors)
            if (cursor->number > newest->number) newest = cursor;
        if (!newest->number) break;
        if (filter(newest->current.entry, filter_context)) array_push(&found, newest->current);
        move_cursor_back(world, newest);
    }
    array_free(&cursors);
    return found;
}

const Table *history_find_entry(const BuilderRequest *request, HistoryFilter *filter, const void *filter_context) {
    StoredEntries found = find_entries(request, filter, filter_context, 1);
    const Table *entry = found.count ? found.items[0].entry : nullptr;
    array_free(&found);
    return entry;
}

/* Binary-searches the history of each of the builder's zones. The result's `entry` is nullptr if none has change
 * `number`. */
static StoredEntry find_entry_by_number(const BuilderRequest *request, int64_t number) {
    World *world = request->game->world;
    array_each (usage, &world->zone_usage) {
        if (!usage->zone_object || !account_can_edit_zone(request->account, usage->zone_object->zone)) continue;
        const Table *index_range = object_get_own_table(usage->zone_object, ENGINE_history);
        for (int64_t low = table_get_integer_field(index_range, "first"),
                     high = table_get_integer_field(index_range, "next");
             low < high;) {
            int64_t middle = low + (high - low) / 2;
            StoredEntry stored = get_stored_entry(world, usage->zone_object, middle);
            if (table_get_integer_field(stored.entry, "number") == number) return stored;
            if (table_get_integer_field(stored.entry, "number") < number)
                low = middle + 1;
            else
                high = middle;
        }
    }
    return (StoredEntry){};
}

/* Sets the `undone` field of change `number`, if the history still has it, to `undone_by`: a change number, or NIL. */
static void mark_undone(const BuilderRequest *request, int64_t number, Value undone_by) {
    StoredEntry stored = find_entry_by_number(request, number);
    if (!stored.entry) return;
    world_set_property_entry(request->game->world, stored.zone_object, stored.name, value_new_text(SLICE("undone")),
                             undone_by, ZONE_NONE);
    /* If that change is itself an undo, the change that it reversed takes the opposite state. */
    if (table_get_integer_field(stored.entry, "undoes"))
        mark_undone(request, table_get_integer_field(stored.entry, "undoes"),
                    undone_by.type ? NIL : value_from_integer(number));
}

void history_add_entry(const BuilderRequest *request, Zone zone, Table *steps, int64_t undone_change_number,
                       Slice summary) {
    Game *game = request->game;
    World *world = game->world;
    Object *zone_object = world->zone_usage.items[zone].zone_object;
    if (!zone_object) return; /* an admin who is in no room cancelled a timer that has no zone */
    int64_t number = value_as_integer(object_get_property(game_get_root(game), ENGINE_history)) + 1;
    world_set_property(world, game_get_root(game), ENGINE_history, value_from_integer(number), ZONE_NONE);
    if (undone_change_number) mark_undone(request, undone_change_number, value_from_integer(number));

    Table *entry = table_new();
    table_set_field(entry, "number", value_from_integer(number));
    table_set_field(entry, "author", value_retain(object_get_property(request->account, NAME_name)));
    table_set_field(entry, "time", value_from_integer(game->now));
    table_set_text_field(entry, "summary", summary);
    table_set_field(entry, "newest", value_from_integer((int64_t)world->next_id - 1));
    table_set_field(entry, "undoes", undone_change_number ? value_from_integer(undone_change_number) : NIL);
    table_set_field(entry, "steps", value_retain(value_from_table(steps)));
    table_set_field(entry, "bytes", value_from_integer((int64_t)entry->size_bytes));

    const Table *index_range = object_get_own_table(zone_object, ENGINE_history);
    int64_t first_index = table_get_integer_field(index_range, "first");
    int64_t next_index = table_get_integer_field(index_range, "next");
    int64_t total_bytes = table_get_integer_field(index_range, "bytes") + table_get_integer_field(entry, "bytes");
    for (; first_index < next_index && total_bytes > game->settings.max_zone_history_bytes; first_index++) {
        StoredEntry oldest = get_stored_entry(world, zone_object, first_index);
        total_bytes -= table_get_integer_field(oldest.entry, "bytes");
        world_set_property(world, zone_object, oldest.name, NIL, ZONE_NONE);
    }
    world_set_property(world, zone_object, get_stored_entry(world, zone_object, next_index).name,
                       value_from_table(entry), ZONE_NONE);
    Table *new_range = table_new();
    table_set_field(new_range, "first", value_from_integer(first_index));
    table_set_field(new_range, "next", value_from_integer(next_index + 1));
    table_set_field(new_range, "bytes", value_from_integer(total_bytes));
    world_set_property(world, zone_object, ENGINE_history, value_from_table(new_range), ZONE_NONE);
}

/* Returns a new table with the values that `table` has for `fields`, which ends with nullptr. */
static Table *copy_fields(const Table *table, const char *const *fields) {
    Table *copy = table_new();
    for (; *fields; fields++) table_set_field(copy, *fields, value_retain(table_get_field(table, *fields)));
    return copy;
}

static Table *make_entry_header(const Table *entry) {
    return copy_fields(entry, (const char *const[]){"number", "author", "time", "summary", "undone", nullptr});
}

typedef struct {
    Value object;          /* NIL matches every entry */
    Value target;          /* the edit target of `object` */
    int64_t before_number; /* exclusive upper bound on the change number, or 0 */
} EntryQuery;

static bool matches_query(const Table *entry, const void *filter_context) {
    const EntryQuery *query = filter_context;
    if (query->before_number && table_get_integer_field(entry, "number") >= query->before_number) return false;
    tables_each (step, history_get_steps(entry)) {
        Value id = table_get_field(step, "id");
        if (value_equals(id, query->object) || value_equals(id, query->target)) return true;
    }
    return !query->object.type;
}

Value history_list_entries(BuilderRequest *request, Object *object, int64_t before_number, uint32_t max_count) {
    if (object && !request_check_editable(request, object)) return NIL;
    const Object *target = object ? edit_target_resolve(request->game->world, object) : nullptr;
    EntryQuery query = {
        .object = value_from_object(object), .target = value_from_object(target), .before_number = before_number};
    StoredEntries found = find_entries(request, matches_query, &query, max_count);
    Table *list = table_new();
    array_each (stored, &found) table_append_item(list, value_from_table(make_entry_header(stored->entry)));
    array_free(&found);
    return value_from_table(list);
}

typedef struct {
    Value target;
    Slice property;
} PropertyQuery;

static bool sets_property(const Table *entry, const void *filter_context) {
    const PropertyQuery *query = filter_context;
    tables_each (step, history_get_steps(entry)) {
        if (value_equals(table_get_field(step, "id"), query->target) &&
            slice_equals_string(query->property, table_get_string_field(step, "name")))
            return true;
    }
    return false;
}

const Table *history_find_last_edit(const BuilderRequest *request, const Object *target, Slice property) {
    return history_find_entry(request, sets_property,
                              &(PropertyQuery){.target = value_from_object(target), .property = property});
}

bool history_is_authored_by(const Table *entry, const Object *account) {
    return value_equals(table_get_field(entry, "author"), object_get_property(account, NAME_name));
}

bool history_is_complete(const World *world, Zone zone) {
    const Object *zone_object = world->zone_usage.items[zone].zone_object;
    return !zone_object || !table_get_integer_field(object_get_own_table(zone_object, ENGINE_history), "first");
}

const Table *history_get_entry(BuilderRequest *request, int64_t number) {
    const Table *entry = find_entry_by_number(request, number).entry;
    if (!entry) request_refuse(request, "The history of your zones has no change %" PRId64 ".", number);
    return entry;
}

Value history_describe_entry(BuilderRequest *request, int64_t number) {
    const Table *entry = history_get_entry(request, number);
    if (!entry) return NIL;
    Table *description = make_entry_header(entry), *steps = table_new();
    tables_each (step, history_get_steps(entry)) {
        Slice before = value_as_slice(table_get_field(step, "before"));
        Slice after = value_as_slice(table_get_field(step, "after"));
        Slice name = value_as_slice(table_get_field(step, "name"));
        if (slice_equals(before, after) || slice_equals_string(name, ENGINE_PREFIX "home") ||
            !account_can_edit_zone(request->account, (Zone)table_get_integer_field(step, "zone")))
            continue;
        Table *step_description = copy_fields(step, (const char *const[]){"object", nullptr});
        g_auto(Buffer) diff = {};
        diff_append(&diff, before, after);
        table_set_text_field(step_description, "name",
                             slice_equals_string(name, ENGINE_PREFIX "wires") ? SLICE("wires") : name);
        table_set_text_field(step_description, "before", before);
        table_set_text_field(step_description, "after", after);
        table_set_text_field(step_description, "diff", buffer_get_slice(&diff));
        table_append_item(steps, value_from_table(step_description));
    }
    table_set_field(description, "steps", value_from_table(steps));
    return value_from_table(description);
}
