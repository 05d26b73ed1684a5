#include "import/reader.h"

#include <string.h>

#include "base/text_encoding.h"
#include "import/scanner.h"
#include "import/text_conversion.h"

/* A line with at least this many fields is in tbaMUD's 128-bit format, in which a bit vector is four fields. */
constexpr int WIDE_ROOM_FIELD_COUNT = 6;
constexpr int WIDE_OBJECT_FIELD_COUNT = 9;

static void read_extra_description(Scanner *scanner, CircleRecord *record) {
    ExtraDescription extra = {.keywords = scanner_read_string(scanner)};
    extra.text = scanner_read_string(scanner);
    array_push(&record->extra_descriptions, extra);
}

static void read_exit(Scanner *scanner, CircleRecord *room, int direction) {
    CircleExit room_exit = {
        .location = scanner->location, .description = scanner_read_string(scanner), .direction = direction};
    room_exit.keywords = scanner_read_string(scanner);
    LineFields fields = scanner_read_fields(scanner, 3);
    room_exit.door_type = (int)field_parse_flags(fields.items[0]);
    room_exit.key_number = field_parse_number(fields.items[1]);
    room_exit.destination_number = field_parse_number(fields.items[2]);
    if (direction >= CIRCLE_DIRECTION_COUNT) {
        circle_add_warning(scanner->circle, IMPORT_WARNING_EXIT, room_exit.location, "there is no direction %d",
                           direction);
        return;
    }
    if (room->exits[direction])
        circle_add_warning(scanner->circle, IMPORT_WARNING_DUPLICATE, room->exits[direction]->location,
                           "a later exit %s replaces this one", CIRCLE_DIRECTION_NAMES[direction]);
    room->exits[direction] = circle_take_ownership(scanner->circle, g_memdup2(&room_exit, sizeof room_exit));
}

static void read_room(Scanner *scanner, CircleRecord *room) {
    room->name = scanner_read_string(scanner);
    room->description = scanner_read_string(scanner);
    LineFields fields = scanner_read_first_fields(scanner, 3);
    room->flags = field_parse_flags(fields.items[1]);
    room->type = field_parse_number(fields.items[fields.count >= WIDE_ROOM_FIELD_COUNT ? 5 : 2]);
}

static void read_names(Scanner *scanner, CircleRecord *record) {
    record->keywords = scanner_read_string(scanner);
    record->name = scanner_read_string(scanner);
    record->long_description = scanner_read_string(scanner);
    record->description = scanner_read_string(scanner);
}

static void read_object(Scanner *scanner, CircleRecord *object) {
    read_names(scanner, object);
    LineFields fields = scanner_read_first_fields(scanner, 3);
    object->type = field_parse_number(fields.items[0]);
    object->flags = field_parse_flags(fields.items[fields.count >= WIDE_OBJECT_FIELD_COUNT ? 5 : 2]);
    fields = scanner_read_fields(scanner, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(object->values); i++) object->values[i] = field_parse_number(fields.items[i]);
    fields = scanner_read_fields(scanner, 2);
    object->weight = field_parse_number(fields.items[0]);
    object->cost = field_parse_number(fields.items[1]);
}

/* Parses a field such as "6d6+330". */
static Dice parse_dice(Slice field) {
    int count = field_parse_number(slice_pop_token(&field, 'd'));
    int sides = field_parse_number(slice_pop_token(&field, '+'));
    return (Dice){.count = count, .sides = sides, .bonus = field_parse_number(field)};
}

static int get_average_roll(Dice dice) {
    double average = dice.count * (dice.sides + 1.0) / 2 + dice.bonus;
    return (int)CLAMP(average, 0, INT32_MAX);
}

static void read_mobile(Scanner *scanner, CircleRecord *mobile) {
    read_names(scanner, mobile);
    mobile->flags = field_parse_flags(scanner_read_first_fields(scanner, 3).items[0]);
    LineFields fields = scanner_read_fields(scanner, 4);
    mobile->level = field_parse_number(fields.items[0]);
    mobile->health = get_average_roll(parse_dice(fields.items[3]));
    if (fields.count > 4) mobile->damage = parse_dice(fields.items[4]);
    mobile->cost = field_parse_number(scanner_read_fields(scanner, 1).items[0]);
    fields = scanner_read_fields(scanner, 3);
    mobile->position = field_parse_number(fields.items[0]);
    mobile->type = field_parse_number(fields.items[2]);
}

/* Reads one of the optional sections that follow the fixed part of `record`. */
static void read_optional_section(Scanner *scanner, CircleRecord *record) {
    Slice line = scanner_read_line(scanner), argument = slice_trim(slice_skip(line, 1));
    const char *kind_name = CIRCLE_RECORD_KIND_NAMES[record->kind];
    if (slice_equals_string(line, record->kind == CIRCLE_MOBILE ? "E" : "S")) return;
    if (slice_equals_string(line, "E")) {
        read_extra_description(scanner, record);
    } else if (*line.data == 'D' && record->kind == CIRCLE_ROOM && argument.length && g_ascii_isdigit(*argument.data)) {
        read_exit(scanner, record, field_parse_number(argument));
    } else if (*line.data == 'T' && field_is_number(argument)) {
        circle_add_warning(scanner->circle, IMPORT_WARNING_TRIGGER, scanner->location, "trigger %d on %s %d",
                           field_parse_number(argument), kind_name, record->number);
    } else if (record->kind == CIRCLE_OBJECT ? slice_equals_string(line, "A")
                                             : record->kind == CIRCLE_MOBILE && memchr(line.data, ':', line.length)) {
        circle_add_warning(scanner->circle, IMPORT_WARNING_STATISTIC, scanner->location, "a statistic of %s %d",
                           kind_name, record->number);
        if (record->kind == CIRCLE_OBJECT) scanner_read_fields(scanner, 0);
    } else {
        scanner_report_unknown_line(scanner, line);
    }
}

static CircleZone *add_zone(CircleWorld *circle, CircleLocation location, int number) {
    CircleZone *zone = circle_take_ownership(circle, g_new0(CircleZone, 1));
    *zone = (CircleZone){.location = location, .number = number, .max_number = CIRCLE_NO_NUMBER};
    array_push(&circle->zones, zone);
    return zone;
}

/* Returns the zone with the lowest `max_number` that is at least `number`. If there is none, adds a zone for the
 * hundred numbers that include `number`. */
static CircleZone *find_or_add_zone(CircleWorld *circle, CircleLocation location, int number) {
    CircleZone *best = nullptr;
    array_each (zone, &circle->zones)
        if ((*zone)->max_number >= number && (!best || (*zone)->max_number < best->max_number)) best = *zone;
    if (best) return best;
    best = add_zone(circle, location, number / 100);
    best->max_number = number / 100 * 100 + 99;
    return best;
}

static void move_comments_to_zone(Scanner *scanner, CircleZone *zone) {
    array_each (comment, &scanner->comments) array_push(&zone->comments, *comment);
    scanner->comments.count = 0;
}

static void read_records(Scanner *scanner, CircleRecordKind kind) {
    static void (*const READERS[CIRCLE_RECORD_KIND_COUNT])(Scanner *, CircleRecord *) = {read_room, read_object,
                                                                                         read_mobile};
    CircleWorld *circle = scanner->circle;
    for (int number; scanner_begin_record(scanner, &number);) {
        CircleRecord record = {.location = scanner->location, .kind = kind, .number = number};
        READERS[kind](scanner, &record);
        while (!scanner->has_failed && !scanner_is_at_record_boundary(scanner)) read_optional_section(scanner, &record);
        const CircleRecord *existing = circle_find_record(circle, kind, number);
        if (scanner->has_failed)
            circle_add_warning(circle, IMPORT_WARNING_MALFORMED, record.location,
                               "%s %d is left out: line %d is not what belongs there", CIRCLE_RECORD_KIND_NAMES[kind],
                               number, scanner->location.line);
        else if (existing)
            circle_add_warning(circle, IMPORT_WARNING_DUPLICATE, record.location, "%s %d is already at %s:%d",
                               CIRCLE_RECORD_KIND_NAMES[kind], number, existing->location.file,
                               existing->location.line);
        if (scanner->has_failed || existing) {
            array_free(&record.extra_descriptions);
            continue;
        }
        record.zone = find_or_add_zone(circle, record.location, number);
        CircleRecord *stored_record = circle_take_ownership(circle, g_memdup2(&record, sizeof record));
        g_hash_table_insert(circle->records_by_number[kind], GINT_TO_POINTER(number), stored_record);
        array_push(&record.zone->records[kind], stored_record);
        move_comments_to_zone(scanner, record.zone);
    }
}

static void read_reset(Scanner *scanner, CircleZone *zone) {
    Slice line = scanner_read_line(scanner);
    LineFields fields = fields_split(line);
    char command = *(fields.items[0].length == 1 ? line.data : "?");
    if (command == 'S') return;
    if (strchr("MOGEPDR", command) && fields.count >= 4) {
        ResetCommand reset = {
            .location = scanner->location, .command = command, .if_flag = field_parse_number(fields.items[1])};
        for (size_t i = 0; i < G_N_ELEMENTS(reset.arguments); i++)
            reset.arguments[i] = field_parse_number(fields.items[i + 2]);
        array_push(&zone->resets, reset);
    } else if (strchr("TV", command)) {
        circle_add_warning(scanner->circle, IMPORT_WARNING_TRIGGER, scanner->location, "a reset that serves a trigger");
    } else {
        scanner_report_unknown_line(scanner, line);
    }
}

static void read_zones(Scanner *scanner) {
    for (int number; scanner_begin_record(scanner, &number);) {
        CircleZone *zone = add_zone(scanner->circle, scanner->location, number);
        zone->name = scanner_read_string(scanner);
        if (slice_ends_with(scanner_peek_line(scanner), SLICE("~"))) {
            zone->builders = zone->name;
            zone->name = scanner_read_string(scanner);
        }
        LineFields fields = scanner_read_first_fields(scanner, 3);
        if (scanner->has_failed)
            circle_add_warning(scanner->circle, IMPORT_WARNING_MALFORMED, zone->location,
                               "zone %d has no line of numbers after its name", number);
        /* Skip the first field, the zone's lowest number, unless the file is in an older format that lacks it. */
        bool has_min_number =
            fields.count > 3 && field_parse_number(fields.items[0]) <= field_parse_number(fields.items[1]);
        const Slice *numbers = fields.items + has_min_number;
        zone->max_number = field_parse_number(numbers[0]);
        zone->reset_interval_minutes = field_parse_number(numbers[2]) ? MAX(field_parse_number(numbers[1]), 1) : 0;
        while (!scanner->has_failed && !scanner_is_at_record_boundary(scanner)) read_reset(scanner, zone);
        move_comments_to_zone(scanner, zone);
    }
}

static void report_unconverted_records(Scanner *scanner, ImportWarningCategory category, const char *record_name) {
    while (scanner->unread_text.length) {
        Slice line = slice_pop_token(&scanner->unread_text, '\n');
        scanner->location.line++;
        if (slice_starts_with(line, SLICE("#")) && field_is_number(slice_skip(line, 1)))
            circle_add_warning(scanner->circle, category, scanner->location, "%s %d", record_name,
                               field_parse_number(slice_skip(line, 1)));
    }
}

static void read_rooms(Scanner *scanner) { read_records(scanner, CIRCLE_ROOM); }
static void read_objects(Scanner *scanner) { read_records(scanner, CIRCLE_OBJECT); }
static void read_mobiles(Scanner *scanner) { read_records(scanner, CIRCLE_MOBILE); }
static void report_triggers(Scanner *scanner) {
    report_unconverted_records(scanner, IMPORT_WARNING_TRIGGER, "trigger");
}
static void report_shops(Scanner *scanner) { report_unconverted_records(scanner, IMPORT_WARNING_SHOP, "shop"); }
static void report_quests(Scanner *scanner) { report_unconverted_records(scanner, IMPORT_WARNING_QUEST, "quest"); }

typedef struct {
    const char *name;
    void (*read)(Scanner *scanner);
} DataDirectory;

/* Zones come first, because each other record is assigned to a zone as it is read. */
static const DataDirectory DATA_DIRECTORIES[] = {{"zon", read_zones},   {"wld", read_rooms},      {"obj", read_objects},
                                                 {"mob", read_mobiles}, {"trg", report_triggers}, {"shp", report_shops},
                                                 {"qst", report_quests}};

bool circle_read_text(CircleWorld *circle, const char *file, Slice *text) {
    g_autofree char *path = g_build_filename(circle->directory, file, nullptr), *bytes = nullptr, *converted = nullptr;
    g_autoptr(GError) error = nullptr;
    gsize length = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, &length, &error)) {
        circle_add_warning(circle, IMPORT_WARNING_MALFORMED, (CircleLocation){file, 1}, "%s",
                           error ? error->message : "there is no such file");
        return false;
    }
    g_autoptr(SharedString) normalized = text_encoding_normalize((Slice){bytes, length});
    int invalid_line_number = text_encoding_find_invalid_line(normalized);
    if (invalid_line_number) {
        const char *encoding = circle->fallback_encoding;
        converted = g_convert(normalized->bytes, normalized->length, "UTF-8", encoding, nullptr, &length, &error);
        circle_add_warning(circle, IMPORT_WARNING_MALFORMED, (CircleLocation){file, invalid_line_number},
                           "this is not UTF-8, %s %s (--encoding)",
                           converted ? "so the file is read as" : "and the file is left out, since it is also not",
                           encoding);
        if (!converted) return false;
    }
    char *contents = converted ? g_steal_pointer(&converted) : slice_duplicate(shared_string_get_slice(normalized));
    *text = (Slice){circle_take_ownership(circle, contents), invalid_line_number ? length : normalized->length};
    return true;
}

static void read_file(CircleWorld *circle, const DataDirectory *directory, Slice name) {
    const char *file = circle_take_ownership(circle, g_strdup_printf("%s/%.*s", directory->name, SLICE_ARGS(name)));
    Scanner scanner = {.circle = circle, .location = {.file = file}};
    if (!circle_read_text(circle, file, &scanner.unread_text)) return;
    circle_detect_colours(&circle->colour_syntax, scanner.unread_text);
    directory->read(&scanner);
    array_free(&scanner.comments);
}

static int compare_file_names(gconstpointer a, gconstpointer b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Returns the entries of the subdirectory `name`, in numeric order. The caller frees the array. */
static GPtrArray *list_directory(const CircleWorld *circle, const char *name) {
    g_autofree char *path = g_build_filename(circle->directory, name, nullptr);
    g_autoptr(GDir) entries = g_dir_open(path, 0, nullptr);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) g_ptr_array_add(names, g_strdup(entry));
    g_ptr_array_sort(names, compare_file_names);
    return names;
}

/* Reads the files that the index of `directory` lists. If there is no index, reads every file whose extension is the
 * directory's name. */
static void read_directory(CircleWorld *circle, const DataDirectory *directory) {
    g_autoptr(GPtrArray) names = list_directory(circle, directory->name);
    Scanner index_scanner = {
        .circle = circle,
        .location = {.file = circle_take_ownership(circle, g_strconcat(directory->name, "/index", nullptr))}};
    bool has_index = g_ptr_array_find_with_equal_func(names, "index", g_str_equal, nullptr) &&
                     circle_read_text(circle, index_scanner.location.file, &index_scanner.unread_text);
    for (Slice name; (name = scanner_read_line(&index_scanner)).length;) {
        if (memchr(name.data, '/', name.length))
            circle_add_warning(circle, IMPORT_WARNING_MALFORMED, index_scanner.location,
                               "an index can list only files of its own directory");
        else
            read_file(circle, directory, name);
    }
    array_free(&index_scanner.comments);
    g_autofree char *suffix = g_strconcat(".", directory->name, nullptr);
    for (guint i = 0; !has_index && i < names->len; i++)
        if (g_str_has_suffix(names->pdata[i], suffix)) read_file(circle, directory, slice_from_string(names->pdata[i]));
}

static void report_if_unknown_directory(CircleWorld *circle, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(DATA_DIRECTORIES); i++)
        if (!strcmp(name, DATA_DIRECTORIES[i].name)) return;
    g_autofree char *path = g_build_filename(circle->directory, name, nullptr);
    if (*name != '.' && g_file_test(path, G_FILE_TEST_IS_DIR))
        circle_add_warning(circle, IMPORT_WARNING_UNKNOWN, (CircleLocation){name, 1}, "a directory of an unknown kind");
}

void circle_read_world(CircleWorld *circle) {
    for (size_t i = 0; i < G_N_ELEMENTS(DATA_DIRECTORIES); i++) read_directory(circle, &DATA_DIRECTORIES[i]);
    g_autoptr(GPtrArray) names = list_directory(circle, "");
    for (guint i = 0; i < names->len; i++) report_if_unknown_directory(circle, names->pdata[i]);
}
