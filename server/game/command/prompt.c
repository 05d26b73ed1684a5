#include "game/command/prompt.h"

#include <assert.h>

#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/input/state_machine.h"
#include "game/controller/machine_instance.h"
#include "game/session/output.h"

struct Prompt {
    const char *state; /* the name of the prompt's state */
    Table *data;       /* may be nullptr */
    PromptContext context;
    PromptHandler *handler;
};

static void free_prompt(Prompt *prompt) {
    if (prompt->data) table_free(prompt->data);
    shared_string_release(prompt->context.text);
    array_free(&prompt->context.candidate_ids);
    array_free(&prompt->context.chosen_ids);
    g_free(prompt);
}

void prompt_close(Session *session) { g_clear_pointer(&session->prompt, free_prompt); }

static const Table *get_prompt_state(const Game *game, const Prompt *prompt) {
    return state_machine_find_state(
        state_machine_from_object(catalog_find_by_path(game->catalog, REQUIRED_PROMPTS_PATH)),
        slice_from_string(prompt->state));
}

static const Table *get_choices(const Prompt *prompt) {
    return value_as_table(table_get_field(prompt->data, "choices"));
}

static void show_prompt(Game *game, Session *session) {
    const Prompt *prompt = session->prompt;
    g_auto(Buffer) text = {};
    machine_instance_render_prompt(
        &text, table_get_item_text(get_prompt_state(game, prompt), STATE_PROMPT), get_choices(prompt),
        (RenderContext){.world = game->world, .actor = session->character, .viewer = session->character}, prompt->data);
    (session_is_playing(session) ? output_write_line : output_write_prompt)(game, session, buffer_get_slice(&text));
}

void prompt_open(Game *game, Session *session, const char *state, Table *data, PromptContext context,
                 PromptHandler *handler) {
    prompt_close(session);
    session->prompt =
        g_memdup2(&(Prompt){.state = state, .data = data, .context = context, .handler = handler}, sizeof(Prompt));
    show_prompt(game, session);
}

static const Table *find_transition(const Game *game, const Prompt *prompt, const PromptReply *reply) {
    const Table *state = get_prompt_state(game, prompt), *transition;
    for (int index = 0; (transition = state_machine_get_transition(state, index)); index++)
        if (transition_matches_reply(transition, reply, get_choices(prompt))) break;
    return transition;
}

bool prompt_would_accept(const Game *game, const Session *session, Slice line) {
    g_auto(PromptReply) reply = prompt_reply_parse(line, get_choices(session->prompt));
    return reply.is_number || find_transition(game, session->prompt, &reply);
}

Slice prompt_peek_answer(const Game *game, const Session *session, Slice line) {
    g_auto(PromptReply) reply = prompt_reply_parse(line, get_choices(session->prompt));
    return table_get_item_text(find_transition(game, session->prompt, &reply), TRANSITION_ANSWER);
}

bool prompt_handle_input(Game *game, Session *session, Slice line, bool is_key) {
    assert(session->prompt);
    g_auto(PromptReply) reply = prompt_reply_parse(line, get_choices(session->prompt));
    const Table *transition = find_transition(game, session->prompt, &reply);
    if (!transition && !is_key && reply.is_number) {
        show_prompt(game, session);
        return true;
    }
    if (!transition && is_key) return false;
    Prompt *prompt = g_steal_pointer(&session->prompt);
    if (transition)
        prompt->handler(game, session, &prompt->context, table_get_item_text(transition, TRANSITION_ANSWER),
                        reply.choice_number);
    free_prompt(prompt);
    return transition != nullptr;
}
