#include "import/linker.h"

#include "import/text_conversion.h"

/* The Temple of Midgaard, where players start in CircleMUD. */
constexpr int DEFAULT_START_ROOM_NUMBER = 3001;

/* The key number -1, which means no key, as an unsigned 16-bit integer. */
constexpr int NO_KEY_UINT16 = 65535;

constexpr int MAX_CONTAINER_DEPTH = 8;

/* A zone's directory name takes no more of the zone's name once it has this length. */
constexpr size_t MAX_DIRECTORY_NAME_LENGTH = 40;

/* The values of the last argument of an E command that affect the conversion. */
typedef enum : int { SLOT_LIGHT = 0, SLOT_WIELD = 16, SLOT_HOLD = 17 } EquipmentSlot;

static const int OPPOSITE_DIRECTIONS[CIRCLE_DIRECTION_COUNT] = {2, 3, 0, 1, 5, 4, 8, 9, 6, 7, 11, 10};

/* Sets the directory of `zone` to a name such as "30_northern_midgaard". Adds a suffix if `used_names` already has
 * that name. */
static void assign_directory_name(CircleWorld *circle, CircleZone *zone, GHashTable *used_names) {
    g_auto(Buffer) plain = {};
    g_auto(Buffer) directory = {};
    circle_append_plain_text(circle->colour_syntax, zone->name, &plain);
    g_autofree char *ascii = g_str_to_ascii(buffer_get_string(&plain), "C");
    buffer_printf(&directory, "%d", zone->number);
    for (const char *cursor = ascii; *cursor && directory.length < MAX_DIRECTORY_NAME_LENGTH; cursor++) {
        if (!g_ascii_isalnum(*cursor)) continue;
        if (cursor == ascii || !(g_ascii_isalnum(cursor[-1]) || cursor[-1] == '\''))
            buffer_append_byte(&directory, '_');
        buffer_append_byte(&directory, g_ascii_tolower(*cursor));
    }
    if (g_hash_table_contains(used_names, buffer_get_string(&directory)))
        buffer_printf(&directory, "__%u", g_hash_table_size(used_names));
    zone->directory_name = circle_take_ownership(circle, g_strdup(buffer_get_string(&directory)));
    g_hash_table_add(used_names, zone->directory_name);
}

static const CircleRecord *find_key(CircleWorld *circle, CircleLocation location, int number) {
    if (number <= 0 || number == NO_KEY_UINT16) return nullptr;
    const CircleRecord *key = circle_find_record(circle, CIRCLE_OBJECT, number);
    if (!key) circle_add_warning(circle, IMPORT_WARNING_KEY, location, "its key, object %d, does not exist", number);
    return key;
}

static Slice join_text(CircleWorld *circle, Slice first, const char *separator, Slice second) {
    first = slice_trim(first);
    return slice_from_string(circle_take_ownership(
        circle, g_strdup_printf("%.*s%s%.*s", SLICE_ARGS(first), first.length ? separator : "", SLICE_ARGS(second))));
}

/* Merges into the door `room_exit` an extra description of `room` with the same first keyword. Otherwise every look
 * at the door would be ambiguous. */
static void merge_extra_description(CircleWorld *circle, CircleRecord *room, CircleExit *room_exit) {
    Slice keywords = room_exit->keywords;
    Slice name = slice_pop_word(&keywords);
    array_each (extra, &room->extra_descriptions) {
        keywords = extra->keywords;
        if (!name.length || !slice_equals_ignore_case(name, slice_pop_word(&keywords))) continue;
        room_exit->keywords = join_text(circle, room_exit->keywords, " ", keywords);
        room_exit->description = join_text(circle, room_exit->description, "\n ", slice_trim(extra->text));
        uint32_t index = (uint32_t)(extra - room->extra_descriptions.items);
        array_remove(&room->extra_descriptions, index);
        return;
    }
}

static void link_exit(CircleWorld *circle, CircleRecord *room, CircleExit *room_exit) {
    room_exit->destination = circle_find_record(circle, CIRCLE_ROOM, room_exit->destination_number);
    circle->exit_count += room_exit->destination != nullptr;
    if (room_exit->destination && room_exit->door_type) {
        merge_extra_description(circle, room, room_exit);
        room_exit->key = find_key(circle, room_exit->location, room_exit->key_number);
    }
    if (!room_exit->destination && room_exit->destination_number > 0)
        circle_add_warning(circle, IMPORT_WARNING_EXIT, room_exit->location,
                           "the exit %s of room %d leads to room %d, which does not exist",
                           CIRCLE_DIRECTION_NAMES[room_exit->direction], room->number, room_exit->destination_number);
}

/* Counts the door `room_exit`, and links it to the opposite door of its destination if that door leads back to
 * `room`. */
static void pair_door(CircleWorld *circle, CircleRecord *room, CircleExit *room_exit) {
    if (!room_exit->destination || !room_exit->door_type || room_exit->return_exit) return;
    circle->door_count++;
    CircleExit *return_exit = room_exit->destination->exits[OPPOSITE_DIRECTIONS[room_exit->direction]];
    if (!return_exit || !return_exit->door_type || return_exit->destination != room) return;
    room_exit->return_exit = return_exit;
    return_exit->return_exit = room_exit;
    return_exit->is_far_side = true;
    if (room_exit->key && return_exit->key && room_exit->key != return_exit->key)
        circle_add_warning(circle, IMPORT_WARNING_KEY, return_exit->location,
                           "a door has one lock, so this side takes key %d too", room_exit->key->number);
    if (!room_exit->key) room_exit->key = return_exit->key;
}

static void for_each_exit(CircleWorld *circle, void (*visit)(CircleWorld *, CircleRecord *, CircleExit *)) {
    array_each (zone, &circle->zones)
        array_each (room, &(*zone)->records[CIRCLE_ROOM])
            for (int direction = 0; direction < CIRCLE_DIRECTION_COUNT; direction++)
                if ((*room)->exits[direction]) visit(circle, *room, (*room)->exits[direction]);
}

/* Returns the record whose number is an argument of `reset`, or nullptr after adding a warning. */
static CircleRecord *resolve_argument(CircleWorld *circle, const ResetCommand *reset, CircleRecordKind kind,
                                      int argument_index) {
    CircleRecord *record = circle_find_record(circle, kind, reset->arguments[argument_index]);
    if (!record)
        circle_add_warning(circle, IMPORT_WARNING_RESET, reset->location, "there is no %s %d",
                           CIRCLE_RECORD_KIND_NAMES[kind], reset->arguments[argument_index]);
    return record;
}

/* Appends to `contents` a new copy of the object or mobile of `reset`. Returns nullptr if the record does not exist,
 * `contents` is nullptr, or the world already has as many copies as `reset` allows. */
static CircleInstance *create_instance(CircleWorld *circle, const ResetCommand *reset, CircleInstances *contents) {
    CircleRecord *record = resolve_argument(circle, reset, reset->command == 'M' ? CIRCLE_MOBILE : CIRCLE_OBJECT, 0);
    if (!record || !contents || (reset->arguments[1] > 0 && record->instance_count >= reset->arguments[1]))
        return nullptr;
    record->instance_count++;
    CircleInstance *instance = record->latest_instance = circle_take_ownership(circle, g_new0(CircleInstance, 1));
    instance->record = record;
    array_push(contents, instance);
    array_push(&circle->instances, instance);
    return instance;
}

static bool execute_door_command(CircleWorld *circle, const ResetCommand *reset) {
    const CircleRecord *room = resolve_argument(circle, reset, CIRCLE_ROOM, 0);
    int direction = reset->arguments[1], state = reset->arguments[2];
    CircleExit *room_exit =
        room && direction >= 0 && direction < CIRCLE_DIRECTION_COUNT ? room->exits[direction] : nullptr;
    if (room && !(room_exit && room_exit->door_type && room_exit->destination) && state)
        circle_add_warning(circle, IMPORT_WARNING_RESET, reset->location, "room %d has no door in direction %d",
                           room->number, direction);
    if (!room_exit) return false;
    if (room_exit->is_far_side) room_exit = room_exit->return_exit;
    room_exit->is_closed |= state >= 1;
    room_exit->is_locked |= state >= 2;
    return true;
}

static bool execute_put_command(CircleWorld *circle, const ResetCommand *reset) {
    const CircleRecord *container = resolve_argument(circle, reset, CIRCLE_OBJECT, 2);
    CircleInstance *container_instance = container ? container->latest_instance : nullptr;
    if (container && (!container_instance || container_instance->depth >= MAX_CONTAINER_DEPTH)) {
        circle_add_warning(circle, IMPORT_WARNING_RESET, reset->location, "object %d is %s", container->number,
                           container_instance ? "inside too many others" : "not loaded before it is filled");
        return false;
    }
    CircleInstance *instance =
        create_instance(circle, reset, container_instance ? &container_instance->contents : nullptr);
    if (instance && container_instance) instance->depth = container_instance->depth + 1;
    return instance;
}

static bool execute_equip_command(CircleWorld *circle, const ResetCommand *reset, CircleInstance *mobile) {
    CircleInstance *instance = create_instance(circle, reset, mobile ? &mobile->contents : nullptr);
    int slot = reset->arguments[2];
    if (!instance || reset->command == 'G' || slot == SLOT_HOLD) return instance;
    instance->is_lit = slot == SLOT_LIGHT;
    instance->placement = slot == SLOT_WIELD ? "wielded" : instance->is_lit ? nullptr : "worn";
    return true;
}

/* Returns whether the command succeeded. `*mobile` is the mobile of the last M command, which G and E commands
 * equip. */
static bool execute_reset(CircleWorld *circle, const ResetCommand *reset, CircleInstance **mobile) {
    /* In CircleMUD, an R command only removes an object so that a later command can replace it. */
    if (reset->command == 'R') return true;
    if (reset->command == 'D') return execute_door_command(circle, reset);
    if (reset->command == 'P') return execute_put_command(circle, reset);
    if (reset->command == 'G' || reset->command == 'E') return execute_equip_command(circle, reset, *mobile);
    CircleRecord *room = resolve_argument(circle, reset, CIRCLE_ROOM, 2);
    CircleInstance *instance = create_instance(circle, reset, room ? &room->contents : nullptr);
    if (reset->command == 'M') *mobile = instance;
    return instance;
}

static void execute_resets(CircleWorld *circle, const CircleZone *zone) {
    CircleInstance *mobile = nullptr;
    bool succeeded = false;
    array_each (reset, &zone->resets) {
        if (reset->command == 'M') mobile = nullptr;
        if (succeeded || !reset->if_flag) succeeded = execute_reset(circle, reset, &mobile);
    }
}

void circle_link_world(CircleWorld *circle) {
    g_autoptr(GHashTable) directory_names = g_hash_table_new(g_str_hash, g_str_equal);
    circle->start_room = circle_find_record(circle, CIRCLE_ROOM, DEFAULT_START_ROOM_NUMBER);
    array_each (zone, &circle->zones) {
        assign_directory_name(circle, *zone, directory_names);
        if (!circle->start_room && (*zone)->records[CIRCLE_ROOM].count)
            circle->start_room = (*zone)->records[CIRCLE_ROOM].items[0];
        array_each (object, &(*zone)->records[CIRCLE_OBJECT])
            if ((*object)->type == CIRCLE_ITEM_CONTAINER)
                (*object)->key = find_key(circle, (*object)->location, (*object)->values[2]);
    }
    for_each_exit(circle, link_exit);
    for_each_exit(circle, pair_door);
    array_each (zone, &circle->zones) execute_resets(circle, *zone);
}
