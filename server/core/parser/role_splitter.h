/* Divides the words after a verb among the verb's roles, by prepositions, quotation marks and position. */
#pragma once

#include "core/signal/verb.h"

/* Both arrays are indexed like Verb.roles. */
typedef struct {
    Slice phrases[MAX_ROLE_COUNT];            /* borrowed; empty for a role that got no words */
    const char *prepositions[MAX_ROLE_COUNT]; /* the preposition that was typed, or nullptr */
    bool has_extra_words;                     /* some words belong to no role */
} RolePhrases;

/* The ways to divide a line, in the order that they are tried. */
typedef enum : uint8_t {
    SPLIT_DEFAULT,
    SPLIT_LITERAL_QUOTES,        /* whisper bob I said "no" */
    SPLIT_INDIRECT_OBJECT_FIRST, /* give bob the key */
    SPLIT_SINGLE_ROLE,           /* take the man in black */
    SPLIT_STRATEGY_COUNT
} SplitStrategy;

/* Returns whether `role` takes one adverb or direction word, and not a phrase. */
static inline bool role_is_modifier(const Role *role) {
    return role->kind == ROLE_ADVERB || role->kind == ROLE_DIRECTION;
}

/* Divides `rest`, the text after the verb, into `result`. `verb` must have at least one role. */
void role_splitter_split(const VerbTable *verbs, const Verb *verb, Slice rest, SplitStrategy strategy,
                         RolePhrases *result);

/* If `rest` starts with the words of `phrase`, ignoring case, removes them and returns true. */
bool role_splitter_consume_phrase(Slice *rest, Slice phrase);

/* Returns the length in bytes of the opening quotation mark, straight or curly, at the start of `text`, or 0. */
size_t role_splitter_match_opening_quote(Slice text);

/* Returns `text` without quotation marks that enclose all of it. `"Yes," I said, "no"` is returned unchanged. */
Slice role_splitter_unquote(Slice text);
