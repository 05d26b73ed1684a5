/* Parses Lua source for the wait rewrite: finds the statements that contain a wait and the positions of their parts,
 * and rejects a wait where it is not allowed. */
#pragma once

#include "base/array.h"
#include "base/slice.h"

/* The prefix of every name that the rewrite adds. Source that waits must not have variables with this prefix. */
#define WAIT_PREFIX "_W_"

typedef enum : uint8_t {
    WAIT_IN_SCRIPT, /* the body of one script, which may wait at its top level */
    WAIT_IN_FILE,   /* a world file, in which handler functions may wait */
} WaitSourceKind;

typedef struct {
    const char *error; /* a static message, or nullptr on success */
    int line;          /* of the error; on success, of the most deeply nested wait, or 0 */
} WaitResult;

typedef enum : uint8_t {
    CONSTRUCT_FUNCTION,
    CONSTRUCT_WAIT,
    CONSTRUCT_BRANCH, /* `if` or `do` */
    CONSTRUCT_WHILE,
    CONSTRUCT_REPEAT,
    CONSTRUCT_NUMERIC_FOR,
    CONSTRUCT_GENERIC_FOR,
    CONSTRUCT_KIND_COUNT
} ConstructKind;

/* A function body, or a statement that can contain a wait. */
typedef struct {
    ConstructKind kind;
    bool has_wait;   /* the construct is a wait, or contains one outside any inner function */
    int depth;       /* nesting depth within its function, whose body has depth 0 */
    Slice variables; /* the source text of a `for` loop's variable list */
} Construct;

/* A mark that is "before" or "after" something is empty, and adjacent to it. Any other mark covers one token. */
typedef enum : uint8_t {
    MARK_BEGIN,      /* before the construct */
    MARK_KEYWORD,    /* the construct's first token */
    MARK_VARIABLES,  /* each token after `for`, up to and including `=` or `in` */
    MARK_VALUES,     /* before the expressions of a `for` */
    MARK_LIMIT,      /* the first comma of a numeric `for` */
    MARK_STEP,       /* the second comma of a numeric `for` */
    MARK_NO_STEP,    /* after the limit of a numeric `for` that has no step */
    MARK_CONDITION,  /* after the condition of a `while` */
    MARK_DO,         /* a loop's `do` */
    MARK_UNTIL,      /* `until` */
    MARK_BREAK,      /* `break`; the mark belongs to the loop that it leaves */
    MARK_RETURN,     /* before a return statement that ends a block of the construct */
    MARK_RETURN_END, /* after that return statement */
    MARK_BLOCK_END,  /* after a block; in a `repeat`, after the condition */
    MARK_END,        /* after the construct */
    MARK_KIND_COUNT
} MarkKind;

/* A range of the source that the rewrite may replace. */
typedef struct {
    MarkKind kind;
    uint32_t construct_index; /* in WaitSyntax.constructs */
    Slice text;
    int waiting_statement_count; /* for MARK_BLOCK_END: the number of the block's own statements that contain a wait */
} Mark;

typedef struct {
    Array(Construct) constructs;
    Array(Mark) marks; /* in source order; empty if the source has no wait */
} WaitSyntax;

/* Parses `source`, which Lua's compiler must have accepted, into `syntax`, which must be zeroed. The caller frees both
 * arrays of `syntax`, even after an error. */
[[nodiscard]] WaitResult wait_parse_source(Slice source, WaitSourceKind source_kind, WaitSyntax *syntax);
