#include "core/parser/role_splitter.h"

#include <assert.h>

#include "core/text/words.h"
#include "core/world/exits.h"

static const char *const QUOTE_PAIRS[][2] = {
    {"\"", "\""}, {"\u201c", "\u201d"}, {"\u201e", "\u201c"}, {"\u00ab", "\u00bb"}};

typedef struct {
    const VerbTable *verbs;
    const Verb *verb;
    RolePhrases *result;
    int current_role_index; /* index of the role that receives the next word */
    bool has_quoted_text;   /* the text role has been filled from a quotation */
} Splitter;

/* Returns the opening and closing marks of the quotation that starts `text`, or nullptr. */
static const char *const *find_quote_pair(Slice text) {
    for (size_t i = 0; text.length && i < G_N_ELEMENTS(QUOTE_PAIRS); i++)
        if (text.data[0] == QUOTE_PAIRS[i][0][0] && slice_starts_with(text, slice_from_string(QUOTE_PAIRS[i][0])))
            return QUOTE_PAIRS[i];
    return nullptr;
}

size_t role_splitter_match_opening_quote(Slice text) {
    return find_quote_pair(text) ? strlen(find_quote_pair(text)[0]) : 0;
}

/* Removes the quotation that `text` must start with, and returns its contents. An unclosed quotation runs to the
 * end. */
static Slice consume_quotation(Slice *text) {
    const char *closing_mark = find_quote_pair(*text)[1];
    Slice inner = slice_skip(*text, role_splitter_match_opening_quote(*text));
    const char *closing_position = memmem(inner.data, inner.length, closing_mark, strlen(closing_mark));
    *text = slice_trim(slice_from_range(
        closing_position ? closing_position + strlen(closing_mark) : slice_get_end(inner), slice_get_end(inner)));
    return slice_trim(closing_position ? slice_from_range(inner.data, closing_position) : inner);
}

Slice role_splitter_unquote(Slice text) {
    Slice after = text, inner = find_quote_pair(text) ? consume_quotation(&after) : text;
    return after.length ? text : inner;
}

bool role_splitter_consume_phrase(Slice *rest, Slice phrase) {
    Slice after = *rest;
    while (phrase.length)
        if (!slice_equals_ignore_case(slice_pop_word(&phrase), slice_pop_word(&after))) return false;
    *rest = after;
    return true;
}

static bool is_unfilled(const Splitter *splitter, uint32_t role_index) {
    return !splitter->result->phrases[role_index].length && !splitter->result->prepositions[role_index];
}

/* Returns the index of the first unfilled role of `kind`, or -1. */
static int find_unfilled_role(const Splitter *splitter, RoleKind kind) {
    for (uint32_t i = 0; i < splitter->verb->roles.count; i++)
        if (splitter->verb->roles.items[i].kind == kind && is_unfilled(splitter, i)) return (int)i;
    return -1;
}

/* If `rest` starts with a preposition of an unfilled role, removes it, makes that role current, and returns true.
 * The longest preposition wins. */
static bool consume_preposition(Splitter *splitter, Slice *rest) {
    const char *best_preposition = nullptr;
    int best_role_index = 0;
    for (uint32_t i = 0; i < splitter->verb->roles.count; i++) {
        for (char **preposition = splitter->verb->roles.items[i].prepositions;
             preposition && *preposition && is_unfilled(splitter, i); preposition++) {
            Slice after = *rest;
            if (rest->length && (*rest->data | ' ') != (**preposition | ' ')) continue;
            if ((best_preposition && strlen(best_preposition) >= strlen(*preposition)) ||
                !role_splitter_consume_phrase(&after, slice_from_string(*preposition)))
                continue;
            /* In "go in", the word is the exit's name and not a preposition. */
            if (!after.length && splitter->verb->roles.items[i].kind == ROLE_EXIT) continue;
            best_preposition = *preposition;
            best_role_index = (int)i;
        }
    }
    if (!best_preposition) return false;
    role_splitter_consume_phrase(rest, slice_from_string(best_preposition));
    splitter->result->prepositions[best_role_index] = best_preposition;
    splitter->current_role_index = best_role_index;
    return true;
}

/* Consumes an adverb, which can occur anywhere, or a final direction that names an exit: "throw ball north". Returns
 * whether it consumed a word. */
static bool consume_adverb_or_exit(Splitter *splitter, Slice *rest) {
    int adverb_role_index = find_unfilled_role(splitter, ROLE_ADVERB);
    int exit_role_index = splitter->result->phrases[0].length ? find_unfilled_role(splitter, ROLE_EXIT) : -1;
    if (adverb_role_index < 0 && exit_role_index < 0) return false;
    Slice after = *rest, word = slice_pop_word(&after);
    g_auto(Buffer) folded = {};
    bool ends_in_punctuation = slice_ends_with(word, SLICE(",")) || slice_ends_with(word, SLICE("."));
    words_append_folded(&folded, (Slice){.data = word.data, .length = word.length - ends_in_punctuation});
    Slice known_adverb =
        adverb_role_index < 0 ? SLICE("") : verb_table_find_adverb(splitter->verbs, buffer_get_string(&folded));
    if (!known_adverb.length && (exit_role_index < 0 || after.length || !direction_find(buffer_get_slice(&folded))))
        return false;
    splitter->result->phrases[known_adverb.length ? adverb_role_index : exit_role_index] =
        known_adverb.length ? known_adverb : word;
    *rest = after;
    return true;
}

/* Consumes the direction of "push crate to the east", but not of "push east door". Returns whether it consumed one. */
static bool consume_direction(Splitter *splitter, Slice *rest) {
    int role_index = find_unfilled_role(splitter, ROLE_DIRECTION);
    if (role_index < 0 || !(splitter->result->phrases[0].length || splitter->verb->roles.items[0].is_optional))
        return false;
    Slice after = *rest;
    role_splitter_consume_phrase(&after, SLICE("to the"));
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, after);
    Slice following = buffer_get_slice(&folded), word = slice_pop_word(&following);
    if (slice_ends_with(word, SLICE("."))) word.length--;
    const Direction *direction = direction_find(word);
    g_autofree char *adverb = slice_duplicate(following);
    if (!direction || (following.length && !verb_table_find_adverb(splitter->verbs, adverb).length)) return false;
    splitter->result->phrases[role_index] = slice_from_string(direction->name);
    slice_pop_word(&after);
    *rest = after;
    return true;
}

/* Returns the index of the next unfilled role that is filled by position alone, or -1. */
static int find_positional_role(const Splitter *splitter) {
    for (uint32_t i = 0; i < splitter->verb->roles.count; i++) {
        const Role *role = &splitter->verb->roles.items[i];
        if ((int)i != splitter->current_role_index && is_unfilled(splitter, i) && !role->prepositions &&
            !role->is_quoted && !role_is_derived(role) && !role_is_modifier(role) &&
            ((int)i > splitter->current_role_index || role->kind == ROLE_TEXT))
            return (int)i;
    }
    return -1;
}

static bool is_determiner(Slice word) {
    return slice_equals_ignore_case(word, SLICE("the")) || slice_equals_ignore_case(word, SLICE("a")) ||
           slice_equals_ignore_case(word, SLICE("my"));
}

/* Assigns the words of `rest` to roles. Returns false if some belong to no role. */
static bool assign_words(Splitter *splitter, Slice rest) {
    while (rest.length) {
        Slice *words = &splitter->result->phrases[splitter->current_role_index];
        const Role *role = &splitter->verb->roles.items[splitter->current_role_index];
        bool is_in_free_text = role->kind == ROLE_TEXT && !splitter->has_quoted_text;
        bool can_start_role = !is_in_free_text || !splitter->current_role_index;
        /* A role that is followed by a positional role has no delimiter, so it gets one word after any determiner. */
        int next_role_index = words->length && !is_determiner(*words) ? find_positional_role(splitter) : -1;
        if (next_role_index >= 0 && splitter->verb->roles.items[next_role_index].kind == ROLE_TEXT) {
            splitter->result->phrases[next_role_index] = rest;
            return true;
        }
        if (!is_in_free_text && consume_direction(splitter, &rest)) continue;
        if ((can_start_role && consume_preposition(splitter, &rest)) ||
            (!is_in_free_text && consume_adverb_or_exit(splitter, &rest)))
            continue;
        if (is_in_free_text) *words = rest;
        if (role->kind == ROLE_TEXT || role_is_modifier(role)) return is_in_free_text;
        if (next_role_index >= 0) {
            splitter->current_role_index = next_role_index;
            words = &splitter->result->phrases[next_role_index];
        }
        Slice word = slice_pop_word(&rest);
        *words = slice_from_range(words->length ? words->data : word.data, slice_get_end(word));
    }
    return true;
}

/* Returns the first opening quotation mark at the start of a word, or nullptr. */
static const char *find_quote(Slice text) {
    for (size_t i = 0; i < text.length; i++)
        if ((text.data[i] == '"' || (uint8_t)text.data[i] >= 0x80) && (!i || text.data[i - 1] == ' ') &&
            find_quote_pair(slice_skip(text, i)))
            return text.data + i;
    return nullptr;
}

static void consume_indirect_object(const Verb *verb, Slice *rest, RolePhrases *result) {
    array_each (role, &verb->roles) {
        if (!role->is_indirect) continue;
        Slice first = slice_pop_word(rest), last = is_determiner(first) ? slice_pop_word(rest) : first;
        result->phrases[role - verb->roles.items] = slice_from_range(first.data, slice_get_end(last));
    }
}

void role_splitter_split(const VerbTable *verbs, const Verb *verb, Slice rest, SplitStrategy strategy,
                         RolePhrases *result) {
    assert(verb->roles.count);
    *result = (RolePhrases){};
    Splitter splitter = {.verbs = verbs, .verb = verb, .result = result};
    int text_role_index = find_unfilled_role(&splitter, ROLE_TEXT);
    if (strategy == SPLIT_SINGLE_ROLE) {
        result->phrases[0] = rest;
        return;
    }
    if (strategy == SPLIT_INDIRECT_OBJECT_FIRST) consume_indirect_object(verb, &rest, result);
    const char *quote =
        strategy == SPLIT_DEFAULT && text_role_index >= 0 && verb->roles.count > 1 ? find_quote(rest) : nullptr;
    if (!quote) {
        result->has_extra_words = !assign_words(&splitter, rest);
        return;
    }
    Slice after = slice_from_range(quote, slice_get_end(rest)), before = slice_trim(slice_from_range(rest.data, quote));
    if (slice_ends_with(before, SLICE(","))) before.length--;
    splitter.has_quoted_text = true;
    result->phrases[text_role_index] = consume_quotation(&after);
    /* A noun phrase cannot continue after the quotation. */
    result->has_extra_words = !assign_words(&splitter, before) ||
                              (after.length && result->phrases[splitter.current_role_index].length &&
                               !consume_preposition(&splitter, &after) && !consume_adverb_or_exit(&splitter, &after)) ||
                              !assign_words(&splitter, after);
}
