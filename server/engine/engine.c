/* The composition root: it creates the parts of a game, connects their callbacks, and frees them. */
#include "engine/engine.h"

#include <assert.h>

#include "builder/operations/reload.h"
#include "core/catalog/catalog.h"
#include "core/script/vm.h"
#include "core/space/position_description.h"
#include "core/world/dirty_tracking.h"
#include "core/world/property.h"
#include "core/world/serialization.h"
#include "core/world/world.h"
#include "engine/pending_commands.h"
#include "engine/resume.h"
#include "game/api/registration.h"
#include "game/command/command.h"
#include "game/command/prompt.h"
#include "game/gmcp/publisher.h"
#include "game/gmcp/subscription.h"
#include "game/runtime/chain.h"
#include "game/runtime/wire_dispatch.h"
#include "game/session/account.h"
#include "game/session/builder_state.h"
#include "game/session/key_state.h"
#include "game/session/output.h"
#include "game/session/recorder.h"
#include "game/session/trace.h"

constexpr size_t MAX_RETAINED_CHANGES_BYTES = 128 * 1024; /* a larger buffer is freed after its turn */

static const SpatialFormatter SPATIAL_FORMATTER = {.format_position = position_describe_object,
                                                   .format_room_positions = position_describe_room};

static void destroy_session(Game *game, Session *session) {
    prompt_close(session);
    command_discard_pending_actions(session);
    pending_commands_discard(session);
    trace_remove_session(game, session);
    builder_state_free(session);
    key_state_free(session);
    gmcp_free_subscriber(game, session);
    session_free(&game->sessions, session);
}

static void discard_log_message(void *, const char *) {}

Game *game_new(const Settings *settings, DriverCallbacks driver) {
    Game *game = g_new0(Game, 1);
    game->settings = *settings;
    game->driver = driver;
    if (!driver.log_script_message) game->driver.log_script_message = discard_log_message;
    game->handle_action_success = wire_dispatch_queue_action;
    game->chain = chain_state_new();
    game->output = output_state_new();
    game->tracer = tracer_new();
    session_registry_init(&game->sessions);
    game->world = world_new();
    game->world->spatial_formatter = &SPATIAL_FORMATTER;
    game->timers = timer_queue_new(game->world);
    game->vm = game->dispatcher.vm = vm_new(game->world, &game->settings, game);
    game->vm->find_accountable_player = chain_find_accountable_player;
    game->accounts = account_index_new();
    api_register_bindings(game->vm->lua);
    vm_seal(game->vm);
    return game;
}

void game_free(Game *game) {
    if (game->recorder) recorder_free(game->recorder);
    while (game->sessions.count) destroy_session(game, TAILQ_FIRST(&game->sessions.list));
    catalog_free(game->catalog);
    timer_queue_free(game->timers);
    world_free(game->world);
    vm_free(game->vm);
    source_files_clear(&game->files);
    g_hash_table_destroy(game->accounts);
    output_state_free(game->output);
    chain_state_free(game->chain);
    array_free(&game->stopping_objects);
    tracer_free(game->tracer);
    array_free(&game->dispatcher.queued_steps);
    buffer_free(&game->file_changes);
    buffer_free(&game->line_buffer);
    g_free(game->claim_code);
    g_free(game);
}

Vm *game_get_vm(Game *game) { return game->vm; }

bool game_restore_row(Game *game, const Row *row) {
    if (game->recorder) recorder_write_row(game, row);
    if (row->kind == ROW_TIMER) return timer_queue_restore_row(game->timers, row);
    if (row->kind != ROW_FILE) return world_restore_row(game->world, row);
    if (row->cell_count != 2 || row->cells[0].type != CELL_TEXT || row->cells[1].type != CELL_TEXT) return false;
    source_files_add(&game->files, row->cells[0].bytes, row->cells[1].bytes);
    return true;
}

bool game_finish_restore(Game *game) { return world_finish_restore(game->world); }

BootStatus game_boot(Game *game, const BootOptions *options, Buffer *report) {
    if (game->recorder) recorder_write_boot(game, options);
    game->now = options->now;
    if (!object_get_own_property(game_get_root(game), NAME_random))
        world_set_property(game->world, game_get_root(game), NAME_random, value_from_integer((int64_t)options->seed),
                           ZONE_NONE);
    account_index_fill(game, options->claim_code);
    BootStatus status = reload_at_boot(game, options->files, report);
    if (status != BOOT_FAILED && !options->is_resuming) resume_world(game);
    return status;
}

bool game_is_unclaimed(const Game *game) { return game->claim_code != nullptr; }

size_t game_get_held_output_bytes(const Game *game) { return output_get_held_bytes(game); }

void game_take_turn(Game *game, Turn *turn) {
    assert(!game->is_handling_event && !chain_is_running(game));
    assert(!turn->outputs.count);
    if (game->subscriber_count) gmcp_publish_changes(game);
    if (world_has_changes(game->world)) world_flush_changes(game->world, &turn->changes);
    if (timer_queue_has_changes(game->timers)) timer_queue_flush_changes(game->timers, &turn->changes);
    buffer_append(&turn->changes, buffer_get_slice(&game->file_changes));
    buffer_free(&game->file_changes);
    if (game->recorder) recorder_write_turn(game, buffer_get_slice(&turn->changes));
    output_move_to_turn(game, turn, destroy_session);
}

void game_recycle_turn(Game *game, Turn *turn) {
    output_recycle_buffers(game, turn);
    turn->changes.length = 0;
    if (turn->changes.capacity > MAX_RETAINED_CHANGES_BYTES) buffer_free(&turn->changes);
}

void turn_clear(Turn *turn) {
    array_each (output, &turn->outputs) buffer_free(&output->bytes);
    array_free(&turn->outputs);
    buffer_free(&turn->changes);
}

Milliseconds game_get_next_timer_due(Game *game) { return timer_queue_get_next_due(game->timers); }

void game_serialize_session(const Session *session, Buffer *out) { resume_serialize_session(session, out); }
