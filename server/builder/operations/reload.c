#include "builder/operations/reload.h"

#include <assert.h>
#include <malloc.h>

#include "core/catalog/catalog.h"
#include "core/loader/load.h"
#include "core/script/vm.h"
#include "core/signal/hook_name.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "game/api/fields.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/object_lifecycle.h"
#include "game/runtime/object_move.h"
#include "game/session/recorder.h"

/* Replaces the game's stored copy of the world files with `files`, and queues the differences for storage. */
static void store_files_copy(Game *game, const SourceFiles *files) {
    source_files_write_changes(&game->files, files, &game->file_changes);
    SourceFiles copy = {};
    source_files_copy(&copy, files);
    source_files_clear(&game->files);
    game->files = copy;
}

/* Removes `object` and, unless it is a definition, everything inside it. */
static void remove_tree(Game *game, Object *object) {
    while (object_get_contents(object)->first && !(object->flags & OBJECT_DEFINITION))
        remove_tree(game, object_get_contents(object)->first);
    game_remove_object(game, object);
}

/* Returns freed memory to the operating system. Loading a whole world needs several times the memory that the loaded
 * world uses. */
static void release_load_memory(Game *game) {
    lua_gc(game->vm->lua, LUA_GCCOLLECT);
    array_free(&game->world->undo.entries);
    slab_allocator_trim(game->world->allocator);
    malloc_trim(0);
}

bool reload_read_files(Game *game, SourceFiles *files, Buffer *error) {
    size_t error_offset = error->length;
    bool succeeded = game->driver.read_files(game->driver.context, files, error);
    if (game->recorder) recorder_write_files(game, succeeded, files, slice_skip(buffer_get_slice(error), error_offset));
    return succeeded;
}

bool reload_world(Game *game, const SourceFiles *files, Buffer *report) {
    assert(!chain_is_running(game));
    World *world = game->world;
    Savepoint savepoint = undo_log_open_savepoint(&world->undo);
    g_auto(LoadResult) result = load_world(
        game->vm, game->catalog,
        &(LoadRequest){.files = files, .stored_files = &game->files, .is_reserved = fields_is_reserved_name});
    buffer_append(report, buffer_get_slice(&result.report));
    if (result.error_count) {
        undo_log_roll_back(&world->undo, savepoint);
    } else {
        undo_log_release_savepoint(&world->undo);
        store_files_copy(game, files);
        array_each (object, &result.removed_objects) remove_tree(game, *object);
        lifecycle_start_objects(game, &result.created_objects);
        array_each (definition, &result.definitions_with_changed_scripts)
            invoke_command_on_derived_objects(game, *definition, COMMAND_PREFIX "edited");
        array_each (definition, &result.definitions_with_changed_values)
            invoke_command_on_derived_objects(game, *definition, COMMAND_PREFIX "tuned");
        world_collect_garbage(world);
    }
    vm_end_chain(game->vm); /* releases the functions of the replaced scripts */
    if (result.is_full_load) release_load_memory(game);
    return !result.error_count;
}

BootStatus reload_at_boot(Game *game, const SourceFiles *files, Buffer *report) {
    game->catalog = catalog_new(game->world);
    g_auto(SourceFiles) starter_files = {};
    bool has_stored_copy = game->files.count;
    bool uses_starter_world =
        !files && (!has_stored_copy || object_is_property_true(game_get_root(game), NAME_starter_world));
    if (uses_starter_world) source_files_add_embedded(&starter_files, "", EMBEDDED_WORLD);
    if (!files) files = uses_starter_world ? &starter_files : &game->files;

    /* The stored copy is loaded first, so that a restart with edited files behaves like a reload. */
    g_auto(Buffer) differences = {};
    g_auto(Buffer) stored_copy_report = {};
    if (has_stored_copy) source_files_write_changes(&game->files, files, &differences);
    bool is_stored_copy_loaded = differences.length && reload_world(game, &game->files, &stored_copy_report);
    if (!reload_world(game, files, report)) return is_stored_copy_loaded ? BOOT_ON_STORED_COPY : BOOT_FAILED;
    world_set_property(game->world, game_get_root(game), NAME_starter_world,
                       uses_starter_world ? value_from_boolean(true) : NIL, ZONE_NONE);
    return BOOT_DONE;
}
