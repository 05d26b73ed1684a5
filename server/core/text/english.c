#include "core/text/english.h"

#include <inttypes.h>

#include "core/text/words.h"

/* A table of these ends with a zeroed entry. */
typedef struct {
    const char *base;
    const char *inflected; /* a noun's plural, or a verb's third person singular */
} IrregularForm;

static const IrregularForm IRREGULAR_NOUNS[] = {
    {"child", "children"},
    {"deer", "deer"},
    {"die", "dice"},
    {"dwarf", "dwarves"},
    {"elf", "elves"},
    {"fish", "fish"},
    {"foot", "feet"},
    {"goose", "geese"},
    {"half", "halves"},
    {"hero", "heroes"},
    {"hoof", "hooves"},
    {"knife", "knives"},
    {"leaf", "leaves"},
    {"loaf", "loaves"},
    {"louse", "lice"},
    {"man", "men"},
    {"mouse", "mice"},
    {"ox", "oxen"},
    {"person", "people"},
    {"potato", "potatoes"},
    {"scarf", "scarves"},
    {"sheep", "sheep"},
    {"shelf", "shelves"},
    {"staff", "staves"},
    {"thief", "thieves"},
    {"tomato", "tomatoes"},
    {"tooth", "teeth"},
    {"wife", "wives"},
    {"wolf", "wolves"},
    {"woman", "women"},
    {},
};

static const IrregularForm IRREGULAR_VERBS[] = {
    {"be", "is"}, {"have", "has"}, {"do", "does"}, {"go", "goes"}, {"echo", "echoes"}, {"quiz", "quizzes"}, {}};

static const char *const CARDINALS[] = {"no",    "one",   "two",  "three", "four",   "five",  "six",
                                        "seven", "eight", "nine", "ten",   "eleven", "twelve"};
static const char *const ORDINALS[] = {"",        "first",  "second", "third", "fourth",   "fifth",  "sixth",
                                       "seventh", "eighth", "ninth",  "tenth", "eleventh", "twelfth"};

static_assert(G_N_ELEMENTS(CARDINALS) == G_N_ELEMENTS(ORDINALS));

/* Returns the length of the lowercase `prefix` if `phrase` starts with it, ignoring case, and is longer. Otherwise
 * returns 0. */
static size_t match_prefix(Slice phrase, Slice prefix) {
    if (phrase.length <= prefix.length || (*phrase.data | ' ') != *prefix.data) return 0;
    return slice_starts_with_ignore_case(phrase, prefix) ? prefix.length : 0;
}

/* Returns the length of the leading "a " or "an " of `phrase`, or 0. */
static size_t match_indefinite_article(Slice phrase) {
    if (phrase.length < 3 || (phrase.data[0] | ' ') != 'a') return 0;
    return phrase.data[1] == ' ' ? 2 : match_prefix(phrase, SLICE("an "));
}

bool english_is_countable(Slice phrase) { return match_indefinite_article(phrase); }

Slice english_strip_article(Slice phrase) {
    size_t length = match_indefinite_article(phrase);
    return slice_skip(phrase, length ? length : match_prefix(phrase, SLICE("some ")));
}

static bool starts_with_any(Slice phrase, const char *const *prefixes) {
    while (*prefixes && !slice_starts_with_ignore_case(phrase, slice_from_string(*prefixes))) prefixes++;
    return *prefixes;
}

const char *english_get_indefinite_article(Slice phrase) {
    static const char *const AN_PREFIXES[] = {"heir", "honest", "honor", "honour", "hour",
                                              "unid", "unim",   "unin",  "8",      nullptr};
    static const char *const A_PREFIXES[] = {"eu",  "ewe", "once", "one-", "one ", "uku", "uni",  "ura",
                                             "uri", "usa", "use",  "usu",  "ute",  "uti", nullptr};
    static const char *const VOWELS[] = {"a", "e", "i", "o", "u", nullptr};
    if (starts_with_any(phrase, AN_PREFIXES)) return "an";
    return starts_with_any(phrase, VOWELS) && !starts_with_any(phrase, A_PREFIXES) ? "an" : "a";
}

/* Appends `word` with the suffix -s, which follows the same spelling rules for nouns and verbs, unless `word` is in
 * the table `irregular`. */
static void append_s_form(Buffer *out, Slice word, const IrregularForm *irregular) {
    if (!word.length) return;
    for (; irregular->base; irregular++) {
        if (irregular->base[0] != word.data[0] || !slice_equals_string(word, irregular->base)) continue;
        buffer_append_string(out, irregular->inflected);
        return;
    }
    char last = word.data[word.length - 1];
    bool ends_in_consonant_y = last == 'y' && word.length > 1 && !strchr("aeiou", word.data[word.length - 2]);
    bool ends_in_sibilant = last == 's' || last == 'x' || last == 'z' || slice_ends_with(word, SLICE("ch")) ||
                            slice_ends_with(word, SLICE("sh"));
    buffer_append(out, (Slice){word.data, word.length - ends_in_consonant_y});
    buffer_append(out, ends_in_consonant_y ? SLICE("ies") : ends_in_sibilant ? SLICE("es") : SLICE("s"));
}

void english_append_plural(Buffer *out, Slice phrase) {
    static const char *const PREPOSITIONS[] = {"of", "with", "in", "on", "from", nullptr};
    Slice rest = phrase, head_noun = slice_pop_token(&rest, ' ');
    while (rest.length) {
        Slice word = slice_pop_token(&rest, ' ');
        if (words_is_one_of(word, PREPOSITIONS)) break;
        head_noun = word;
    }
    buffer_append(out, slice_from_range(phrase.data, head_noun.data));
    append_s_form(out, head_noun, IRREGULAR_NOUNS);
    buffer_append(out, slice_from_range(slice_get_end(head_noun), slice_get_end(phrase)));
}

void english_append_verb(Buffer *out, Slice verb, bool is_plural) {
    Slice rest = verb, first = slice_pop_token(&rest, ' ');
    if (is_plural)
        buffer_append(out, slice_equals_string(first, "be") ? SLICE("are") : first);
    else
        append_s_form(out, first, IRREGULAR_VERBS);
    buffer_append(out, slice_skip(verb, first.length));
}

void english_append_number(Buffer *out, int64_t number) {
    if (number >= 0 && number < (int64_t)G_N_ELEMENTS(CARDINALS))
        buffer_append_string(out, CARDINALS[number]);
    else
        buffer_printf(out, "%" PRId64, number);
}

/* Removes up to 15 digits from the front of `word`, and returns their value. */
static int64_t consume_digits(Slice *word) {
    int64_t number = 0;
    for (int digit_count = 0; digit_count < 15 && word->length && g_ascii_isdigit(*word->data); digit_count++) {
        number = number * 10 + (*word->data - '0');
        *word = slice_skip(*word, 1);
    }
    return number;
}

/* Returns the index of `word` in `number_words` (CARDINALS or ORDINALS), or 0 if it is absent. */
static int64_t find_number_word(const char *const *number_words, Slice word) {
    for (size_t i = 1; word.length && i < G_N_ELEMENTS(CARDINALS); i++)
        if (number_words[i][0] == word.data[0] && slice_equals_string(word, number_words[i])) return (int64_t)i;
    return 0;
}

int64_t english_parse_cardinal(Slice word) {
    int64_t number = consume_digits(&word);
    return !number ? find_number_word(CARDINALS, word) : word.length ? 0 : number;
}

int64_t english_parse_ordinal(Slice word) {
    int64_t number = consume_digits(&word);
    if (!number) return find_number_word(ORDINALS, word);
    static const char *const ORDINAL_SUFFIXES[] = {"st", "nd", "rd", "th", nullptr};
    return words_is_one_of(word, ORDINAL_SUFFIXES) ? number : 0;
}

const char *english_get_list_separator(size_t index, size_t count) {
    return !index ? "" : index + 1 == count ? " and " : ", ";
}
