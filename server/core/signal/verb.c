#include "core/signal/verb.h"

#include <assert.h>

const char *const PHASE_SUFFIXES[PHASE_COUNT] = {"-pre", "", "-desc", "-post"};

Verb *verb_new(World *world, Slice name) {
    Verb *verb = g_rc_box_new0(Verb);
    verb->name = shared_string_new(name);
    verb->interned_name = name_table_intern(world->names, name);
    verb->phase_mask = ALL_PHASES_MASK;
    array_push(&verb->signals, verb->interned_name);
    return verb;
}

Roles *verb_reserve_roles(Verb *verb, uint32_t role_count) {
    assert(!verb->roles.items);
    if (role_count) verb->roles.items = g_rc_box_alloc0(MIN(role_count, MAX_ROLE_COUNT) * sizeof(Role));
    return &verb->roles;
}

void verb_finalize(Verb *verb, World *world) {
    array_each (role, &verb->roles) {
        verb->is_move |= role_is_derived(role);
        verb->has_far_witnesses |= role_is_derived(role) || role->is_far;
        verb->has_destination |= role->kind == ROLE_EXIT || role->is_far;
    }
    if (verb->is_personal) return;
    if (verb->words) array_push(&verb->signals, name_table_intern(world->names, SLICE("command")));
    if (verb_find_role(verb, NAME_evoke)) array_push(&verb->signals, NAME_evoke);
}

static void clear_roles(gpointer data) {
    Role *roles = data;
    for (size_t i = 0; i < g_rc_box_get_size(roles) / sizeof *roles; i++) {
        g_strfreev(roles[i].prepositions);
        shared_string_release(roles[i].missing_message);
    }
}

static void clear_verb(gpointer data) {
    Verb *verb = data;
    if (verb->roles.items) g_rc_box_release_full(verb->roles.items, clear_roles);
    for (int phase = 0; phase < PHASE_COUNT; phase++) array_free(&verb->steps[phase]);
    array_free(&verb->signals);
    array_free(&verb->show_steps);
    g_strfreev(verb->words);
    shared_string_release(verb->name);
    shared_string_release(verb->group);
    shared_string_release(verb->usage);
    shared_string_release(verb->help);
    script_release(verb->infer);
    script_release(verb->check);
    script_release(verb->effect);
    value_release(verb->actor_message);
    value_release(verb->others_message);
    value_release(verb->far_message);
}

void verb_release(Verb *verb) { g_rc_box_release_full(verb, clear_verb); }

const Role *verb_find_role(const Verb *verb, Name name) {
    array_each (role, &verb->roles)
        if (role->name == name) return role;
    return nullptr;
}

void verb_table_add(VerbTable *verbs, Verb *verb) {
    assert(!verbs->by_word);
    array_each (existing, &verbs->all) {
        if ((*existing)->interned_name != verb->interned_name ||
            (*existing)->nearby_definition != verb->nearby_definition)
            continue;
        verb_release(*existing);
        array_remove(&verbs->all, (uint32_t)(existing - verbs->all.items));
        break;
    }
    array_push(&verbs->all, verb);
}

/* A verb that needs a nearby object outranks a global verb; then two words outrank one; then a world's verb outranks
 * a built-in verb. */
static int get_precedence(const VerbPhrase *phrase) {
    return 4 * (phrase->verb->nearby_definition != 0) + 2 * (phrase->particle.length != 0) +
           (phrase->verb->zone != ZONE_NONE);
}

static void add_phrase(VerbTable *verbs, Verb *verb, Slice words) {
    static_assert(offsetof(VerbWord, word) == 0);
    SharedString *text = shared_string_new(words);
    Slice first_word = slice_pop_word(&words);
    VerbWord *word = g_hash_table_lookup(verbs->by_word, &first_word);
    if (!word) {
        word = g_new0(VerbWord, 1);
        word->word = first_word;
        g_hash_table_add(verbs->by_word, word);
    }
    VerbPhrase phrase = {.verb = verb, .text = text, .particle = words};
    uint32_t index = 0;
    while (index < word->phrases.count && get_precedence(&word->phrases.items[index]) >= get_precedence(&phrase))
        index++;
    array_insert(&word->phrases, index, phrase);
}

static void free_verb_word(gpointer data) {
    VerbWord *word = data;
    array_each (phrase, &word->phrases) shared_string_release(phrase->text);
    array_free(&word->phrases);
    g_free(word);
}

void verb_table_build_index(VerbTable *verbs) {
    assert(!verbs->by_word);
    verbs->by_word = g_hash_table_new_full(slice_hash_key, slice_are_keys_equal, free_verb_word, nullptr);
    verbs->by_name = g_hash_table_new_full(slice_hash_key, slice_are_keys_equal, g_free, nullptr);
    array_each (entry, &verbs->all) {
        Verb *verb = *entry;
        Slice name = shared_string_get_slice(verb->name);
        if (!verb->nearby_definition || !verb_table_find_by_name(verbs, name))
            g_hash_table_replace(verbs->by_name, g_memdup2(&name, sizeof name), verb);
        for (char **phrase = verb->words; phrase && *phrase; phrase++)
            add_phrase(verbs, verb, slice_from_string(*phrase));
    }
    verbs->direction_verb = verb_table_find_by_name(verbs, SLICE("enter"));
    verbs->look_verb = verb_table_find_by_name(verbs, SLICE("look"));
}

void verb_table_clear(VerbTable *verbs) {
    g_clear_pointer(&verbs->by_word, g_hash_table_destroy);
    g_clear_pointer(&verbs->by_name, g_hash_table_destroy);
    g_clear_pointer(&verbs->adverbs, g_hash_table_destroy);
    array_each (verb, &verbs->all) verb_release(*verb);
    array_free(&verbs->all);
}

Verb *verb_table_find_by_name(const VerbTable *verbs, Slice name) { return g_hash_table_lookup(verbs->by_name, &name); }

void verb_table_add_adverb(VerbTable *verbs, const char *word) {
    if (!verbs->adverbs) verbs->adverbs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(verbs->adverbs, g_strdup(word));
}

Slice verb_table_find_adverb(const VerbTable *verbs, const char *word) {
    const char *stored_word = verbs->adverbs ? g_hash_table_lookup(verbs->adverbs, word) : nullptr;
    return slice_from_string(stored_word ? stored_word : "");
}

const VerbWord *verb_table_find_word(const VerbTable *verbs, Slice word) {
    return g_hash_table_lookup(verbs->by_word, &word);
}
