#include "engine/pending_commands.h"

#include <assert.h>

#include "core/input/alias_expansion.h"
#include "core/script/budget.h"
#include "game/command/command.h"
#include "game/controller/input_source.h"
#include "game/session/output.h"

struct PendingCommands {
    Buffer commands;        /* each ends with a line feed */
    Slice unread_commands;  /* the rest of `commands` */
    Buffer speedwalk;       /* the text of the current speedwalk */
    Slice unread_runs;      /* the rest of `speedwalk`, after the current run */
    Slice direction;        /* of the current run */
    int64_t run_move_count; /* the moves that remain in the current run */
    int64_t move_count;     /* the moves that remain in the speedwalk */
    uint64_t start_serial;  /* Vm.last_serial before the current event ran any of the commands */
};

static PendingCommands *get_or_create(const Game *game, Session *session) {
    if (session->pending_commands) return session->pending_commands;
    session->pending_commands = g_new0(PendingCommands, 1);
    pending_commands_resume(game, session);
    return session->pending_commands;
}

void pending_commands_add_list(const Game *game, Session *session, Buffer *commands) {
    assert(!session->pending_commands && commands->length);
    PendingCommands *pending = get_or_create(game, session);
    pending->commands = *commands;
    pending->unread_commands = buffer_get_slice(&pending->commands);
    *commands = (Buffer){};
}

void pending_commands_add_speedwalk(const Game *game, Session *session, Slice line, int64_t step_count) {
    PendingCommands *pending = get_or_create(game, session);
    assert(!pending->move_count && step_count > 0);
    buffer_assign(&pending->speedwalk, line);
    pending->unread_runs = buffer_get_slice(&pending->speedwalk);
    pending->move_count = step_count;
}

bool pending_commands_is_speedwalking(const Session *session) { return session->pending_commands->move_count; }

void pending_commands_run_move(Game *game, Session *session) {
    PendingCommands *pending = session->pending_commands;
    assert(pending->move_count);
    if (!pending->run_move_count)
        pending->run_move_count = speedwalk_consume_run(&pending->unread_runs, &pending->direction);
    pending->run_move_count--;
    pending->move_count--;
    int64_t previous_arrival = session->character->arrival;
    if (input_source_get_controlled_being(game, session)) command_run_player_line(game, session, pending->direction);
    if (session->character->arrival == previous_arrival) pending_commands_cancel(session);
}

Slice pending_commands_pop(Session *session) {
    assert(session->pending_commands->unread_commands.length);
    return slice_pop_token(&session->pending_commands->unread_commands, '\n');
}

void pending_commands_cancel(Session *session) {
    PendingCommands *pending = session->pending_commands;
    if (!pending) return;
    pending->unread_commands.length = 0;
    pending->move_count = 0;
}

void pending_commands_resume(const Game *game, Session *session) {
    session->pending_commands->start_serial = game->vm->last_serial;
}

void pending_commands_finish_command(Game *game, Session *session) {
    const PendingCommands *pending = session->pending_commands;
    bool can_continue = (pending->unread_commands.length || pending->move_count) && !session->is_quitting &&
                        session_is_playing(session);
    /* If this event has run no script, the budget may be that of another session's chain. */
    bool is_exhausted = game->vm->last_serial != pending->start_serial && vm_is_chain_budget_exhausted(game->vm);
    if (can_continue && is_exhausted) output_write_refusal(game, session->character, "TooMuch");
    if (!can_continue || is_exhausted) pending_commands_discard(session);
}

void pending_commands_discard(Session *session) {
    PendingCommands *pending = g_steal_pointer(&session->pending_commands);
    if (!pending) return;
    buffer_free(&pending->commands);
    buffer_free(&pending->speedwalk);
    g_free(pending);
}
