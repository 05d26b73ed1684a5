#include "core/parser/command_parser.h"

#include <assert.h>

#include "base/suggest.h"
#include "core/parser/noun_list.h"
#include "core/parser/role_splitter.h"
#include "core/text/english.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "core/world/facing.h"
#include "core/world/visibility.h"

/* The longest part of an unknown word that the error message repeats. */
constexpr size_t MAX_QUOTED_BYTES = 40;

void parsed_command_clear(ParsedCommand *command) {
    args_clear(&command->args);
    array_free(&command->multiple_objects);
    command->multiple_role = NAME_NONE;
}

void parsed_command_select_object(ParsedCommand *command, const Parser *parser, Name role, ObjectId object) {
    args_set(&command->args, role, value_from_id(object));
    if (!parser->portions.count || !verb_find_role(command->verb, role)->accepts_many) return;
    args_set(&command->args, NAME_count, NIL);
    array_each (portion, &parser->portions)
        if (portion->stack == object) args_set(&command->args, NAME_count, value_from_integer(portion->count));
}

/* Returns whether the actor's room, or an object in the actor's scope, inherits from `definition`. */
static bool is_definition_in_scope(Parser *parser, ObjectId definition) {
    const Object *prototype = world_get_object(parser->world, definition);
    bool is_found = object_inherits_from(object_get_room(parser->actor->location), prototype);
    Objects scope = {};
    scope_collect_for_actor(parser->actor, &scope);
    parser->work_count += scope.count;
    array_each (object, &scope) is_found = is_found || object_inherits_from(*object, prototype);
    array_free(&scope);
    return is_found;
}

/* Removes the particle of `verb_phrase` from either end of `rest`: "pick up the key", "pick the key up". Returns false
 * if it is absent. */
static bool consume_particle(Slice *rest, const VerbPhrase *verb_phrase) {
    if (role_splitter_consume_phrase(rest, verb_phrase->particle)) return true;
    Slice remaining_words = *rest, last_word = slice_pop_last_word(&remaining_words);
    if (!remaining_words.length || !verb_phrase->verb->roles.count || verb_phrase->verb->roles.items[0].is_optional ||
        !slice_equals_ignore_case(last_word, verb_phrase->particle))
        return false;
    *rest = remaining_words;
    return true;
}

/* Returns the first verb phrase of `word` that is available here and whose particle is in `rest`, or nullptr. */
static const VerbPhrase *match_verb_phrase(Parser *parser, Slice word, Slice *rest) {
    const VerbWord *verb_word = verb_table_find_word(parser->verbs, word);
    for (uint32_t i = 0; verb_word && i < verb_word->phrases.count; i++) {
        const VerbPhrase *verb_phrase = &verb_word->phrases.items[i];
        if ((!verb_phrase->verb->nearby_definition ||
             is_definition_in_scope(parser, verb_phrase->verb->nearby_definition)) &&
            consume_particle(rest, verb_phrase))
            return verb_phrase;
    }
    return nullptr;
}

/* Returns whether `word` is a verb that needs an object which is out of scope. A verb with no usage text may be a
 * secret, and is not reported. */
static bool is_available_elsewhere(Parser *parser, Slice word) {
    const VerbWord *verb_word = verb_table_find_word(parser->verbs, word);
    for (uint32_t i = 0; verb_word && i < verb_word->phrases.count; i++) {
        const Verb *verb = verb_word->phrases.items[i].verb;
        if (verb->nearby_definition && verb->usage && !is_definition_in_scope(parser, verb->nearby_definition))
            return true;
    }
    return false;
}

static void report_unknown_verb(Parser *parser, Slice word) {
    buffer_printf(&parser->error, "\"%.*s\" is not a command here.",
                  SLICE_ARGS(words_truncate_utf8(word, MAX_QUOTED_BYTES)));
    if (is_available_elsewhere(parser, word)) {
        buffer_append_string(&parser->error, " It works somewhere else.");
        return;
    }
    if (slice_equals_string(word, "yes") || slice_equals_string(word, "no") ||
        (word.length == 1 && g_ascii_isdigit(*word.data))) {
        buffer_append_string(&parser->error, " No question is waiting for an answer.");
        return;
    }
    Suggestion suggestion = {.input = word};
    int best_score = INT_MAX;
    array_each (verb, &parser->verbs->all) {
        for (char **phrase = (*verb)->words; !(*verb)->nearby_definition && phrase && *phrase; phrase++) {
            Slice words = slice_from_string(*phrase);
            Suggestion candidate = {.input = word};
            suggestion_add_candidate(&candidate, slice_pop_word(&words));
            /* Several verbs are usually equally close, so a verb's first word wins a tie, and then the earlier verb. */
            int score = 2 * candidate.distance + (phrase != (*verb)->words);
            if (!candidate.best_match.length || score >= best_score) continue;
            suggestion =
                (Suggestion){.input = word, .best_match = slice_from_string(*phrase), .distance = candidate.distance};
            best_score = score;
        }
    }
    for (int i = 0; i < DIRECTION_COUNT; i++)
        suggestion_add_candidate(&suggestion, slice_from_string(DIRECTIONS[i].name));
    suggestion_append_hint(&suggestion, &parser->error);
    if (!suggestion.best_match.length) buffer_append_string(&parser->error, " Type \"help\" for a list.");
}

/* Returns whether `verb` is a move that needs no argument except the exit. */
static bool has_only_exit_role(const Verb *verb) {
    bool is_only_role = verb->is_move && verb->roles.items[0].kind == ROLE_EXIT;
    for (uint32_t i = 1; is_only_role && i < verb->roles.count; i++)
        is_only_role = role_is_derived(&verb->roles.items[i]);
    return is_only_role;
}

/* Returns whether `line` names an exit or a direction. Sets `exit` to that exit, or to nullptr if there is none. */
static bool match_direction(const Parser *parser, Slice line, const Object **exit) {
    g_auto(Buffer) scratch = {};
    line = words_get_folded(&scratch, line);
    *exit = facing_find_exit(parser->world, parser->actor, line);
    return *exit || direction_find(line) || facing_resolve_direction(parser->actor, line).length;
}

/* Returns the verb that the line `rest` starts with, and advances `rest` past it. Sets `typed_verb` to the word that
 * was typed, unless that is one letter or a symbol. Sets `exit` if the line only names an exit. Returns nullptr,
 * with the parser's error set, if no verb matches. */
static Verb *find_verb(Parser *parser, Slice *rest, SharedString **typed_verb, const Object **exit) {
    Slice line = *rest;
    g_auto(Buffer) scratch = {};
    Slice word = words_get_folded(&scratch, slice_pop_word(rest));
    if (!rest->length && g_ascii_isalpha(*line.data) && strchr(".!?", line.data[line.length - 1])) {
        line.length--;
        word.length--;
    }
    const VerbPhrase *verb_phrase = match_verb_phrase(parser, word, rest);
    size_t quote_length = role_splitter_match_opening_quote(line);
    if (!verb_phrase && (quote_length || g_ascii_ispunct(*line.data))) {
        /* A verb that is a punctuation mark needs no space after it. */
        *rest = quote_length ? line : slice_trim(slice_skip(line, 1));
        verb_phrase = match_verb_phrase(parser, quote_length ? SLICE("\"") : (Slice){line.data, 1}, rest);
    }
    if (verb_phrase) {
        *typed_verb =
            g_ascii_isalpha(*verb_phrase->text->bytes) && verb_phrase->text->length > 1 ? verb_phrase->text : nullptr;
        return verb_phrase->verb;
    }
    *rest = line;
    if (parser->verbs->direction_verb && match_direction(parser, line, exit)) return parser->verbs->direction_verb;
    report_unknown_verb(parser, word);
    return nullptr;
}

typedef struct {
    Parser *parser;
    ParsedCommand *command;
    Slice typed_verb; /* for error messages */
} RoleFiller;

/* Sets the error to a question such as "Take what?" or "Give it to whom?". */
static ParseStatus report_missing_role(const RoleFiller *filler, const Role *role, const char *preposition) {
    const char *question_word = role->kind == ROLE_EXIT     ? "where"
                                : role->kind == ROLE_NUMBER ? "which number"
                                : role->requires_being      ? "whom"
                                                            : "what";
    bool is_later_object = role != filler->command->verb->roles.items && role_is_object(role);
    if (!preposition && is_later_object && role->prepositions) preposition = role->prepositions[0];
    buffer_printf(&filler->parser->error, "%c%.*s%s%s%s %s?", g_ascii_toupper(*filler->typed_verb.data),
                  SLICE_ARGS(slice_skip(filler->typed_verb, 1)), is_later_object && !role->is_optional ? " it" : "",
                  preposition ? " " : "", preposition ? preposition : "", question_word);
    return PARSE_FAILED;
}

static ParseStatus fill_number_role(const RoleFiller *filler, const Role *role, Slice word) {
    int64_t number = english_parse_cardinal(word);
    if (!number && !slice_parse_integer(word, &number)) {
        buffer_append_string(&filler->parser->error,
                             role->missing_message ? role->missing_message->bytes : "That needs a whole number.");
        return PARSE_FAILED;
    }
    args_set(&filler->command->args, role->name, value_from_integer(number));
    return PARSE_SUCCEEDED;
}

/* Sets the argument of `role` from `words`. If they name several objects, also fills `multiple_objects`. */
static ParseStatus fill_role(const RoleFiller *filler, const Role *role, Slice words) {
    ParsedCommand *command = filler->command;
    if (role->kind == ROLE_TEXT || role_is_modifier(role)) {
        args_set(&command->args, role->name, value_new_text(words));
        return PARSE_SUCCEEDED;
    }
    g_auto(Buffer) scratch = {};
    Slice phrase = words_get_folded(&scratch, words);
    while (phrase.length > 1 && strchr(".!?,:", phrase.data[phrase.length - 1])) phrase.length--;
    if (role->kind == ROLE_NUMBER) return fill_number_role(filler, role, phrase);
    Objects found = {};
    const Object *container =
        role->container_role ? args_get_object(&command->args, filler->parser->world, role->container_role) : nullptr;
    ParseStatus status = noun_list_resolve(filler->parser, phrase, role, container, &found);
    if (status == PARSE_SUCCEEDED)
        parsed_command_select_object(command, filler->parser, role->name, found.items[0]->id);
    if (status == PARSE_SUCCEEDED && found.count > 1) {
        command->multiple_role = role->name;
        array_each (object, &found) array_push(&command->multiple_objects, (*object)->id);
    }
    array_free(&found);
    return status;
}

/* Sets the argument `prep` from the first role that has prepositions: the one that was typed, or else the role's
 * first. */
static void set_preposition_argument(const RoleFiller *filler, const RolePhrases *phrases) {
    const Verb *verb = filler->command->verb;
    uint32_t i = 0;
    while (i < verb->roles.count && !verb->roles.items[i].prepositions) i++;
    if (i == verb->roles.count || !phrases->phrases[i].length || verb->is_move) return;
    const char *preposition =
        phrases->prepositions[i] ? phrases->prepositions[i] : verb->roles.items[i].prepositions[0];
    args_set(&filler->command->args, NAME_prep, value_new_text(slice_from_string(preposition)));
}

static ParseStatus fill_roles(const RoleFiller *filler, const RolePhrases *phrases) {
    const Verb *verb = filler->command->verb;
    if (phrases->has_extra_words) {
        buffer_printf(&filler->parser->error, "That is more than \"%.*s\" understands.",
                      SLICE_ARGS(filler->typed_verb));
        if (verb->usage) buffer_printf(&filler->parser->error, " Try: %s", verb->usage->bytes);
        return PARSE_FAILED;
    }
    /* Two passes: a role that is chosen from the contents of another role is filled in the second. */
    for (uint32_t i = 0; i < 2 * verb->roles.count; i++) {
        bool is_second_pass = i >= verb->roles.count;
        uint32_t index = is_second_pass ? i - verb->roles.count : i;
        const Role *role = &verb->roles.items[index];
        if (role_is_derived(role) || (role->container_role != NAME_NONE) != is_second_pass) continue;
        Slice words =
            role->kind == ROLE_TEXT ? role_splitter_unquote(phrases->phrases[index]) : phrases->phrases[index];
        if (!words.length && role->is_optional && !phrases->prepositions[index]) continue;
        ParseStatus status = words.length ? fill_role(filler, role, words)
                                          : report_missing_role(filler, role, phrases->prepositions[index]);
        if (status != PARSE_SUCCEEDED) return status;
    }
    set_preposition_argument(filler, phrases);
    return PARSE_SUCCEEDED;
}

/* Tries each split strategy until one does not fail. If all fail, reports the error of the first. */
static ParseStatus parse_roles(const RoleFiller *filler, Slice rest) {
    Parser *parser = filler->parser;
    const Verb *verb = filler->command->verb;
    RolePhrases phrases, previous_phrases;
    g_auto(Buffer) first_error = {};
    for (SplitStrategy strategy = 0; strategy < SPLIT_STRATEGY_COUNT; strategy++) {
        role_splitter_split(parser->verbs, verb, rest, strategy, &phrases);
        if (strategy && phrases.has_extra_words == previous_phrases.has_extra_words &&
            !memcmp(phrases.phrases, previous_phrases.phrases, sizeof previous_phrases.phrases))
            continue;
        ParseStatus status = fill_roles(filler, &phrases);
        if (status != PARSE_FAILED) return status;
        if (!strategy) buffer_append(&first_error, buffer_get_slice(&parser->error));
        parser->error.length = parser->portions.count = 0;
        parsed_command_clear(filler->command);
        previous_phrases = phrases;
    }
    buffer_append(&parser->error, buffer_get_slice(&first_error));
    return PARSE_FAILED;
}

ParseStatus parser_parse_command(Parser *parser, Slice line, ParsedCommand *command) {
    assert(line.length);
    command->multiple_role = NAME_NONE;
    command->multiple_objects = (ObjectIds){};
    command->args.count = 0;
    SharedString *typed_verb = nullptr;
    const Object *exit = nullptr;
    Verb *verb = command->verb = find_verb(parser, &line, &typed_verb, &exit);
    if (!verb) return PARSE_FAILED;
    if (exit && has_only_exit_role(verb)) {
        args_set(&command->args, verb->roles.items[0].name, value_from_object(exit));
        return PARSE_SUCCEEDED;
    }
    RoleFiller filler = {.parser = parser,
                         .command = command,
                         .typed_verb = shared_string_get_slice(typed_verb ? typed_verb : verb->name)};
    ParseStatus status = verb->roles.count ? parse_roles(&filler, line)
                                           : fill_roles(&filler, &(RolePhrases){.has_extra_words = line.length});
    if (typed_verb && verb->words[1])
        args_set(&command->args, NAME_word, value_from_shared_string(shared_string_retain(typed_verb)));
    return status;
}
