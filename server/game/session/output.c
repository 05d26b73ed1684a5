#include "game/session/output.h"

#include <assert.h>

#include "base/buffer_pool.h"
#include "core/catalog/tuning.h"
#include "core/script/budget.h"
#include "core/text/control_codes.h"
#include "core/text/terminal.h"
#include "game/session/account.h"
#include "game/session/preferences.h"

struct OutputState {
    Sessions pending_sessions; /* the sessions that have output in this turn */
    BufferPool buffer_pool;    /* a session has an output buffer only while it is pending */
    size_t held_bytes;         /* the total length of the pending sessions' output */
    Buffer render_buffer;      /* scratch: rendered markup */
    Buffer format_buffer;      /* scratch: a line that is formatted for a terminal */
};

OutputState *output_state_new() { return g_new0(OutputState, 1); }

void output_state_free(OutputState *state) {
    array_free(&state->pending_sessions);
    buffer_pool_clear(&state->buffer_pool);
    buffer_free(&state->render_buffer);
    buffer_free(&state->format_buffer);
    g_free(state);
}

const Sessions *output_get_pending_sessions(const Game *game) { return &game->output->pending_sessions; }

size_t output_get_held_bytes(const Game *game) { return game->output->held_bytes; }

void output_move_to_turn(Game *game, Turn *turn, void (*destroy_session)(Game *game, Session *session)) {
    assert(!game->world->undo.open_savepoint_count);
    array_each (entry, &game->output->pending_sessions) {
        Session *session = *entry;
        bool is_final = session->state == SESSION_CLOSED;
        array_push(&turn->outputs, (SessionOutput){.connection_handle = session->connection_handle,
                                                   .bytes = session->output,
                                                   .has_control_codes = session->has_control_codes,
                                                   .is_final = is_final});
        session->output = (Buffer){};
        session->is_output_pending = session->has_control_codes = false;
        if (is_final) destroy_session(game, session);
    }
    game->output->pending_sessions.count = 0;
    game->output->held_bytes = 0;
}

void output_recycle_buffers(Game *game, Turn *turn) {
    array_each (output, &turn->outputs) buffer_pool_release(&game->output->buffer_pool, &output->bytes);
    turn->outputs.count = 0;
}

void output_truncate(Game *game, Session *session, size_t length) {
    assert(length <= session->output.length);
    game->output->held_bytes -= session->output.length - length;
    session->output.length = length;
}

void output_mark_pending(Game *game, Session *session) {
    if (session->is_output_pending) return;
    session->is_output_pending = true;
    array_push(&game->output->pending_sessions, session);
    session->output = buffer_pool_acquire(&game->output->buffer_pool);
}

static void revert_output(const UndoEntry *undo) { output_truncate(undo->owner, undo->subject, (size_t)undo->number); }

static inline void append_output(Game *game, Session *session, Slice bytes) {
    if (G_UNLIKELY(!session->is_output_pending)) output_mark_pending(game, session);
    size_t limit = (size_t)game->settings.max_output_bytes;
    if (G_UNLIKELY(session->output.length > limit)) return;
    if (game->world->undo.open_savepoint_count)
        undo_log_record(&game->world->undo, (UndoEntry){.revert = revert_output,
                                                        .commit = nullptr,
                                                        .owner = game,
                                                        .subject = session,
                                                        .number = (int64_t)session->output.length});
    game->output->held_bytes -= session->output.length;
    buffer_append(&session->output, bytes);
    if (G_UNLIKELY(session->output.length > limit))
        buffer_append(&session->output, SLICE("(That is too much text at once, so any more is left out.)\r\n"));
    game->output->held_bytes += session->output.length;
}

/* Returns `text` formatted for `terminal`, with a line ending. The result is valid until the next call. */
static Slice format_line(Game *game, Slice text, Terminal terminal) {
    game->output->format_buffer.length = 0;
    terminal_format_text(&game->output->format_buffer, text, terminal);
    buffer_append(&game->output->format_buffer, SLICE("\r\n"));
    return buffer_get_slice(&game->output->format_buffer);
}

void output_write_line(Game *game, Session *session, Slice text) {
    append_output(game, session, format_line(game, text, session->terminal));
}

void output_write_raw(Game *game, Session *session, Slice bytes) {
    append_output(game, session, bytes);
    session->has_control_codes = true;
}

void output_printf(Game *game, Session *session, const char *format, ...) {
    g_auto(Buffer) text = {};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    output_write_line(game, session, buffer_get_slice(&text));
}

void output_write_control_code(Game *game, Session *session, int code) {
    append_output(game, session, (Slice){&(char){(char)code}, 1});
    session->has_control_codes = true;
}

void output_write_prompt(Game *game, Session *session, Slice text) {
    Slice line = format_line(game, text, session->terminal);
    append_output(game, session, (Slice){line.data, line.length - 2});
    output_write_control_code(game, session, CONTROL_CODE_PROMPT);
}

void output_tell_being(Game *game, Object *being, Slice text) {
    Session *session = session_find_by_character(being);
    if (session)
        output_write_line(game, session, text);
    else if (being->flags & OBJECT_PLAYER)
        account_append_to_inbox(game, account_find_by_character(game, being), text);
}

/* Returns `text` rendered for `viewer`, valid until the next call, and adds the steps taken to `*work_steps`. */
static Slice render_for_viewer(Game *game, const Object *viewer, Slice text, RenderContext *context,
                               size_t *work_steps) {
    context->viewer = viewer;
    game->output->render_buffer.length = 0;
    *work_steps += render_markup(&game->output->render_buffer, text, context);
    *work_steps += game->output->render_buffer.length / 4;
    return buffer_get_slice(&game->output->render_buffer);
}

static bool contains_id(const ObjectId *ids, size_t count, ObjectId id) {
    while (count && ids[count - 1] != id) count--;
    return count;
}

/* Sets Session.has_addressed_player of the speaker, if `recipient` is another player who has a role in the message. */
static void mark_if_addressed(const Object *recipient, const RenderContext *context) {
    Session *speaker_session = context->speaker == recipient ? nullptr : session_find_by_character(context->speaker);
    if (!speaker_session || !session_find_by_character(recipient)) return;
    ObjectId participant_ids[MAX_RENDER_PARTICIPANT_COUNT];
    size_t participant_count = render_get_participants(context, participant_ids);
    if (contains_id(participant_ids, participant_count, recipient->id)) speaker_session->has_addressed_player = true;
}

size_t output_render_to_being(Game *game, Object *being, Slice text, RenderContext context) {
    if (!(being->flags & OBJECT_PLAYER) ||
        preferences_is_ignoring(game, being, context.speaker == being ? nullptr : context.speaker))
        return 0;
    mark_if_addressed(being, &context);
    size_t work_steps = session_find_by_character(being) ? 0 : (size_t)game->settings.max_inbox_bytes / BYTES_PER_STEP;
    output_tell_being(game, being, render_for_viewer(game, being, text, &context, &work_steps));
    return work_steps;
}

void output_write_refusal(Game *game, Object *being, const char *key) {
    if (session_find_by_character(being))
        output_render_to_being(game, being, tuning_get_refusal(game->catalog, key),
                               (RenderContext){.world = game->world, .actor = being});
}

size_t output_render_to_players(Game *game, const Objects *players, Slice text, RenderContext context,
                                const Object *excluded_player) {
    size_t work_steps = 0;
    Slice shared_text = {}, line = {};
    Terminal terminal = {};
    ObjectId participant_ids[MAX_RENDER_PARTICIPANT_COUNT];
    size_t participant_count = SIZE_MAX;
    for (uint32_t i = 0, count = players->count; i < count; i++) {
        Object *player = players->items[i];
        Session *session = player == excluded_player ? nullptr : session_find_by_character(player);
        if (!session || (session->has_ignored_players && preferences_is_ignoring(game, player, context.speaker)))
            continue;
        if (participant_count == SIZE_MAX) participant_count = render_get_participants(&context, participant_ids);
        if (contains_id(participant_ids, participant_count, player->id)) {
            work_steps += output_render_to_being(game, player, text, context);
            shared_text.data = line.data = nullptr; /* that call has overwritten both scratch buffers */
            continue;
        }
        if (!shared_text.data) shared_text = render_for_viewer(game, nullptr, text, &context, &work_steps);
        /* A line that needs no wrapping is identical at every width, so it is formatted once. */
        Terminal player_terminal = session->terminal;
        if (player_terminal.width >= shared_text.length) player_terminal.width = 0;
        if (!line.data || !terminal_has_same_formatting(terminal, player_terminal)) {
            terminal = player_terminal;
            line = format_line(game, shared_text, terminal);
            work_steps += line.length / 4;
        }
        append_output(game, session, line);
        work_steps += COST_READ + line.length / BYTES_PER_STEP;
    }
    return work_steps;
}

size_t output_render_to_room(Game *game, const Object *room, Slice text, RenderContext context,
                             const Object *excluded_player) {
    return output_render_to_players(game, &object_get_contents(room)->players, text, context, excluded_player);
}
