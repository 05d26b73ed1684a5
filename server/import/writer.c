#include "import/writer.h"

#include "core/text/english.h"
#include "core/world/object.h"
#include "import/text_conversion.h"

/* The following enumerations list only the values of each CircleMUD field that affect the conversion. */
typedef enum : uint32_t {
    ROOM_DARK = 1 << 0,
    ROOM_DEATH = 1 << 1,
    ROOM_NO_MOBILES = 1 << 2,
    ROOM_INDOORS = 1 << 3,
    ROOM_PEACEFUL = 1 << 4,
} RoomFlag;

typedef enum : uint32_t {
    MOBILE_SENTINEL = 1 << 1,
    MOBILE_AGGRESSIVE = 1 << 5,
    MOBILE_STAYS_IN_ZONE = 1 << 6,
    MOBILE_WIMPY = 1 << 7,
    MOBILE_ATTACKS_NEUTRAL = 1 << 10,
    MOBILE_NO_KILL = 1 << 18,
} MobileFlag;

typedef enum : int { POSITION_SLEEPING = 4, POSITION_STANDING = 8 } MobilePosition;
typedef enum : int { SEX_MALE = 1, SEX_FEMALE = 2 } MobileSex;
typedef enum : uint32_t { WEAR_TAKE = 1 << 0, WEAR_WIELD = 1 << 13 } WearFlag;
typedef enum : int { CONTAINER_CLOSABLE = 1 << 0, CONTAINER_CLOSED = 1 << 2, CONTAINER_LOCKED = 1 << 3 } ContainerFlag;
typedef enum : int { DOOR_HIDDEN = 3, DOOR_HIDDEN_AND_PICKPROOF = 4 } DoorType;

/* The Sips of a drink container whose capacity is unlimited. */
constexpr int UNLIMITED_DRINK_SIP_COUNT = 1000;

/* Both arrays are indexed by CircleRecordKind. */
static const char NAME_PREFIXES[CIRCLE_RECORD_KIND_COUNT] = {'r', 'o', 'm'};
static const char *const KIND_NAMES[CIRCLE_RECORD_KIND_COUNT] = {"Room", "Thing", "Mobile"};

/* The Wearable slot for each wear flag, from bit 1 on. */
static const char *const WEAR_SLOTS[] = {"finger", "neck", "body",   "head",      "legs",  "feet",
                                         "hands",  "arms", "shield", "shoulders", "waist", "wrist"};

typedef struct {
    const CircleWorld *circle;
    const CircleZone *zone; /* whose file is being written */
    Buffer *out;
    int indent; /* in spaces */
} LuaWriter;

static void write_indent(const LuaWriter *writer) { buffer_printf(writer->out, "%*s", writer->indent, ""); }

/* Writes one indented line, with a trailing comma. */
[[gnu::format(printf, 2, 3)]] static void write_element(const LuaWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_indent(writer);
    buffer_vprintf(writer->out, format, arguments);
    buffer_append_string(writer->out, ",\n");
    va_end(arguments);
}

static void open_definition(LuaWriter *writer, const char *kind) {
    write_indent(writer);
    buffer_printf(writer->out, "Def.%s {\n", kind);
    writer->indent += 2;
}

static void close_definition(LuaWriter *writer) {
    writer->indent -= 2;
    write_element(writer, "}");
}

static bool is_blank(const LuaWriter *writer, Slice text) {
    g_auto(Buffer) plain = {};
    circle_append_plain_text(writer->circle->colour_syntax, text, &plain);
    return !slice_trim(buffer_get_slice(&plain)).length;
}

static void write_text(const LuaWriter *writer, const char *element, Slice text, TextStyle style) {
    if (is_blank(writer, text)) return;
    write_indent(writer);
    buffer_printf(writer->out, "%s = ", element);
    circle_append_lua_string(writer->circle->colour_syntax, text, style, writer->indent + 2, writer->out);
    buffer_append_string(writer->out, ",\n");
}

/* Returns a Lua string literal that refers to `record`: its name, or its path if it is in another zone. The caller
 * frees the string. */
static char *format_reference(const LuaWriter *writer, const CircleRecord *record) {
    bool is_in_same_zone = record->zone == writer->zone;
    return g_strdup_printf("\"%s%s%c%d\"", is_in_same_zone ? "" : record->zone->directory_name,
                           is_in_same_zone ? "" : "/", NAME_PREFIXES[record->kind], record->number);
}

static void write_reference(const LuaWriter *writer, const char *element, const CircleRecord *record) {
    g_autofree char *name = record ? format_reference(writer, record) : nullptr;
    if (name) write_element(writer, "%s = %s", element, name);
}

/* Appends to `words` each keyword of `text` that it lacks, in lowercase. Characters that would need escaping are
 * treated as separators. */
static void add_keywords(const LuaWriter *writer, Slice text, GPtrArray *words) {
    g_auto(Buffer) plain = {};
    circle_append_plain_text(writer->circle->colour_syntax, text, &plain);
    g_autofree char *lowercase = g_utf8_strdown(buffer_get_string(&plain), -1);
    g_auto(GStrv) candidates = g_strsplit_set(lowercase, " \"\\{},", -1);
    for (char **word = candidates; *word; word++)
        if (**word && !g_ptr_array_find_with_equal_func(words, *word, g_str_equal, nullptr))
            g_ptr_array_add(words, g_strdup(*word));
}

static GPtrArray *parse_keywords(const LuaWriter *writer, Slice text) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    add_keywords(writer, text, words);
    return words;
}

static void write_aliases(const LuaWriter *writer, const GPtrArray *words, guint first_index) {
    g_auto(Buffer) list = {};
    for (guint i = first_index; i < words->len; i++)
        buffer_printf(&list, "%s\"%s\"", i > first_index ? ", " : "", (char *)words->pdata[i]);
    if (list.length) write_element(writer, "Aliases = { %s }", buffer_get_string(&list));
}

static void write_detail(LuaWriter *writer, const ExtraDescription *extra, uint32_t number) {
    g_autoptr(GPtrArray) words = parse_keywords(writer, extra->keywords);
    if (!words->len) return;
    open_definition(writer, "Detail");
    write_element(writer, "Name = \"x%u\"", number);
    write_element(writer, "Brief = \"the %s\"", (char *)words->pdata[0]);
    write_aliases(writer, words, 1);
    write_text(writer, "Description", extra->text, TEXT_STYLE_PARAGRAPHS);
    close_definition(writer);
}

static void write_details(LuaWriter *writer, const CircleRecord *record, const ExtraDescription *excluded) {
    array_each (extra, &record->extra_descriptions)
        if (extra != excluded) write_detail(writer, extra, (uint32_t)(extra - record->extra_descriptions.items) + 1);
}

static void write_door(const LuaWriter *writer, const CircleExit *room_exit, GPtrArray *words) {
    if (room_exit->return_exit) add_keywords(writer, room_exit->return_exit->keywords, words);
    add_keywords(writer, SLICE("door"), words);
    const char *first_keyword = words->pdata[0];
    if (words->len > 1)
        write_element(writer, "Brief = \"%s %s\"", english_get_indefinite_article(slice_from_string(first_keyword)),
                      first_keyword);
    write_aliases(writer, words, 1);
    if (!room_exit->is_closed) write_element(writer, "Closed = false");
    if (room_exit->is_locked) write_element(writer, "Locked = true");
    write_reference(writer, "Key", room_exit->key);
    if (room_exit->door_type == DOOR_HIDDEN || room_exit->door_type == DOOR_HIDDEN_AND_PICKPROOF)
        write_element(writer, "Hidden = true");
    if (room_exit->return_exit)
        write_text(writer, "BackDescription", room_exit->return_exit->description, TEXT_STYLE_PARAGRAPHS);
    else
        write_element(writer, "Props = { two_sided = false }");
}

/* Returns whether `room_exit` has no door, description or keywords, and so fits in the short form Exits = { ... }. */
static bool is_plain_exit(const LuaWriter *writer, const CircleExit *room_exit) {
    return !(room_exit->door_type && room_exit->destination) && is_blank(writer, room_exit->description) &&
           is_blank(writer, room_exit->keywords);
}

/* Writes a Def.Door or a Def.Exit. An exit with no destination becomes a Def.Detail, which can only be looked at. */
static void write_exit(LuaWriter *writer, const CircleExit *room_exit) {
    const char *direction = CIRCLE_DIRECTION_NAMES[room_exit->direction];
    g_autoptr(GPtrArray) words = parse_keywords(writer, room_exit->keywords);
    open_definition(writer, !room_exit->destination ? "Detail" : room_exit->door_type ? "Door" : "Exit");
    write_element(writer, room_exit->destination ? "Direction = \"%s\"" : "Brief = \"the view %s\"", direction);
    write_reference(writer, "To", room_exit->destination);
    write_text(writer, "Description", room_exit->description, TEXT_STYLE_PARAGRAPHS);
    if (room_exit->destination && room_exit->door_type)
        write_door(writer, room_exit, words);
    else
        write_aliases(writer, words, 0);
    close_definition(writer);
}

static void write_exits(LuaWriter *writer, const CircleRecord *room) {
    g_auto(Buffer) plain_exits = {};
    for (int direction = 0; direction < CIRCLE_DIRECTION_COUNT; direction++) {
        const CircleExit *room_exit = room->exits[direction];
        if (!room_exit || !room_exit->destination || !is_plain_exit(writer, room_exit)) continue;
        const char *name = CIRCLE_DIRECTION_NAMES[direction];
        g_autofree char *destination = format_reference(writer, room_exit->destination);
        buffer_printf(&plain_exits, "%s%s = %s", plain_exits.length ? ", " : "", strcmp(name, "in") ? name : "[\"in\"]",
                      destination);
    }
    if (plain_exits.length) write_element(writer, "Exits = { %s }", buffer_get_string(&plain_exits));
    for (int direction = 0; direction < CIRCLE_DIRECTION_COUNT; direction++) {
        const CircleExit *room_exit = room->exits[direction];
        if (room_exit && !room_exit->is_far_side && !is_plain_exit(writer, room_exit)) write_exit(writer, room_exit);
    }
}

static void write_contents(LuaWriter *writer, const CircleInstances *contents) {
    g_autoptr(GHashTable) copy_counts = g_hash_table_new(nullptr, nullptr);
    array_each (slot, contents) {
        const CircleInstance *instance = *slot;
        const CircleRecord *record = instance->record;
        int copy_number = GPOINTER_TO_INT(g_hash_table_lookup(copy_counts, record)) + 1;
        g_hash_table_insert(copy_counts, (gpointer)record, GINT_TO_POINTER(copy_number));
        g_autofree char *prototype = format_reference(writer, record);
        write_indent(writer);
        buffer_printf(writer->out, "Def.%s { Name = \"%c%d_%d\", Prototype = %s", KIND_NAMES[record->kind],
                      NAME_PREFIXES[record->kind], record->number, copy_number, prototype);
        if (instance->placement) buffer_printf(writer->out, ", Placement = \"%s\"", instance->placement);
        if (instance->is_lit) buffer_append_string(writer->out, ", Lit = true");
        buffer_append_string(writer->out, instance->contents.count ? ", -- " : " }, -- ");
        circle_append_plain_text(writer->circle->colour_syntax, record->name, writer->out);
        buffer_append_byte(writer->out, '\n');
        if (!instance->contents.count) continue;
        writer->indent += 2;
        write_contents(writer, &instance->contents);
        close_definition(writer);
    }
}

static void write_room(LuaWriter *writer, const CircleRecord *room) {
    write_text(writer, "Title", is_blank(writer, room->name) ? SLICE("Untitled") : room->name, TEXT_STYLE_LINE);
    write_text(writer, "Description", room->description, TEXT_STYLE_PARAGRAPHS);
    if (room == writer->circle->start_room) write_element(writer, "Start = true");
    if (room->flags & ROOM_DARK) write_element(writer, "Dark = true");
    if (room->type && !(room->flags & ROOM_INDOORS)) write_element(writer, "Outdoors = true");
    if (room->flags & (ROOM_NO_MOBILES | ROOM_DEATH)) write_element(writer, "NoMobiles = true");
    if (room->flags & ROOM_PEACEFUL) write_element(writer, "Peaceful = true");
    write_exits(writer, room);
    write_details(writer, room, nullptr);
    if (room->flags & ROOM_DEATH) write_element(writer, "Def.Hurt { Name = \"death_trap\", Damage = 1000000 }");
    write_contents(writer, &room->contents);
}

static void write_template(const LuaWriter *writer, const CircleRecord *record, Slice description) {
    g_autoptr(GPtrArray) words = parse_keywords(writer, record->keywords);
    write_element(writer, "Template = true");
    write_text(writer, "Brief", is_blank(writer, record->name) ? SLICE("something") : record->name, TEXT_STYLE_BRIEF);
    write_aliases(writer, words, 0);
    write_text(writer, "Pose", record->long_description, TEXT_STYLE_SENTENCE);
    write_text(writer, "Description", description, TEXT_STYLE_PARAGRAPHS);
}

/* Returns the extra description that CircleMUD shows for a look at `object` itself: the first that shares a keyword
 * with it. Returns nullptr if there is none. */
static const ExtraDescription *find_own_description(const LuaWriter *writer, const CircleRecord *object) {
    g_autoptr(GPtrArray) own_keywords = parse_keywords(writer, object->keywords);
    array_each (extra, &object->extra_descriptions) {
        g_autoptr(GPtrArray) words = parse_keywords(writer, extra->keywords);
        for (guint i = 0; i < words->len; i++)
            if (g_ptr_array_find_with_equal_func(own_keywords, words->pdata[i], g_str_equal, nullptr)) return extra;
    }
    return nullptr;
}

static void write_container(const LuaWriter *writer, const CircleRecord *object) {
    int container_flags = object->values[1];
    write_element(writer, "Container = true");
    if (object->values[0] > 0) write_element(writer, "Capacity = %d", object->values[0]);
    if (container_flags & CONTAINER_CLOSABLE)
        write_element(writer, "Closed = %s",
                      container_flags & (CONTAINER_CLOSED | CONTAINER_LOCKED) ? "true" : "false");
    if (container_flags & CONTAINER_CLOSABLE && container_flags & CONTAINER_LOCKED)
        write_element(writer, "Locked = true");
    write_reference(writer, "Key", object->key);
}

static void write_capabilities(const LuaWriter *writer, const CircleRecord *object) {
    int type = object->type, sip_count = object->values[0] < 0 ? UNLIMITED_DRINK_SIP_COUNT : object->values[1];
    if (!(object->flags & WEAR_TAKE) || type == CIRCLE_ITEM_FOUNTAIN) write_element(writer, "Fixed = true");
    if (object->flags & WEAR_WIELD) write_element(writer, "Wieldable = true");
    int slot_index = g_bit_nth_lsf(object->flags, 0) - 1;
    if (slot_index >= 0 && slot_index < (int)G_N_ELEMENTS(WEAR_SLOTS))
        write_element(writer, "Wearable = \"%s\"", WEAR_SLOTS[slot_index]);
    if (type == CIRCLE_ITEM_LIGHT) write_element(writer, "Lightable = true");
    if (type == CIRCLE_ITEM_FOOD) write_element(writer, "Edible = true");
    if (type == CIRCLE_ITEM_FURNITURE && !(object->flags & WEAR_TAKE)) write_element(writer, "Surface = true");
    if (type == CIRCLE_ITEM_CONTAINER) write_container(writer, object);
    if (type == CIRCLE_ITEM_FOUNTAIN || type == CIRCLE_ITEM_POTION || (type == CIRCLE_ITEM_DRINK && sip_count > 0))
        write_element(writer, "Drinkable = true");
    if (type == CIRCLE_ITEM_DRINK && sip_count > 0) write_element(writer, "Sips = %d", sip_count);
}

static void write_object(LuaWriter *writer, const CircleRecord *object) {
    const ExtraDescription *own_description = find_own_description(writer, object);
    write_template(writer, object, own_description ? own_description->text : object->description);
    write_capabilities(writer, object);
    write_element(writer, "Bulk = %d", MAX(object->weight, 0));
    if (object->type == CIRCLE_ITEM_WEAPON)
        write_element(writer, "Props = { cost = %d, damage = \"%dd%d\" }", object->cost, object->values[1],
                      object->values[2]);
    else
        write_element(writer, "Props = { cost = %d }",
                      object->type == CIRCLE_ITEM_MONEY ? object->values[0] : object->cost);
    write_details(writer, object, own_description);
}

/* Players count as neutral in alignment. They never sleep, so a wimpy mobile, which attacks only sleeping players,
 * is not aggressive. */
static void write_behaviour(const LuaWriter *writer, const CircleRecord *mobile) {
    uint32_t flags = mobile->flags;
    bool wanders = !(flags & MOBILE_SENTINEL) && mobile->position == POSITION_STANDING;
    if (wanders) write_element(writer, "Wanders = true");
    if (wanders && flags & MOBILE_STAYS_IN_ZONE) write_element(writer, "StaysInZone = true");
    if (flags & (MOBILE_AGGRESSIVE | MOBILE_ATTACKS_NEUTRAL) && !(flags & MOBILE_WIMPY) &&
        mobile->position > POSITION_SLEEPING)
        write_element(writer, "Aggressive = true");
    if (flags & MOBILE_NO_KILL) write_element(writer, "Peaceful = true");
    Dice dice = mobile->damage;
    if (dice.count > 0 && dice.sides > 0)
        write_element(writer, "Damage = \"%dd%d+%d\"", dice.count, dice.sides, MAX(dice.bonus, 0));
}

static void write_mobile(LuaWriter *writer, const CircleRecord *mobile) {
    write_template(writer, mobile, mobile->description);
    write_element(writer, "Pronouns = \"%s\"",
                  mobile->type == SEX_MALE     ? "he"
                  : mobile->type == SEX_FEMALE ? "she"
                                               : "it");
    if (mobile->health) write_element(writer, "MaxHealth = %d", mobile->health);
    write_behaviour(writer, mobile);
    write_element(writer, "Props = { level = %d, gold = %d }", mobile->level, mobile->cost);
}

void circle_write_records(const CircleWorld *circle, const CircleRecords *records, Buffer *out) {
    static void (*const WRITERS[CIRCLE_RECORD_KIND_COUNT])(LuaWriter *, const CircleRecord *) = {
        write_room, write_object, write_mobile};
    if (!records->count) return;
    buffer_append_string(out, "return {\n");
    array_each (slot, records) {
        const CircleRecord *record = *slot;
        LuaWriter writer = {.circle = circle, .zone = record->zone, .out = out, .indent = 2};
        open_definition(&writer, KIND_NAMES[record->kind]);
        write_element(&writer, "Name = \"%c%d\"", NAME_PREFIXES[record->kind], record->number);
        WRITERS[record->kind](&writer, record);
        close_definition(&writer);
    }
    buffer_append_string(out, "}\n");
}

static void write_comment(const LuaWriter *writer, const char *heading, Slice text) {
    if (is_blank(writer, text)) return;
    buffer_printf(writer->out, "-- %s", heading);
    circle_append_plain_text(writer->circle->colour_syntax, text, writer->out);
    buffer_append_byte(writer->out, '\n');
}

void circle_write_zone(const CircleWorld *circle, const CircleZone *zone, Buffer *out) {
    LuaWriter writer = {.circle = circle, .zone = zone, .out = out};
    write_comment(&writer, "", zone->name);
    write_comment(&writer, "Built by: ", zone->builders);
    write_comment(&writer, "Imported from ", slice_from_string(zone->location.file));
    /* Keep the files' comments, because they include credits and licences. */
    array_each (comment, &zone->comments) write_comment(&writer, "", slice_skip(*comment, 1));
    if (zone->reset_interval_minutes)
        buffer_printf(out, "return Def.Respawn { Every = \"%dm\", Taken = true, Doors = true }\n",
                      MIN(zone->reset_interval_minutes, 1000000));
    else
        buffer_append_string(out, "return {}\n");
}
