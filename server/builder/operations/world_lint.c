#include "builder/operations/world_lint.h"

#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/catalog/wire_check.h"
#include "core/loader/source_index.h"
#include "core/script/globals.h"
#include "core/script/vm.h"
#include "core/signal/hook_name.h"
#include "core/wire/wire.h"
#include "core/world/exits.h"
#include "core/world/inheritance.h"
#include "core/world/table_fields.h"
#include "game/session/account.h"

/* Findings beyond these limits are counted, but not printed. */
static constexpr int MAX_ERROR_COUNT = 200;
static constexpr int MAX_ADVICE_COUNT = 20;

/* Spelling suggestions are slow to find, so a wire error gets one only while the error count is below this limit. */
static constexpr int MAX_SUGGESTION_COUNT = 20;

/* The search for the targets of one wire may stop at this count. */
static constexpr uint32_t MAX_WIRE_TARGET_COUNT = 1000;

typedef struct {
    Game *game;
    World *world;
    const Object *account; /* nullptr to check every zone */
    ZoneMask zones;        /* the zones to scan */
    Buffer *out;           /* receives the errors */
    Buffer advice;         /* appended to `out` after the errors */
    int error_count;
    int advice_count;

    /* These sets need a scan of the whole world, so they are nullptr until ensure_references builds them. */
    GHashTable *wire_targets;  /* objects that a wire targets */
    GHashTable *raised_names;  /* names that scripts pass to raise */
    GHashTable *spawned_names; /* names that scripts pass to spawn */
} LintContext;

static bool is_zone_included(const Object *account, Zone zone) {
    return zone && (!account || account_can_edit_zone(account, zone));
}

/* Returns whether `file` is a Lua file that `account` may check. A file outside every zone is only for admins. */
static bool is_file_included(const Game *game, const Object *account, const SourceFile *file) {
    Slice path = shared_string_get_slice(file->path);
    Zone zone = catalog_find_zone(game->world, slice_pop_token(&path, '/'));
    return source_file_is_lua_path(shared_string_get_slice(file->path)) &&
           (zone ? is_zone_included(account, zone) : !account || account_get_role(account) == ACCOUNT_ROLE_ADMIN);
}

int lint_report_load_warnings(const Game *game, const Object *account, Buffer *out) {
    size_t start_offset = out->length;
    array_each (file, &game->files)
        if (is_file_included(game, account, file))
            buffer_append(out, source_index_get_warnings(game->catalog, file->path->bytes));
    return slice_count_lines(slice_skip(buffer_get_slice(out), start_offset));
}

int lint_check_globals(Game *game, const SourceFiles *files, const Object *account, Buffer *out) {
    size_t start_offset = out->length;
    array_each (file, files)
        if (is_file_included(game, account, file))
            globals_check_file(game->vm, file->path->bytes, shared_string_get_slice(file->text), out);
    return slice_count_lines(slice_skip(buffer_get_slice(out), start_offset));
}

/* Counts an error, or advice if `is_error` is false, and prints it after the source location and path of `object`. */
[[gnu::format(printf, 4, 5)]] static void report_finding(LintContext *lint, Object *object, bool is_error,
                                                         const char *format, ...) {
    if (!is_zone_included(lint->account, object->zone)) return;
    bool is_over_limit = is_error ? ++lint->error_count > MAX_ERROR_COUNT : ++lint->advice_count > MAX_ADVICE_COUNT;
    if (is_over_limit) return;
    Buffer *out = is_error ? lint->out : &lint->advice;
    const Object *definition = object->flags & OBJECT_DEFINITION ? object : object->prototype;
    if (source_index_append_location(lint->game->catalog, definition, out)) buffer_append_string(out, ": ");
    buffer_printf(out, "%s%s ", is_error ? "" : "advice: ", object_get_text(object, NAME_path).data);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
    buffer_append_byte(out, '\n');
}

/* Returns whether `object` is an existing instance, other than a player's character or the far side of a door. */
static bool is_world_object(const Object *object) {
    return object->prototype &&
           !(object->flags & (OBJECT_DESTROYED | OBJECT_DEFINITION | OBJECT_FAR_SIDE | OBJECT_PLAYER));
}

static bool is_active_definition(const Object *object) {
    return object->flags & OBJECT_DEFINITION && object_exists(object) && object->zone && !definition_is_removed(object);
}

/* Adds the targets of the wires of `object` to wire_targets, and appends the source of its builder-written scripts
 * to `builder_sources`. */
static void collect_object_references(LintContext *lint, const Object *object, Buffer *builder_sources) {
    for (uint32_t i = 0; object->flags & OBJECT_HAS_SCRIPTS && i < object->property_count; i++) {
        const Script *script = value_as_script(property_get_value(&object->properties[i]));
        if (script && !script->is_from_file) buffer_printf(builder_sources, "%s\n", script->source->bytes);
    }
    tables_each (stored_wire, object_get_own_table(object, ENGINE_wires)) {
        g_auto(ObjectIds) targets =
            catalog_find_targets(lint->game->catalog, object->zone, wire_from_table(stored_wire).target,
                                 (TargetSearchOptions){.max_count = MAX_WIRE_TARGET_COUNT});
        array_each (id, &targets) g_hash_table_add(lint->wire_targets, world_get_object(lint->world, *id));
    }
}

/* Builds the three reference sets of `lint` on the first call, and returns `lint`. */
static const LintContext *ensure_references(LintContext *lint) {
    if (lint->wire_targets) return lint;
    lint->wire_targets = g_hash_table_new(nullptr, nullptr);
    g_auto(Buffer) builder_sources = {};
    for (Object *object = nullptr; (object = world_get_next_object(lint->world, object));)
        if (is_active_definition(object) || is_world_object(object))
            collect_object_references(lint, object, &builder_sources);
    lint->raised_names =
        source_index_collect_arguments(&lint->game->files, buffer_get_slice(&builder_sources), ":raise");
    lint->spawned_names =
        source_index_collect_arguments(&lint->game->files, buffer_get_slice(&builder_sources), "spawn");
    return lint;
}

static void check_script(LintContext *lint, Object *object, Name name, const Script *script) {
    Game *game = lint->game;
    Slice hook = world_get_name_string(lint->world, name);
    g_auto(Buffer) canonical_name = {};
    g_auto(Buffer) message = {};
    if (hook_name_check(lint->world, &game->catalog->verbs, hook, &canonical_name, &message) != HOOK_VALID &&
        !source_index_is_hook_raised(ensure_references(lint)->raised_names, hook))
        report_finding(lint, object, true, "has a script with an invalid name: %s", buffer_get_string(&message));
    if (script->is_alias && !vm_resolve_script(game->vm, object, &name))
        report_finding(lint, object, true, "has %s pointing to %s, which it lacks.", hook.data, script->source->bytes);
}

/* Checks the scripts of `object` that do not come from a file. The loader has checked the others. */
static void check_scripts(LintContext *lint, Object *object) {
    bool is_definition = object->flags & OBJECT_DEFINITION;
    for (uint32_t i = 0; object->flags & OBJECT_HAS_SCRIPTS && i < object->property_count; i++) {
        const Property *property = &object->properties[i];
        if (property->type == VALUE_SCRIPT &&
            (!is_definition || overrides_get_value(lint->world, object, property->name).type))
            check_script(lint, object, property->name, property->as.script);
    }
}

/* Checks the own wires of `object`. If there is no account, the files have just been loaded and the loader has
 * reported the wires of definitions, so those are skipped. */
static void check_wires(LintContext *lint, Object *object) {
    bool is_definition = object->flags & OBJECT_DEFINITION;
    if (is_definition && !lint->account) return;
    tables_each (stored_wire, object_get_own_table(object, ENGINE_wires)) {
        Wire wire = wire_from_table(stored_wire);
        g_auto(Buffer) message = {};
        g_auto(Buffer) description = {};
        const Object *placed = is_definition ? definition_get_placed_instance(lint->world, object) : nullptr;
        const Object *source = placed ? placed : object;
        bool should_suggest = lint->error_count < MAX_SUGGESTION_COUNT;
        if (!wire.max_fire_count ||
            wire_check(lint->game->catalog, source, &wire, should_suggest, &message) == WIRE_CHECK_OK)
            continue;
        wire_format(&wire, &description);
        report_finding(lint, object, true, "has the wire %s: %s", buffer_get_string(&description),
                       buffer_get_string(&message));
    }
}

/* Returns whether any object inherits from `definition`, directly or through other definitions. */
static bool has_instances(const World *world, const Object *definition) {
    const Object *derived;
    for (uint32_t cursor = 0; (derived = world_get_next_derived_object(world, definition, &cursor));)
        if (!(derived->flags & OBJECT_DEFINITION) || has_instances(world, derived)) return true;
    return false;
}

static void check_lock(LintContext *lint, Object *object) {
    const NameTable *names = lint->world->names;
    Value key_value = object_get_property(object, name_table_find(names, SLICE("key")));
    const Object *key = world_resolve_object(lint->world, key_value);
    if (key_value.type == VALUE_OBJECT && (!object_exists(key) || definition_is_removed(key)))
        report_finding(lint, object, true, "has a key that has been destroyed.");
    else if (key && key->flags & OBJECT_DEFINITION && !has_instances(lint->world, key) &&
             !g_hash_table_contains(ensure_references(lint)->spawned_names, object_get_text(key, NAME_name).data))
        report_finding(lint, object, false, "has the key %s, of which there is none unless a script spawns one.",
                       object_get_text(key, NAME_path).data);
    else if (!key_value.type && object_is_property_true(object, name_table_find(names, SLICE("locked"))) &&
             !g_hash_table_contains(ensure_references(lint)->wire_targets, object))
        report_finding(lint, object, false, "is locked, with no key and no wire to it.");
}

static void check_object(LintContext *lint, Object *object) {
    if (object->flags & OBJECT_EXIT && object->location && !exit_get_destination(lint->world, object))
        report_finding(lint, object, true, "leads nowhere.");
    check_lock(lint, object);
}

/* Returns the room that `item` gives access to, or nullptr: `item` itself if it is a room, such as a vehicle; the
 * room of its `next` waypoint, as on a train's route; or the room of its `to`, as for an exit or a teleporter. */
static Object *get_linked_room(World *world, Object *item) {
    if (item->flags & OBJECT_ROOM) return item;
    Object *next_waypoint = world_get_referenced_object(world, item, name_table_find(world->names, SLICE("next")));
    if (next_waypoint && next_waypoint->flags & OBJECT_DEFINITION)
        return object_get_room(definition_get_placed_instance(world, next_waypoint));
    return object_get_room(world_get_referenced_object(world, item, NAME_to));
}

/* Reports the top-level rooms that a breadth-first search from the start room does not reach. */
static void check_reachability(LintContext *lint) {
    g_autoptr(GHashTable) reached_rooms = g_hash_table_new(nullptr, nullptr);
    Objects rooms = {};
    array_push(&rooms, world_get_object(lint->world, lint->game->catalog->start_room));
    g_hash_table_add(reached_rooms, rooms.items[0]);
    for (uint32_t index = 0; index < rooms.count; index++) {
        for (Object *item = rooms.items[index]; item; item = object_get_next_within(item, rooms.items[index])) {
            Object *room = get_linked_room(lint->world, item);
            if (room && g_hash_table_add(reached_rooms, room)) array_push(&rooms, room);
        }
    }
    array_free(&rooms);
    for (Object *room = nullptr; (room = world_get_next_object_in_zones(lint->world, lint->zones, room));)
        if (is_world_object(room) && room->flags & OBJECT_ROOM && !room->location &&
            !g_hash_table_contains(reached_rooms, room))
            report_finding(lint, room, false, "cannot be reached from the start, unless a script leads there.");
}

int lint_check_world(Game *game, const Object *account, Buffer *out) {
    LintContext lint = {.game = game,
                        .world = game->world,
                        .account = account,
                        .zones = account ? account_get_zone_mask(account) : ALL_ZONES_MASK,
                        .out = out};
    lint.error_count = lint_check_globals(game, &game->files, account, out);
    for (Object *object = nullptr; (object = world_get_next_object_in_zones(game->world, lint.zones, object));) {
        if (!is_zone_included(account, object->zone)) continue;
        if (is_active_definition(object) || is_world_object(object)) {
            check_scripts(&lint, object);
            check_wires(&lint, object);
        }
        if (is_world_object(object)) check_object(&lint, object);
    }
    check_reachability(&lint);
    if (lint.error_count > MAX_ERROR_COUNT) buffer_append_string(out, "...and more. Fix these first.\n");
    buffer_append(out, buffer_get_slice(&lint.advice));
    if (lint.advice_count > MAX_ADVICE_COUNT)
        buffer_printf(out, "...and %d more pieces of advice.\n", lint.advice_count - MAX_ADVICE_COUNT);
    buffer_free(&lint.advice);
    g_clear_pointer(&lint.wire_targets, g_hash_table_destroy);
    g_clear_pointer(&lint.raised_names, g_hash_table_destroy);
    g_clear_pointer(&lint.spawned_names, g_hash_table_destroy);
    return lint.error_count;
}
