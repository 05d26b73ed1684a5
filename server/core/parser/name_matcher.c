#include "core/parser/name_matcher.h"

#include <assert.h>

#include "core/text/english.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "core/world/table.h"

/* An object's name prefix filter is a 64-bit Bloom filter of the first one, two and three letters of each word in
 * its names. The filter rejects most objects before their names are read. */
constexpr int MAX_PREFIX_LENGTH = 3;

/* A filter that rejects nothing. */
constexpr uint64_t ALL_PREFIX_BITS = UINT64_MAX;

/* Properties are sorted by Name, and the filter covers those from NAME_name to NAME_direction. */
static_assert(NAME_name == NAME_NONE + 1 && NAME_brief <= NAME_direction && NAME_plural <= NAME_direction &&
              NAME_aliases <= NAME_direction);

static_assert(MAX_MATCH_WORD_COUNT < 32, "the matched words are a 32-bit mask");

/* Returns the filter bits for the prefixes, up to `max_length`, of each word in `text`. Returns `non_ascii_result`
 * if `text` is not ASCII, because folding can change such text. */
static uint64_t hash_prefixes(Slice text, int max_length, uint64_t non_ascii_result) {
    uint64_t bits = 0;
    uint32_t hash = 0;
    int length = 0;
    for (size_t i = 0; i < text.length; i++) {
        if ((uint8_t)text.data[i] >= 0x80) return non_ascii_result;
        if (!g_ascii_isalnum(text.data[i])) {
            hash = length = 0;
        } else if (length++ < max_length) {
            hash = (hash + (uint8_t)(text.data[i] | ' ')) * 0x9e3779b1U;
            bits |= UINT64_C(1) << (hash >> 26);
        }
    }
    return bits;
}

static uint64_t compute_prefix_filter(const Object *object) {
    uint64_t filter = 1; /* never 0, which marks an invalid cache entry */
    for (Name name = NAME_name; name <= NAME_direction; name++)
        filter |= hash_prefixes(value_as_slice(object_get_display_property(object, name)), MAX_PREFIX_LENGTH,
                                ALL_PREFIX_BITS);
    const Table *aliases = value_as_table(object_get_display_property(object, NAME_aliases));
    for (uint32_t i = 0; i < table_get_count(aliases); i++)
        filter |= hash_prefixes(value_as_slice(aliases->entries.items[i].value), MAX_PREFIX_LENGTH, ALL_PREFIX_BITS);
    return filter;
}

/* Returns the object's filter, which is cached. An object with no names of its own shares its prototype's filter. */
static inline uint64_t get_prefix_filter(const Object *object) {
    bool has_own_names = object->property_count && object->properties[0].name <= NAME_direction;
    if (!has_own_names && object->prototype) object = object->prototype;
    if (!object->extension) return compute_prefix_filter(object);
    if (G_LIKELY(object->extension->name_prefix_filter)) return object->extension->name_prefix_filter;
    if (object->prototype) display_cache_get(object->prototype);
    return object->extension->name_prefix_filter = compute_prefix_filter(object);
}

void name_matcher_init(NameMatcher *matcher, Slice phrase) {
    matcher->word_count = 0;
    matcher->folded_scratch = matcher->plural_scratch = (Buffer){};
    for (Slice word, rest = phrase;
         matcher->word_count < MAX_MATCH_WORD_COUNT && (word = words_consume_word(&rest)).length;)
        matcher->words[matcher->word_count++] = word;
    if (matcher->word_count)
        phrase = slice_from_range(phrase.data, slice_get_end(matcher->words[matcher->word_count - 1]));
    matcher->required_prefix_bits[MATCH_WHOLE_WORD] = matcher->required_prefix_bits[MATCH_PREFIX] =
        hash_prefixes(phrase, MAX_PREFIX_LENGTH, 0);
    /* An irregular plural, such as "mice" of "mouse", shares only its first letter with the singular. */
    matcher->required_prefix_bits[MATCH_PLURAL] = hash_prefixes(phrase, 1, 0);
}

void name_matcher_clear(NameMatcher *matcher) {
    buffer_free(&matcher->folded_scratch);
    buffer_free(&matcher->plural_scratch);
}

/* Returns a mask with a bit for each of the matcher's words that occurs in `name`. */
static uint32_t match_words(NameMatcher *matcher, Slice name, MatchMode mode) {
    uint32_t matched_mask = 0;
    name = words_get_folded(&matcher->folded_scratch, name);
    for (Slice word; (word = words_consume_word(&name)).length;) {
        for (size_t i = 0; i < matcher->word_count; i++) {
            Slice phrase_word = matcher->words[i];
            if (mode == MATCH_PREFIX && phrase_word.length > 1 ? slice_starts_with(word, phrase_word)
                                                               : slice_equals(word, phrase_word))
                matched_mask |= 1U << i;
        }
    }
    return matched_mask;
}

/* Returns the plural name of `object`, which is valid until the next call with `matcher`. */
static Slice get_plural(NameMatcher *matcher, const Object *object) {
    matcher->plural_scratch.length = 0;
    object_names_append_plural(&matcher->plural_scratch, object);
    /* An uncountable object such as "the sun lever" has no plural in lists, but must match "levers". */
    if (!matcher->plural_scratch.length && !(object->flags & OBJECT_PLAYER))
        english_append_plural(&matcher->plural_scratch,
                              value_as_slice(object_get_display_property(object, NAME_brief)));
    return buffer_get_slice(&matcher->plural_scratch);
}

static bool matches_object(NameMatcher *matcher, const Object *object, MatchMode mode) {
    uint32_t all_words_mask = (1U << matcher->word_count) - 1;
    uint32_t matched_mask = match_words(matcher, value_as_slice(object_get_display_property(object, NAME_brief)), mode);
    if (matched_mask == all_words_mask) return true;
    if (mode == MATCH_PLURAL) matched_mask |= match_words(matcher, get_plural(matcher, object), mode);
    Slice name = value_as_slice(object_get_display_property(object, NAME_name));
    bool is_exit = object->flags & OBJECT_EXIT;
    /* The far side of a door inherits the near side's name, which may be the near side's direction. */
    if (!is_exit || !direction_find(name)) matched_mask |= match_words(matcher, name, mode);
    if (is_exit) matched_mask |= match_words(matcher, exit_get_direction(object), mode);
    const Table *aliases = value_as_table(object_get_display_property(object, NAME_aliases));
    for (uint32_t i = 0; i < table_get_count(aliases); i++)
        matched_mask |= match_words(matcher, value_as_slice(aliases->entries.items[i].value), mode);
    return matched_mask == all_words_mask;
}

void name_matcher_select(NameMatcher *matcher, const Objects *scope, MatchMode mode, Objects *found) {
    uint64_t required_bits = matcher->required_prefix_bits[mode];
    for (uint32_t i = 0, count = matcher->word_count ? scope->count : 0; i < count; i++) {
        Object *object = scope->items[i];
        uint64_t filter = get_prefix_filter(object);
        if (VERIFY_CACHES) assert(filter == compute_prefix_filter(object));
        if (!(required_bits & ~filter) && matches_object(matcher, object, mode)) array_push(found, object);
    }
}
