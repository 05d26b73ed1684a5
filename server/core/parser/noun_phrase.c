#include "core/parser/noun_phrase.h"

#include "core/parser/name_matcher.h"
#include "core/text/english.h"
#include "core/text/markup.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "core/world/facing.h"
#include "core/world/visibility.h"

constexpr uint32_t MAX_CHOICE_COUNT = 9; /* in a disambiguation question */
constexpr size_t MAX_PHRASE_BYTES = 160;
constexpr size_t MAX_QUOTED_BYTES = 60; /* of a phrase that an error message repeats */
constexpr uint32_t INITIAL_SCOPE_CAPACITY = 64;

typedef struct {
    Parser *parser;
    const Role *role;
    const Object *container; /* if not nullptr, only its contents are searched */
    Slice phrase;
    Slice words;     /* `phrase` without its determiners; empty for "all" alone */
    int64_t ordinal; /* 2 for "second cap" or "2.cap"; 0 if there is none */
    int64_t count;   /* 3 for "three caps"; 0 if there is none */
    bool means_all;  /* "all", "every", "both" and similar */
    bool means_own;  /* "my" */
    Objects candidates;
} NounPhrase;

#define IS_ONE_OF(word, ...) words_is_one_of(word, (const char *const[]){__VA_ARGS__, nullptr})

static bool is_pronoun_phrase(const NounPhrase *noun) { return IS_ONE_OF(noun->words, "it", "him", "her", "them"); }

/* Records the determiner `word` in `noun`. Returns false if `word` is not a determiner. */
static bool parse_determiner(Slice word, NounPhrase *noun) {
    if (IS_ONE_OF(word, "the", "a", "an", "some", "that", "this", "those", "these", "of")) return true;
    if (slice_equals_string(word, "my")) {
        noun->means_own = true;
        return true;
    }
    if (IS_ONE_OF(word, "all", "every", "each", "both")) {
        noun->means_all = true;
        return true;
    }
    if (!noun->ordinal) noun->ordinal = slice_equals_string(word, "other") ? 2 : english_parse_ordinal(word);
    if (noun->ordinal && (slice_equals_string(word, "other") || english_parse_ordinal(word))) return true;
    if (noun->count) return false;
    noun->count = english_parse_cardinal(word);
    return noun->count;
}

/* Sets the fields of `noun` that follow from its phrase. The last word is never a determiner. "2.cap" and "all.cap"
 * are also accepted. */
static void parse_determiners(NounPhrase *noun) {
    noun->words = noun->phrase;
    for (Slice rest = noun->phrase, word;
         (word = slice_pop_word(&rest)).length && rest.length && parse_determiner(word, noun);)
        noun->words = rest;
    if (IS_ONE_OF(noun->words, "all", "everything", "things", "stuff")) {
        noun->words.length = 0;
        noun->means_all = true;
    }
    Slice after_dot = noun->words, before_dot = slice_pop_token(&after_dot, '.');
    if (!after_dot.length || !(slice_equals_string(before_dot, "all") || english_parse_cardinal(before_dot))) return;
    noun->ordinal = english_parse_cardinal(before_dot);
    noun->means_all = !noun->ordinal;
    noun->words = after_dot;
}

/* The role's preferences among matching objects, in the order that they are applied. */
typedef enum : uint8_t { PREFERENCE_HAS, PREFERENCE_WHERE, PREFERENCE_LACKS, PREFERENCE_COUNT } RolePreference;

static bool satisfies_preference(const NounPhrase *noun, const Object *object, RolePreference preference) {
    const Role *role = noun->role;
    const Object *actor = noun->parser->actor;
    if (preference == PREFERENCE_HAS)
        return !role->required_property || object_get_property(object, role->required_property).type != VALUE_NIL;
    if (preference == PREFERENCE_LACKS)
        return !role->excluded_property || !object_is_property_true(object, role->excluded_property);
    if (noun->container || role->scope == ROLE_SCOPE_ANY) return true;
    if (role->scope == ROLE_SCOPE_HELD) return object->location == actor;
    /* "all" excludes objects that are in or on something, but a name can select them. */
    return noun->words.length ? object->location != actor : object->location == actor->location;
}

/* Keeps the candidates that satisfy the role's preferences. If the phrase has a name, a preference that no candidate
 * satisfies is ignored. */
static void apply_preferences(NounPhrase *noun) {
    Objects *candidates = &noun->candidates;
    bool is_strict = !noun->words.length;
    for (RolePreference preference = 0; preference < PREFERENCE_COUNT && (is_strict || candidates->count > 1);
         preference++) {
        uint32_t kept_count = 0;
        array_each (object, candidates)
            if (satisfies_preference(noun, *object, preference)) candidates->items[kept_count++] = *object;
        /* If no candidate satisfies the preference, keep only one, so that the player gets a single refusal. */
        if (!kept_count && !is_strict && !noun->ordinal && (noun->means_all || noun->count)) {
            noun->means_all = false;
            noun->count = 0;
            kept_count = 1;
        }
        if (kept_count || is_strict) candidates->count = kept_count;
    }
}

static bool is_eligible(const NounPhrase *noun, const Object *object) {
    if (noun->role->kind == ROLE_EXIT && !(object->flags & OBJECT_EXIT)) return false;
    if (noun->role->requires_being && !(object->flags & OBJECT_BEING)) return false;
    if (noun->means_own && !object_is_within(object->location, noun->parser->actor)) return false;
    return noun->words.length || (!(object->flags & (OBJECT_PART | OBJECT_PLAYER)) && object_is_listed(object));
}

static void remove_ineligible_candidates(NounPhrase *noun) {
    uint32_t kept_count = 0;
    array_each (object, &noun->candidates)
        if (is_eligible(noun, *object)) noun->candidates.items[kept_count++] = *object;
    noun->candidates.count = kept_count;
}

/* Returns whether the pronoun in `noun` refers to `object`. `plural_referent_ids` is the set of ids for "them", or
 * nullptr for a singular pronoun. */
static bool is_referent(const NounPhrase *noun, const Object *object, GHashTable *plural_referent_ids) {
    const Parser *parser = noun->parser;
    if (plural_referent_ids) return g_hash_table_contains(plural_referent_ids, GSIZE_TO_POINTER(object->id));
    return object->id == (slice_equals_string(noun->words, "it") ? parser->it_referent : parser->person_referent);
}

/* Adds the objects of `scope` that the pronoun in `noun` refers to as candidates. */
static void find_referents(NounPhrase *noun, const Objects *scope) {
    const ObjectIds *ids = noun->parser->them_referents;
    g_autoptr(GHashTable) plural_referent_ids =
        slice_equals_string(noun->words, "them") && ids && ids->count ? g_hash_table_new(nullptr, nullptr) : nullptr;
    for (uint32_t i = 0; plural_referent_ids && i < ids->count; i++)
        g_hash_table_add(plural_referent_ids, GSIZE_TO_POINTER(ids->items[i]));
    array_each (object, scope)
        if (is_referent(noun, *object, plural_referent_ids)) array_push(&noun->candidates, *object);
    noun->means_all = true;
}

/* Fills `noun->candidates` with the first match mode that finds any. Returns whether that mode was MATCH_PLURAL. */
static bool find_candidates(NounPhrase *noun) {
    Objects scope = {};
    array_reserve(&scope, INITIAL_SCOPE_CAPACITY);
    if (noun->container)
        scope_collect_contents(noun->container, &scope);
    else
        scope_collect_for_actor(noun->parser->actor, &scope);
    if (is_pronoun_phrase(noun)) {
        find_referents(noun, &scope);
        scope.count = 0;
    }
    NameMatcher matcher;
    name_matcher_init(&matcher, noun->words);
    /* An optional addressee must match whole words, or "say to be or not" would address Beatrice. */
    static_assert(MATCH_WHOLE_WORD == 0 && MATCH_WHOLE_WORD < MATCH_PLURAL && MATCH_PLURAL < MATCH_PREFIX);
    MatchMode mode = MATCH_WHOLE_WORD;
    MatchMode last_mode = noun->role->requires_being && noun->role->is_optional ? MATCH_WHOLE_WORD : MATCH_PREFIX;
    for (; mode <= last_mode && !noun->candidates.count; mode++) {
        noun->parser->work_count += scope.count;
        if (noun->words.length)
            name_matcher_select(&matcher, &scope, mode, &noun->candidates);
        else
            array_each (object, &scope) array_push(&noun->candidates, *object);
        remove_ineligible_candidates(noun);
    }
    name_matcher_clear(&matcher);
    array_free(&scope);
    return mode == MATCH_PLURAL + 1;
}

/* Appends the compiled markup `text` folded, without its tags and conditional blocks, which may hide a secret. */
static void append_unconditional_text(Buffer *out, Slice text) {
    for (int open_block_count = 0; text.length;) {
        MarkupTag tag = markup_consume_tag(&text);
        if (!open_block_count) words_append_folded(out, tag.preceding_text);
        buffer_append_byte(out, ' ');
        open_block_count += (tag.kind == TAG_IF || tag.kind == TAG_MAYBE) - (tag.kind == TAG_END);
    }
}

/* Returns whether the words of `noun` occur in the title or description of the actor's room. */
static bool is_in_description(const NounPhrase *noun) {
    const Object *room = object_get_room(noun->parser->actor);
    if (!room || !noun->words.length || noun->ordinal) return false;
    g_auto(Buffer) folded = {};
    append_unconditional_text(&folded, object_get_text(room, NAME_title));
    append_unconditional_text(&folded, object_get_text(room, NAME_description));
    return words_contains_phrase(buffer_get_slice(&folded), noun->words);
}

static ParseStatus report_not_found(const NounPhrase *noun) {
    Buffer *error = &noun->parser->error;
    Slice quoted_text = words_truncate_utf8(noun->ordinal ? noun->phrase : noun->words, MAX_QUOTED_BYTES);
    bool must_be_held = noun->means_own || noun->role->scope == ROLE_SCOPE_HELD;
    if (noun->role->missing_message) {
        buffer_append(error, shared_string_get_slice(noun->role->missing_message));
    } else if (is_pronoun_phrase(noun)) {
        buffer_printf(error, "It isn't clear what you mean by \"%.*s\".", SLICE_ARGS(quoted_text));
    } else if (noun->container) {
        buffer_printf(error, quoted_text.length ? "You find no \"%.*s\" " : "You find nothing %.*s",
                      SLICE_ARGS(quoted_text));
        buffer_append_string(error, noun->container->flags & OBJECT_BEING                      ? "on "
                                    : object_is_property_true(noun->container, NAME_container) ? "in "
                                                                                               : "at ");
        object_names_append_definite(error, noun->container);
        buffer_append_string(error, object_is_property_true(noun->container, NAME_closed) ? ", which is closed." : ".");
    } else if (!must_be_held && room_is_dark(object_get_room(noun->parser->actor))) {
        buffer_append_string(error, "It is too dark to see.");
    } else if (noun->role->requires_being) {
        buffer_printf(error, "No one here is called \"%.*s\".", SLICE_ARGS(quoted_text));
    } else if (!quoted_text.length) {
        buffer_append_string(error, must_be_held ? "You have nothing suitable." : "There is nothing suitable here.");
    } else if (!must_be_held && is_in_description(noun)) {
        buffer_printf(error, "There is no more to \"%.*s\" than the description says.", SLICE_ARGS(quoted_text));
    } else {
        buffer_printf(error, must_be_held ? "You have no \"%.*s\"." : "You see no \"%.*s\" here.",
                      SLICE_ARGS(quoted_text));
    }
    return PARSE_FAILED;
}

static bool are_indistinguishable(const Object *a, const Object *b) {
    return !(a->flags & OBJECT_EXIT) && slice_equals(object_names_get_brief(a), object_names_get_brief(b));
}

/* Returns the one candidate that is meant. Returns nullptr, and fills the parser's `choices`, if the player must be
 * asked. */
static Object *choose_single_object(const NounPhrase *noun) {
    Parser *parser = noun->parser;
    if (noun->candidates.count == 1 || !parser->previous_choices) return noun->candidates.items[0];
    parser->choices.count = 0;
    array_each (object, &noun->candidates)
        array_each (id, parser->previous_choices)
            if (*id == (*object)->id) return *object;
    array_each (object, &noun->candidates) {
        /* An exact name wins: "ann" means Ann and not Ann's hat, and "key" means a key and not a key ring. */
        bool is_exact = slice_equals_ignore_case(english_strip_article(object_names_get_brief(*object)), noun->words);
        if (is_exact && !((*object)->flags & OBJECT_EXIT)) return *object;
        bool is_new_choice = parser->choices.count < MAX_CHOICE_COUNT;
        array_each (other, &parser->choices) is_new_choice = is_new_choice && !are_indistinguishable(*object, *other);
        if (is_new_choice) array_push(&parser->choices, *object);
    }
    return parser->choices.count == 1 ? parser->choices.items[0] : nullptr;
}

/* Appends `object` to `found`, and records `count` if `object` is a stack. */
static void add_result(const NounPhrase *noun, Object *object, int64_t count, Objects *found) {
    array_push(found, object);
    if (object_get_quantity(object) && noun->role->accepts_many)
        array_push(&noun->parser->portions, (StackPortion){object->id, count});
}

/* Selects all candidates, or the first `noun->count` items, where a stack counts as its quantity. */
static ParseStatus choose_multiple_objects(const NounPhrase *noun, Objects *found) {
    int64_t remaining_count = noun->count ? noun->count : INT64_MAX;
    array_each (object, &noun->candidates) {
        int64_t count = MIN(MAX(object_get_quantity(*object), 1), remaining_count);
        if (count) add_result(noun, *object, count, found);
        if (noun->count) remaining_count -= count;
    }
    if (!noun->count || !remaining_count) return PARSE_SUCCEEDED;
    buffer_printf(&noun->parser->error, "There %s only ", noun->count - remaining_count == 1 ? "is" : "are");
    object_names_append_list(&noun->parser->error, &noun->candidates);
    buffer_append_byte(&noun->parser->error, '.');
    return PARSE_FAILED;
}

/* Returns whether the phrase means one item of `stack`, as "coin" does. Any other word, such as "money", means the
 * whole stack. */
static bool names_single_item(const NounPhrase *noun, const Object *stack) {
    Slice words = noun->words;
    return slice_ends_with_ignore_case(object_names_get_brief(stack), slice_pop_last_word(&words));
}

static ParseStatus choose_objects(NounPhrase *noun, bool selects_all, Objects *found) {
    bool is_plural = find_candidates(noun);
    if (!selects_all) apply_preferences(noun);
    if (!noun->candidates.count || noun->ordinal > noun->candidates.count) return report_not_found(noun);
    is_plural = is_plural || (!noun->count && object_get_quantity(noun->candidates.items[0]) &&
                              !names_single_item(noun, noun->candidates.items[0]));
    if (!noun->ordinal &&
        (selects_all || noun->means_all || noun->count > 1 || (is_plural && noun->role->accepts_many)))
        return choose_multiple_objects(noun, found);
    Object *chosen = noun->ordinal ? noun->candidates.items[noun->ordinal - 1] : choose_single_object(noun);
    if (!chosen) return PARSE_AMBIGUOUS;
    add_result(noun, chosen, noun->ordinal && !names_single_item(noun, chosen) ? object_get_quantity(chosen) : 1,
               found);
    return PARSE_SUCCEEDED;
}

/* Returns the object for a direction, "me" or "here", which need no search. Otherwise returns nullptr. */
static Object *resolve_special_name(const NounPhrase *noun) {
    Object *actor = noun->parser->actor, *room = object_get_room(actor->location);
    if (noun->container) return nullptr;
    if (noun->role->kind == ROLE_EXIT) return facing_find_exit(noun->parser->world, actor, noun->words);
    Object *exit = noun->role->requires_being ? nullptr : room_find_exit(noun->parser->world, room, noun->words);
    if (exit) return exit;
    if (IS_ONE_OF(noun->words, "me", "myself", "self")) return actor;
    return !noun->role->requires_being && IS_ONE_OF(noun->words, "here", "around", "room") ? room : nullptr;
}

/* Returns the exit whose destination's title the phrase names, as in "enter bakery". A whole title wins over a
 * partial match. Returns nullptr if there is no match, or several partial matches. */
static Object *find_exit_by_destination(const NounPhrase *noun) {
    const Object *room = object_get_room(noun->parser->actor);
    Object *found = nullptr;
    int match_count = 0;
    uint32_t cursor = 0;
    for (Object *exit; room && noun->words.length && (exit = room_get_next_visible_exit(room, &cursor));) {
        const Object *destination = exit_get_destination(noun->parser->world, exit);
        if (!destination) continue;
        g_auto(Buffer) title = {};
        words_append_folded(&title, object_get_text(destination, NAME_title));
        if (!title.length || !words_contains_phrase(buffer_get_slice(&title), noun->words)) continue;
        NounPhrase title_phrase = {.phrase = buffer_get_slice(&title)};
        parse_determiners(&title_phrase);
        if (slice_equals(title_phrase.words, noun->words)) return exit;
        found = exit;
        match_count++;
    }
    return match_count == 1 ? found : nullptr;
}

/* Splits "bob's hat" or "the key in the box" into the phrases for the container and the item. Returns false if
 * `phrase` has neither form. */
static bool split_container_phrase(Slice phrase, Slice *container_phrase, Slice *item_phrase) {
    for (Slice rest = phrase, word; (word = slice_pop_word(&rest)).length && rest.length;) {
        if (word.data > phrase.data && IS_ONE_OF(word, "in", "inside", "on", "under", "behind", "from", "off")) {
            *item_phrase = slice_trim(slice_from_range(phrase.data, word.data));
            *container_phrase = rest;
            return true;
        }
        bool is_pronoun = word.data == phrase.data && IS_ONE_OF(word, "his", "her", "their", "its");
        size_t suffix_length = slice_ends_with(word, SLICE("'s")) ? 2 : slice_ends_with(word, SLICE("s'"));
        if (!is_pronoun && (!suffix_length || word.length == suffix_length)) continue;
        *container_phrase = !is_pronoun ? slice_from_range(phrase.data, slice_get_end(word) - suffix_length)
                            : slice_equals_string(word, "its") ? SLICE("it")
                                                               : SLICE("him");
        *item_phrase = rest;
        return true;
    }
    return false;
}

static ParseStatus resolve_in_container(const NounPhrase *noun, Slice container_phrase, Slice item_phrase,
                                        bool selects_all, Objects *found) {
    Objects containers = {};
    noun->parser->error.length = 0;
    ParseStatus status =
        noun_phrase_resolve(noun->parser, container_phrase, &(Role){}, noun->container, false, &containers);
    if (status == PARSE_SUCCEEDED)
        status = noun_phrase_resolve(noun->parser, item_phrase, noun->role, containers.items[0], selects_all, found);
    array_free(&containers);
    return status;
}

ParseStatus noun_phrase_resolve(Parser *parser, Slice phrase, const Role *role, const Object *container,
                                bool selects_all, Objects *found) {
    NounPhrase noun = {.parser = parser, .role = role, .container = container, .phrase = phrase};
    parse_determiners(&noun);
    Object *special_object = resolve_special_name(&noun);
    if (special_object) {
        array_push(found, special_object);
        return PARSE_SUCCEEDED;
    }
    /* For an exit, "n" is always a direction and never a prefix of "narrow door". */
    if (phrase.length > MAX_PHRASE_BYTES || (role->kind == ROLE_EXIT && direction_find(noun.words)))
        return report_not_found(&noun);
    ParseStatus status = choose_objects(&noun, selects_all, found);
    bool has_no_candidates = !noun.candidates.count;
    array_free(&noun.candidates);
    Object *exit = has_no_candidates && role->kind == ROLE_EXIT ? find_exit_by_destination(&noun) : nullptr;
    if (exit) {
        parser->error.length = 0;
        array_push(found, exit);
        return PARSE_SUCCEEDED;
    }
    Slice container_phrase, item_phrase;
    if (status != PARSE_FAILED || !has_no_candidates ||
        !split_container_phrase(phrase, &container_phrase, &item_phrase))
        return status;
    return resolve_in_container(&noun, container_phrase, item_phrase, selects_all, found);
}
