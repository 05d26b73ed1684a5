#include "engine/line_dispatch.h"

#include <inttypes.h>

#include "builder/commands/dispatch.h"
#include "builder/commands/editor.h"
#include "core/input/alias_expansion.h"
#include "core/input/input_registry.h"
#include "core/signal/verb.h"
#include "core/text/sanitize.h"
#include "core/text/words.h"
#include "engine/line_route.h"
#include "engine/pending_commands.h"
#include "game/command/command.h"
#include "game/command/prompt.h"
#include "game/controller/input_frames.h"
#include "game/controller/input_source.h"
#include "game/controller/transition_selection.h"
#include "game/login/authentication.h"
#include "game/login/logout.h"
#include "game/session/credential_filter.h"
#include "game/session/key_mode.h"
#include "game/session/key_state.h"
#include "game/session/output.h"

bool line_dispatch_try_charge_commands(Game *game, Session *session, int64_t command_count) {
    if (!game->settings.is_rate_limited || command_count <= 0) return true;
    RateLimiter *limiter = &key_state_get_or_create(session)->rate_limiter;
    int64_t now_us = 1000 * game->now;
    if (!rate_limiter_check(limiter, now_us, COMMAND_BURST_TOLERANCE_US)) {
        rate_limiter_charge(limiter, now_us, command_count * G_USEC_PER_SEC / game->settings.max_commands_per_second);
        return true;
    }
    if (!limiter->has_warned || command_count > 1)
        output_printf(game, session, "(That is over %" PRId64 " commands a second, so some are ignored.)",
                      game->settings.max_commands_per_second);
    limiter->has_warned = true;
    return false;
}

bool line_dispatch_is_private_line(const Game *game, Slice line, bool includes_secret_verbs) {
    if (slice_starts_with(line, SLICE("@")) || credential_filter_is_credential_line(game, line)) return true;
    g_auto(Buffer) word = {};
    words_append_folded(&word, slice_pop_word(&line));
    const VerbWord *verb_word = verb_table_find_word(&game->catalog->verbs, buffer_get_slice(&word));
    for (uint32_t i = 0; verb_word && i < verb_word->phrases.count; i++) {
        const Verb *verb = verb_word->phrases.items[i].verb;
        if (!verb->nearby_definition && (verb->is_personal || (includes_secret_verbs && verb->is_secret))) return true;
    }
    return false;
}

/* Returns whether the normalised `steps` are all inputs, and the states of `being` listen for at least one of them. */
static bool is_expected_input_sequence(Game *game, Object *being, Slice steps) {
    int step_count = 0;
    bool has_listener = false;
    for (Slice step; (step = slice_pop_word(&steps)).length;) {
        if (++step_count > MAX_INPUT_SEQUENCE_STEP_COUNT ||
            !input_registry_is_playable_combination(&game->catalog->inputs, step))
            return false;
        while (step.length && !has_listener)
            has_listener = states_is_listening(game, being, slice_pop_token(&step, '+'));
    }
    return has_listener;
}

/* Taps the inputs that `line` names, such as "north+strike guard". Returns false if `line` is not an input sequence
 * that the controlled being's states use. */
static bool try_typed_inputs(Game *game, Session *session, Slice line) {
    Object *being = input_source_get_controlled_being(game, session);
    if (!being || !states_has_candidate_machines(being)) return false;
    g_auto(Buffer) normalized = {};
    input_normalize_sequence(&normalized, line);
    Slice steps = buffer_get_slice(&normalized);
    if (!is_expected_input_sequence(game, being, steps)) return false;
    for (Slice step;
         (step = slice_pop_word(&steps)).length && (being = input_source_get_controlled_being(game, session));)
        input_frames_run_tap(game, session, being, step, !steps.length);
    return true;
}

/* Returns whether a state machine of the character consumed `line`. Runs the command line that the transition
 * substitutes, if any. */
static bool try_state_reply(Game *game, Session *session, Slice line, bool is_key) {
    Slice replacement_line;
    if (!states_match_line(game, session->character, line, is_key, &replacement_line)) return false;
    if (replacement_line.length) command_run_player_line(game, session, replacement_line);
    return true;
}

/* Returns whether the character's states used `line`, or it was refused because something else controls the
 * character. */
static bool offer_to_states(Game *game, Session *session, Slice line) {
    bool is_private = line_dispatch_is_private_line(game, line, true);
    if (is_private && line_dispatch_is_private_line(game, line, false)) return false;
    if (!is_private && try_state_reply(game, session, line, false)) return true;
    if (!line.length || try_typed_inputs(game, session, line)) return true;
    if (input_source_get_controlled_being(game, session)) {
        states_exit_transient(game, session->character);
        return false;
    }
    output_write_refusal(game, session->character, "NotInControl");
    return true;
}

/* Runs the first of the `step_count` moves of `line`, and leaves the rest pending. */
static void start_speedwalk(Game *game, Session *session, Slice line, int64_t step_count) {
    bool is_too_long = step_count > game->settings.max_commands_per_line;
    if (is_too_long)
        output_printf(game, session, "A speedwalk can have at most %" PRId64 " steps.",
                      game->settings.max_commands_per_line);
    if (is_too_long || !line_dispatch_try_charge_commands(game, session, step_count - 1)) {
        pending_commands_cancel(session);
        return;
    }
    pending_commands_add_speedwalk(game, session, line, step_count);
    pending_commands_run_move(game, session);
}

static void expand_and_run(Game *game, Session *session, Slice line, bool is_command_list);

/* Passes the trimmed `line` to the handler of `route`, or to the next applicable route if that handler declines it. */
static void dispatch_route(Game *game, Session *session, Slice line, LineRoute route) {
    bool is_declined = false;
    switch (route) {
    case ROUTE_LOGIN:
        if (!session->prompt || !prompt_handle_input(game, session, line, false)) auth_handle_line(game, session, line);
        break;
    case ROUTE_DUPLICATE_LOGIN: output_write_line(game, session, SLICE("You are already logged in.")); break;
    case ROUTE_EDITOR:
        /* The editor receives the untrimmed line, to keep its indentation. */
        editor_handle_line(game, session, buffer_get_slice(&game->line_buffer));
        break;
    case ROUTE_REPEAT:
        line = line_dispatch_get_repeated_line(session, line);
        is_declined = true;
        break;
    case ROUTE_ALIAS: expand_and_run(game, session, line, false); break;
    case ROUTE_PROMPT: is_declined = !prompt_handle_input(game, session, line, false); break;
    case ROUTE_STATES: is_declined = !offer_to_states(game, session, line); break;
    case ROUTE_EMPTY: break;
    case ROUTE_SPEEDWALK: start_speedwalk(game, session, line, speedwalk_count_steps(line)); break;
    case ROUTE_BUILDER: builder_dispatch_line(game, session, line); break;
    case ROUTE_PARSER: command_run_player_line(game, session, line); break;
    }
    if (is_declined) dispatch_route(game, session, line, classify_input_line(session, line, route + 1));
}

static void run_next_listed_command(Game *game, Session *session) {
    Slice command = pending_commands_pop(session);
    dispatch_route(game, session, command, classify_input_line(session, command, ROUTE_PROMPT));
}

/* Expands the aliases in `line`, runs the first resulting command, and leaves the rest pending. If `is_command_list`,
 * semicolons separate the commands of `line`. */
static void expand_and_run(Game *game, Session *session, Slice line, bool is_command_list) {
    g_auto(AliasExpansion) expansion = {.aliases = key_state_get_aliases(session),
                                        .remaining_command_count = game->settings.max_commands_per_line,
                                        .remaining_bytes = game->settings.max_line_bytes};
    if (!alias_expand_line(&expansion, line, is_command_list)) {
        output_printf(game, session, "%s Nothing was done.", buffer_get_string(&expansion.error));
        return;
    }
    int64_t command_count = game->settings.max_commands_per_line - expansion.remaining_command_count;
    /* The first command has already been charged, as the line or key itself. */
    if (!line_dispatch_try_charge_commands(game, session, command_count - 1)) return;
    if (!expansion.commands.length) return;
    pending_commands_add_list(game, session, &expansion.commands);
    run_next_listed_command(game, session);
}

/* Frees the pending commands of `session` if the command that has just finished is the last that may run. */
static void finish_slice(Game *game, Session *session) {
    if (session->pending_commands && !session->pending_actions) pending_commands_finish_command(game, session);
}

/* Runs one slice of the pending work of `session`: one action of a command, one move, or one command of a list. */
static void run_slice(Game *game, Session *session) {
    if (session->pending_commands) pending_commands_resume(game, session);
    if (session->pending_actions)
        command_run_pending_action(game, session);
    else if (pending_commands_is_speedwalking(session))
        pending_commands_run_move(game, session);
    else
        run_next_listed_command(game, session);
    finish_slice(game, session);
}

bool line_dispatch_finish_first_slice(Game *game, Session *session) {
    if (G_LIKELY(!session_has_pending_work(session))) return true;
    finish_slice(game, session);
    return !session_has_pending_work(session);
}

static void finish_line(Game *game, Session *session) {
    if (session->key_state) key_mode_finish_line(game, session);
    if (session->is_quitting) logout_close_session(game, session);
}

void line_dispatch_continue(Game *game, Session *session) {
    if (!session_has_pending_work(session)) return;
    run_slice(game, session);
    if (!session_has_pending_work(session)) finish_line(game, session);
}

void line_dispatch_run_commands(Game *game, Session *session, Slice commands) {
    expand_and_run(game, session, commands, true);
}

Slice line_dispatch_get_repeated_line(const Session *session, Slice repeat_line) {
    Slice last_line = buffer_get_slice(&session->last_line);
    return last_line.length ? last_line : repeat_line;
}

bool line_dispatch_answer_with_key(Game *game, Session *session, Slice key) {
    return (session->prompt && prompt_handle_input(game, session, key, true)) ||
           try_state_reply(game, session, key, true);
}

void line_dispatch_handle_line(Game *game, Session *session, Slice line) {
    game->line_buffer.length = 0;
    if (!sanitize_input(&game->line_buffer, line)) {
        output_write_line(game, session,
                          SLICE("(Part of that line was not UTF-8, and became \uFFFD. Set your client to UTF-8.)"));
        /* A recording may hold a redacted line, which gets no such notice in a replay. */
        session->unrecorded_output_length = (uint32_t)session->output.length;
    }
    Slice trimmed = slice_trim(buffer_get_slice(&game->line_buffer));
    LineRoute route = classify_input_line(session, trimmed, ROUTE_LOGIN);
    bool is_repeatable =
        route > ROUTE_REPEAT && trimmed.length && !(session->prompt && prompt_would_accept(game, session, trimmed));
    if (is_repeatable) buffer_assign(&session->last_line, trimmed);
    dispatch_route(game, session, trimmed, route);
    if (line_dispatch_finish_first_slice(game, session)) finish_line(game, session);
}
