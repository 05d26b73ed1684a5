#include "game/command/command.h"

#include <assert.h>

#include "core/catalog/required_definitions.h"
#include "core/parser/command_parser.h"
#include "core/script/abort.h"
#include "core/script/budget.h"
#include "core/script/vm_state.h"
#include "core/signal/verb.h"
#include "core/text/object_names.h"
#include "core/text/sanitize.h"
#include "core/world/table.h"
#include "game/command/pager.h"
#include "game/command/prompt.h"
#include "game/runtime/action.h"
#include "game/runtime/chain.h"
#include "game/session/credential_filter.h"
#include "game/session/directed_rate.h"
#include "game/session/output.h"
#include "game/session/preferences.h"
#include "game/session/restriction.h"
#include "game/session/trace.h"

/* The budget of a command that names several objects, in multiples of chain.steps and chain.milliseconds. */
constexpr int CHAIN_STEP_BUDGETS_PER_COMMAND = 4;
constexpr int CHAIN_CPU_BUDGETS_PER_COMMAND = 2;

/* A command that names several objects, between two of its actions. Other events may occur there, so it refers to
 * objects only by id, and holds a reference to its verb, which a reload may replace. */
struct PendingActions {
    ParsedCommand command;
    Parser parser;           /* only `portions` is set */
    uint32_t next_index;     /* in `command.multiple_objects` */
    int64_t remaining_steps; /* of the command's budget */
    int64_t remaining_ms;    /* of the command's budget */
    int64_t parse_arrival;   /* World.last_arrival when the command was parsed */
    int64_t yield_arrival;   /* World.last_arrival after the command's latest action */
    bool has_foreign_moves;  /* another event has moved some object between two of the command's actions */
};

static void run_line(Game *game, Session *session, Slice line, const ObjectIds *chosen_ids);

static void on_object_chosen(Game *game, Session *session, PromptContext *context, Slice, int64_t choice) {
    array_push(&context->chosen_ids, context->candidate_ids.items[choice - 1]);
    run_line(game, session, shared_string_get_slice(context->text), &context->chosen_ids);
}

/* Asks which of the parser's candidates `line` means. The answer runs `line` again, with one more id in
 * `chosen_ids`. */
static void prompt_for_object(Game *game, Session *session, Slice line, const Parser *parser,
                              const ObjectIds *chosen_ids) {
    PromptContext context = {.text = shared_string_new(line)};
    Table *names = table_new(), *data = table_new();
    array_each (id, chosen_ids) array_push(&context.chosen_ids, *id);
    array_each (choice, &parser->choices) {
        array_push(&context.candidate_ids, (*choice)->id);
        g_auto(Buffer) name = {};
        object_names_append_list(&name, &(Objects){.items = choice, .count = 1});
        table_append_item(names, value_new_text(buffer_get_slice(&name)));
    }
    table_set_by_text(data, SLICE("choices"), value_from_table(names));
    prompt_open(game, session, REQUIRED_PROMPT_WHICH, data, context, on_object_chosen);
}

static bool run_for_object(Game *game, Object *actor, ParsedCommand *command, const Parser *parser,
                           ObjectId object_id) {
    if (!object_exists(world_get_object(game->world, object_id))) return true;
    parsed_command_select_object(command, parser, command->multiple_role, object_id);
    return action_run(game, command->verb, actor, &command->args, vm_get_child_context(game->vm));
}

/* Updates what "it", "him", "her" and "them" refer to, from the objects in `args`. */
static void update_pronouns(const Game *game, Session *session, const ParsedCommand *command, const Args *args) {
    for (uint32_t i = command->verb->roles.count; i--;) {
        const Role *role = &command->verb->roles.items[i];
        const Object *object = role->kind == ROLE_OBJECT ? args_get_object(args, game->world, role->name) : nullptr;
        if (!object || object == session->character || object->flags & OBJECT_ROOM) continue;
        if (object->location && object->location != session->character && object->location->flags & OBJECT_BEING)
            session->pronoun_person_id = object->location->id;
        if (object->flags & OBJECT_BEING) session->pronoun_person_id = object->id;
        if (!(object->flags & OBJECT_PLAYER)) session->pronoun_object_id = object->id;
        if (!role->accepts_many && !(object->flags & OBJECT_BEING)) continue;
        if (!session->pronoun_group_ids) session->pronoun_group_ids = g_new0(ObjectIds, 1);
        session->pronoun_group_ids->count = 0;
        if (!command->multiple_role) array_push(session->pronoun_group_ids, object->id);
        array_each (id, &command->multiple_objects) array_push(session->pronoun_group_ids, *id);
    }
}

/* An object that the verb's Infer has put in its first role counts as named. The typed action is the chain's first. */
static void update_pronouns_after_infer(const Game *game, Session *session, const ParsedCommand *command) {
    const Action *action = chain_get_first_action(game);
    if (!command->verb->roles.count || !action) return;
    const Args *args = &action->args;
    Name first_role = command->verb->roles.items[0].name;
    if (!value_equals(args_get(args, first_role), args_get(&command->args, first_role)))
        update_pronouns(game, session, command, args);
}

void command_discard_pending_actions(Session *session) {
    PendingActions *pending = g_steal_pointer(&session->pending_actions);
    if (!pending) return;
    parsed_command_clear(&pending->command);
    verb_release(pending->command.verb);
    parser_clear(&pending->parser);
    g_free(pending);
}

/* Returns whether `object`, which may be nullptr, or anything that holds it has moved since the command was parsed. */
static bool has_moved_since_parse(const PendingActions *pending, const Object *object) {
    for (; object; object = object->location)
        if (object->arrival > pending->parse_arrival) return true;
    return false;
}

/* Returns the key of the refusal that ends the command before its next action, or nullptr if it can continue. */
static const char *find_refusal_key(Game *game, const Session *session, const PendingActions *pending) {
    if (pending->remaining_steps <= 0 ||
        abort_decide_timeout(game->vm, pending->remaining_ms <= game->settings.max_chain_cpu_ms / 2))
        return "TooMuch";
    if (!pending->has_foreign_moves) return nullptr;
    if (session->character->arrival > pending->parse_arrival) return "Moved";
    const ParsedCommand *command = &pending->command;
    array_each (role, &command->verb->roles) {
        if (role->name == command->multiple_role || role->is_far) continue;
        const Object *object = args_get_object(&command->args, game->world, role->name);
        if (object && object->arrival > pending->parse_arrival) return "Gone";
    }
    return nullptr;
}

/* Runs the action for the next object as a chain of its own, unless that object has moved or been destroyed. */
static void run_next_action(Game *game, Session *session, PendingActions *pending) {
    ObjectId object_id = pending->command.multiple_objects.items[pending->next_index++];
    if (pending->has_foreign_moves && has_moved_since_parse(pending, world_get_object(game->world, object_id))) return;
    chain_begin(game);
    run_for_object(game, session->character, &pending->command, &pending->parser, object_id);
    chain_finish(game);
    ChainUsage usage = vm_get_chain_usage(game->vm);
    pending->remaining_steps = usage.is_exhausted ? 0 : pending->remaining_steps - usage.steps;
    pending->remaining_ms -= usage.milliseconds;
}

void command_run_pending_action(Game *game, Session *session) {
    PendingActions *pending = session->pending_actions;
    assert(pending && session->character);
    pending->has_foreign_moves |= game->world->last_arrival != pending->yield_arrival;
    const char *refusal_key = pending->next_index ? find_refusal_key(game, session, pending) : nullptr;
    if (refusal_key) {
        output_write_refusal(game, session->character, refusal_key);
    } else {
        if (G_UNLIKELY(session->builder_state)) trace_set_why_session(game, session);
        run_next_action(game, session, pending);
        if (G_UNLIKELY(session->builder_state)) trace_set_why_session(game, nullptr);
    }
    pending->yield_arrival = game->world->last_arrival;
    if (refusal_key || pending->next_index == pending->command.multiple_objects.count)
        command_discard_pending_actions(session);
}

/* Moves the objects of `command` and the portions of `parser` to new pending actions, and runs the first. A personal
 * verb runs them all, because the pager needs its whole output. */
static void start_pending_actions(Game *game, Session *session, ParsedCommand *command, Parser *parser) {
    assert(!session->pending_actions);
    PendingActions *pending = session->pending_actions = g_new(PendingActions, 1);
    *pending = (PendingActions){.command = {.verb = g_rc_box_acquire(command->verb),
                                            .multiple_role = command->multiple_role,
                                            .multiple_objects = command->multiple_objects},
                                .parser.portions = parser->portions,
                                .remaining_steps = CHAIN_STEP_BUDGETS_PER_COMMAND * game->settings.max_chain_steps,
                                .remaining_ms = CHAIN_CPU_BUDGETS_PER_COMMAND * game->settings.max_chain_cpu_ms,
                                .parse_arrival = game->world->last_arrival,
                                .yield_arrival = game->world->last_arrival};
    args_copy(&pending->command.args, &command->args);
    command->multiple_objects = (ObjectIds){};
    parser->portions = (typeof(parser->portions)){};
    do command_run_pending_action(game, session);
    while (command->verb->is_personal && session->pending_actions);
}

static void run_single_action(Game *game, Session *session, const ParsedCommand *command) {
    if (G_UNLIKELY(session->builder_state)) trace_set_why_session(game, session);
    chain_begin(game);
    action_run(game, command->verb, session->character, &command->args, (CallContext){});
    if (command->verb->infer) update_pronouns_after_infer(game, session, command);
    chain_finish(game);
    if (G_UNLIKELY(session->builder_state)) trace_set_why_session(game, nullptr);
}

static bool refuse_if_muted(Game *game, Session *session, const ParsedCommand *command) {
    return G_UNLIKELY(session->may_be_muted) && args_get(&command->args, NAME_evoke).type != VALUE_NIL &&
           restriction_report_if_muted(game, session);
}

static void run_line(Game *game, Session *session, Slice line, const ObjectIds *chosen_ids) {
    g_auto(Parser) parser = {.world = game->world,
                             .verbs = &game->catalog->verbs,
                             .actor = session->character,
                             .it_referent = session->pronoun_object_id,
                             .previous_choices = chosen_ids,
                             .person_referent = session->pronoun_person_id,
                             .them_referents = session->pronoun_group_ids};
    ParsedCommand command;
    ParseStatus status = parser_parse_command(&parser, line, &command);
    if (status == PARSE_AMBIGUOUS) prompt_for_object(game, session, line, &parser, chosen_ids);
    if (status == PARSE_FAILED) output_write_line(game, session, buffer_get_slice(&parser.error));
    if (status == PARSE_FAILED && !command.verb) credential_filter_discard_unknown_line(session, line);
    if (status == PARSE_SUCCEEDED && !refuse_if_muted(game, session, &command)) {
        size_t start_offset = session->output.length;
        update_pronouns(game, session, &command, &command.args);
        session->has_addressed_player = false;
        if (G_UNLIKELY(session->builder_state)) trace_clear_why(session);
        if (command.multiple_role)
            start_pending_actions(game, session, &command, &parser);
        else
            run_single_action(game, session, &command);
        if (command.verb->is_personal) preferences_apply(game, session);
        if (command.verb->is_personal && !session->is_quitting) pager_paginate_output(game, session, start_offset);
        if (session->has_addressed_player) directed_rate_charge(game, session, line.length);
    }
    parsed_command_clear(&command);
}

void command_run_player_line(Game *game, Session *session, Slice line) {
    run_line(game, session, line, &(ObjectIds){});
}

/* Returns whether every action of `command` succeeded. */
static bool perform_parsed_command(Game *game, Object *actor, ParsedCommand *command, const Parser *parser) {
    if (!command->multiple_role)
        return action_run(game, command->verb, actor, &command->args, vm_get_child_context(game->vm));
    bool has_succeeded = true;
    for (uint32_t i = 0; i < command->multiple_objects.count && !budget_is_halted(game->vm->frame); i++)
        has_succeeded &= run_for_object(game, actor, command, parser, command->multiple_objects.items[i]);
    return has_succeeded;
}

PerformStatus command_perform(Game *game, Object *actor, Slice line, Buffer *error) {
    assert(game->vm->frame);
    g_auto(Buffer) sanitized = {};
    sanitize_input(&sanitized, line);
    line = slice_trim(buffer_get_slice(&sanitized));
    if (slice_starts_with(line, SLICE("@"))) return PERFORM_PERSONAL;
    if (!line.length) return PERFORM_REFUSED;
    g_auto(Parser) parser = {.world = game->world, .verbs = &game->catalog->verbs, .actor = actor};
    ParsedCommand command;
    bool is_parsed = parser_parse_command(&parser, line, &command) == PARSE_SUCCEEDED;
    budget_deduct_steps(game->vm->frame->budget, (int64_t)parser.work_count * 8);
    PerformStatus status = PERFORM_REFUSED;
    if (command.verb && !verb_can_be_forced(command.verb, actor))
        status = PERFORM_PERSONAL;
    else if (is_parsed && perform_parsed_command(game, actor, &command, &parser))
        status = PERFORM_DONE;
    if (!is_parsed) buffer_append(error, buffer_get_slice(&parser.error));
    parsed_command_clear(&command);
    return status;
}
