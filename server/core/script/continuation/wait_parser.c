/* A recursive-descent parser that follows Lua's grammar without validating it. It recurses only where Lua's own
 * parser did, which is at most 200 levels deep. */
#include "core/script/continuation/wait_parser.h"

#include "core/script/continuation/lexer.h"

/* Each consecutive wait uses one of the 200 nesting levels of Lua's compiler. The other levels are left for the
 * script and its callers. */
#define MAX_CONSECUTIVE_WAIT_COUNT 150

static const char WAIT_AS_VALUE_ERROR[] =
    "wait must be a statement of its own, such as wait(\"6h\"): it is not a value, and "
    "gives none. To run a function later, use after(time, function).";
static const char ARGUMENT_COUNT_ERROR[] = "wait takes one time, such as wait(5) or wait(\"6h\").";
static const char NOT_IN_HANDLER_ERROR[] =
    "wait works only in a handler's own body, or in a function written inside after(...), and not in any other "
    "function. Move the wait to the handler, or use after(time, function() ... end) here.";
static const char LABEL_ERROR[] = "a block that waits cannot have a label for goto. Use if, or a loop with break.";
static const char VARARGS_ERROR[] =
    "\"...\" does not last through a wait. Copy it into locals at the start of the function.";
static const char CLOSE_VARIABLE_ERROR[] =
    "a function that waits cannot have a <close> variable. Take the <close> out.";
static const char RESERVED_NAME_ERROR[] =
    "names that begin with " WAIT_PREFIX " are reserved where wait is used. Choose another.";
#define WAIT_LIMIT_TEXT G_STRINGIFY(MAX_CONSECUTIVE_WAIT_COUNT)
static const char TOO_MANY_WAITS_ERROR[] =
    "there can be at most " WAIT_LIMIT_TEXT " waits in a row. Use a loop, or split them among do ... end blocks.";

/* The globals that matter to the parser, and that a local can shadow. */
typedef enum : uint8_t { SHADOWS_WAIT = 1, SHADOWS_AFTER = 2 } ShadowFlag;

/* The function that is being parsed. Each source position is nullptr until one is found. */
typedef struct {
    bool can_wait;
    uint32_t construct_index;   /* of the innermost construct */
    uint32_t loop_index;        /* of the innermost loop */
    const char *first_wait;     /* the first top-level statement that contains a wait */
    const char *last_varargs;   /* the last `...` */
    const char *close_variable; /* the last <close> attribute */
} FunctionState;

typedef struct {
    Slice source;
    Slice rest; /* the source after `token` */
    WaitSourceKind source_kind;
    Token token;              /* the next token to consume */
    const char *previous_end; /* the end of the last consumed token */
    WaitSyntax *syntax;
    FunctionState function;
    unsigned shadow_mask;       /* the ShadowFlag bits of the current scope */
    int consecutive_wait_count; /* statements so far, in the open blocks, that contain a wait */
    size_t wait_count;
    const char *deepest_wait;  /* the wait with the highest nesting level */
    int max_nesting_level;     /* the level of `deepest_wait` */
    const char *reserved_name; /* the first name that begins with WAIT_PREFIX, or nullptr */
    WaitResult result;
} WaitParser;

/* Only the first error is kept, and parsing continues. */
static void set_error(WaitParser *parser, const char *position, const char *message) {
    if (!parser->result.error) parser->result = (WaitResult){message, lexer_get_line_number(parser->source, position)};
}

static Token consume_token(WaitParser *parser) {
    Token token = parser->token;
    parser->previous_end = slice_get_end(token.text);
    parser->token = lexer_read_token(&parser->rest);
    return token;
}

/* Returns the token after `parser->token`. */
static Token peek_token(const WaitParser *parser) {
    Slice rest = parser->rest;
    return lexer_read_token(&rest);
}

static bool is_next_token(const WaitParser *parser, const char *text) {
    return slice_equals_string(parser->token.text, text);
}

/* Consumes the next token if it is `text`, and returns whether it was. */
static bool accept_token(WaitParser *parser, const char *text) {
    if (!is_next_token(parser, text)) return false;
    consume_token(parser);
    return true;
}

/* Names and expressions. They contain no wait, but they determine which functions may wait. */

static void parse_expression(WaitParser *parser, bool can_wait);
static void parse_function(WaitParser *parser, bool can_wait);

static void check_reserved_name(WaitParser *parser, Slice name) {
    if (!parser->reserved_name && slice_starts_with(name, SLICE(WAIT_PREFIX))) parser->reserved_name = name.data;
}

/* Returns the ShadowFlag bits for a local called `name`. */
static unsigned declare_local(WaitParser *parser, Slice name) {
    check_reserved_name(parser, name);
    if (slice_equals_string(name, "_ENV")) return SHADOWS_WAIT | SHADOWS_AFTER;
    return slice_equals_string(name, "wait") ? SHADOWS_WAIT : slice_equals_string(name, "after") ? SHADOWS_AFTER : 0;
}

static bool is_at_wait(const WaitParser *parser) {
    return !(parser->shadow_mask & SHADOWS_WAIT) && is_next_token(parser, "wait");
}

static void parse_variable(WaitParser *parser) {
    if (is_at_wait(parser)) set_error(parser, parser->token.text.data, WAIT_AS_VALUE_ERROR);
    check_reserved_name(parser, consume_token(parser).text);
}

/* Returns whether a function stored under `key` is a handler, which may wait. As in the loader, case is ignored. */
static bool is_handler_key(const WaitParser *parser, Slice key) {
    const Slice suffix = SLICE("Command");
    return parser->source_kind == WAIT_IN_FILE &&
           (slice_starts_with_ignore_case(key, SLICE("lua:")) ||
            (key.length > suffix.length && slice_ends_with_ignore_case(key, suffix)) ||
            slice_equals_ignore_case(key, SLICE("Effect")));
}

/* `can_wait` applies to a function literal at the start of the first expression. */
static void parse_expressions(WaitParser *parser, bool can_wait) {
    parse_expression(parser, can_wait);
    while (accept_token(parser, ",")) parse_expression(parser, false);
}

/* Parses `[key]`, and returns whether the key names a handler. */
static bool parse_index(WaitParser *parser) {
    consume_token(parser);
    bool is_handler =
        parser->token.kind == TOKEN_STRING && is_handler_key(parser, lexer_get_string_contents(parser->token));
    parse_expression(parser, false);
    consume_token(parser);
    return is_handler;
}

static void parse_table(WaitParser *parser) {
    for (consume_token(parser); !accept_token(parser, "}");) {
        bool is_handler = false;
        if (is_next_token(parser, "["))
            is_handler = parse_index(parser);
        else if (parser->token.kind == TOKEN_WORD && slice_equals_string(peek_token(parser).text, "="))
            is_handler = is_handler_key(parser, consume_token(parser).text);
        accept_token(parser, "=");
        parse_expression(parser, is_handler);
        if (!is_next_token(parser, "}")) consume_token(parser);
    }
}

static bool is_arguments_start(Token token) {
    return token.kind == TOKEN_STRING || slice_equals_string(token.text, "(") || slice_equals_string(token.text, "{");
}

static bool is_at_suffix(const WaitParser *parser) {
    return is_arguments_start(parser->token) || is_next_token(parser, ".") || is_next_token(parser, ":") ||
           is_next_token(parser, "[");
}

/* Returns the argument count. If `is_after_call`, the second argument may be a function that waits. */
static int parse_arguments(WaitParser *parser, bool is_after_call) {
    int count = 0;
    if (is_next_token(parser, "{")) {
        parse_table(parser);
        return 1;
    }
    if (consume_token(parser).kind == TOKEN_STRING) return 1;
    for (; !accept_token(parser, ")"); accept_token(parser, ","))
        parse_expression(parser, ++count == 2 && is_after_call);
    return count;
}

/* Parses field accesses and calls. Returns whether the last field names a handler. */
static bool parse_suffixes(WaitParser *parser, bool is_after_call) {
    bool is_handler = false;
    for (; is_at_suffix(parser); is_after_call = false) {
        if (accept_token(parser, ".") || accept_token(parser, ":"))
            is_handler = is_handler_key(parser, consume_token(parser).text);
        else if (is_next_token(parser, "["))
            is_handler = parse_index(parser);
        else
            parse_arguments(parser, is_after_call);
    }
    return is_handler;
}

static bool parse_suffixed_expression(WaitParser *parser) {
    bool is_after_call = !(parser->shadow_mask & SHADOWS_AFTER) && is_next_token(parser, "after");
    if (accept_token(parser, "(")) {
        parse_expression(parser, false);
        consume_token(parser);
    } else {
        parse_variable(parser);
    }
    return parse_suffixes(parser, is_after_call);
}

/* Parses the rest of a statement that begins with a call or a variable. */
static void finish_call_or_assignment(WaitParser *parser, bool assigns_handler) {
    while (accept_token(parser, ",")) parse_suffixed_expression(parser);
    if (accept_token(parser, "=")) parse_expressions(parser, assigns_handler);
}

static void parse_operand(WaitParser *parser, bool can_wait) {
    if (is_next_token(parser, "..."))
        parser->function.last_varargs = consume_token(parser).text.data;
    else if (accept_token(parser, "function"))
        parse_function(parser, can_wait);
    else if (is_next_token(parser, "{"))
        parse_table(parser);
    else if (parser->token.kind == TOKEN_STRING || parser->token.kind == TOKEN_NUMBER || is_next_token(parser, "nil") ||
             is_next_token(parser, "true") || is_next_token(parser, "false"))
        consume_token(parser);
    else
        parse_suffixed_expression(parser);
}

static void parse_expression(WaitParser *parser, bool can_wait) {
    do {
        for (; parser->token.kind == TOKEN_OPERATOR; can_wait = false) consume_token(parser);
        parse_operand(parser, can_wait);
    } while (parser->token.kind == TOKEN_OPERATOR);
}

/* Parses what follows the word `wait`. */
static void parse_wait_arguments(WaitParser *parser) {
    const char *position = parser->previous_end;
    if (parse_arguments(parser, false) != 1) set_error(parser, position, ARGUMENT_COUNT_ERROR);
    if (!is_at_suffix(parser)) return;
    set_error(parser, position, WAIT_AS_VALUE_ERROR);
    finish_call_or_assignment(parser, parse_suffixes(parser, false));
}

static void parse_call_or_assignment(WaitParser *parser) {
    finish_call_or_assignment(parser, parse_suffixed_expression(parser));
}

/* Parses what follows the word `function` at the start of a statement. */
static void parse_named_function(WaitParser *parser) {
    bool is_handler = false;
    parse_variable(parser);
    while (accept_token(parser, ".") || accept_token(parser, ":"))
        is_handler = is_handler_key(parser, consume_token(parser).text);
    parse_function(parser, is_handler);
}

static bool is_at_wait_call(const WaitParser *parser) {
    return is_at_wait(parser) && is_arguments_start(peek_token(parser));
}

/* Marks */

static Construct *get_current_construct(const WaitParser *parser) {
    return &parser->syntax->constructs.items[parser->function.construct_index];
}

static void add_mark(WaitParser *parser, MarkKind kind, Slice text) {
    uint32_t construct_index = kind == MARK_BREAK ? parser->function.loop_index : parser->function.construct_index;
    array_push(&parser->syntax->marks, (Mark){.kind = kind, .construct_index = construct_index, .text = text});
}

/* Consumes the next token, and marks it. */
static void mark_token(WaitParser *parser, MarkKind kind) { add_mark(parser, kind, consume_token(parser).text); }

/* Adds an empty mark before the next token. */
static void mark_before(WaitParser *parser, MarkKind kind) {
    add_mark(parser, kind, (Slice){parser->token.text.data, 0});
}

/* Adds an empty mark after the last consumed token. */
static void mark_after(WaitParser *parser, MarkKind kind) { add_mark(parser, kind, (Slice){parser->previous_end, 0}); }

/* Blocks */

static bool parse_statement(WaitParser *parser);

static bool is_at_block_end(const WaitParser *parser) {
    return parser->token.kind == TOKEN_END || is_next_token(parser, "end") || is_next_token(parser, "else") ||
           is_next_token(parser, "elseif") || is_next_token(parser, "until");
}

/* `shadow_mask` holds the globals that the parameters or loop variables shadow. The condition of an `until` is part of
 * the block. */
static void parse_block(WaitParser *parser, unsigned shadow_mask) {
    unsigned outer_shadow_mask = parser->shadow_mask;
    const char *label = nullptr;
    int waiting_statement_count = 0;
    parser->shadow_mask |= shadow_mask;
    while (!is_at_block_end(parser)) {
        const char *start = parser->token.text.data;
        if (is_next_token(parser, "::")) label = start;
        if (!parse_statement(parser)) continue;
        if (!waiting_statement_count++ && !get_current_construct(parser)->depth) parser->function.first_wait = start;
        if (++parser->consecutive_wait_count > MAX_CONSECUTIVE_WAIT_COUNT)
            set_error(parser, start, TOO_MANY_WAITS_ERROR);
    }
    if (is_next_token(parser, "until")) {
        mark_token(parser, MARK_UNTIL);
        parse_expression(parser, false);
    }
    mark_after(parser, MARK_BLOCK_END);
    parser->syntax->marks.items[parser->syntax->marks.count - 1].waiting_statement_count = waiting_statement_count;
    if (waiting_statement_count) get_current_construct(parser)->has_wait = true;
    if (waiting_statement_count && label) set_error(parser, label, LABEL_ERROR);
    parser->consecutive_wait_count -= waiting_statement_count;
    parser->shadow_mask = outer_shadow_mask;
}

/* Parses a function body. Its marks and constructs are discarded if neither it nor an inner function waits. */
static void parse_body(WaitParser *parser, bool can_wait, unsigned shadow_mask) {
    WaitSyntax *syntax = parser->syntax;
    FunctionState outer = parser->function, *current = &parser->function;
    uint32_t mark_count = syntax->marks.count;
    size_t outer_wait_count = parser->wait_count;
    *current = (FunctionState){.can_wait = can_wait, .construct_index = syntax->constructs.count};
    array_push(&syntax->constructs, (Construct){.kind = CONSTRUCT_FUNCTION});
    parse_block(parser, shadow_mask);
    if (current->first_wait && current->close_variable)
        set_error(parser, current->close_variable, CLOSE_VARIABLE_ERROR);
    if (current->first_wait && current->last_varargs && current->last_varargs > current->first_wait)
        set_error(parser, current->last_varargs, VARARGS_ERROR);
    if (parser->wait_count == outer_wait_count) {
        syntax->marks.count = mark_count;
        syntax->constructs.count = current->construct_index;
    }
    parser->function = outer;
}

static void parse_function(WaitParser *parser, bool can_wait) {
    unsigned shadow_mask = 0;
    while (!accept_token(parser, ")")) shadow_mask |= declare_local(parser, consume_token(parser).text);
    parse_body(parser, can_wait, shadow_mask);
    consume_token(parser);
}

/* Statements that can contain a wait. Each function starts after the first token. */

static void parse_wait(WaitParser *parser) {
    const char *position = parser->previous_end;
    if (!parser->function.can_wait) set_error(parser, position, NOT_IN_HANDLER_ERROR);
    parse_wait_arguments(parser);
    get_current_construct(parser)->has_wait = true;
    parser->wait_count++;
    int nesting_level = parser->consecutive_wait_count + get_current_construct(parser)->depth;
    if (nesting_level <= parser->max_nesting_level) return;
    parser->max_nesting_level = nesting_level;
    parser->deepest_wait = position;
}

static void parse_do(WaitParser *parser) {
    parse_block(parser, 0);
    consume_token(parser);
}

static void parse_if(WaitParser *parser) {
    do {
        parse_expression(parser, false);
        consume_token(parser);
        parse_block(parser, 0);
    } while (accept_token(parser, "elseif"));
    if (accept_token(parser, "else")) parse_block(parser, 0);
    consume_token(parser);
}

static void parse_loop_body(WaitParser *parser, unsigned shadow_mask) {
    uint32_t outer_index = parser->function.loop_index;
    parser->function.loop_index = parser->function.construct_index;
    parse_block(parser, shadow_mask);
    parser->function.loop_index = outer_index;
}

static void parse_repeat(WaitParser *parser) { parse_loop_body(parser, 0); }

static void parse_while(WaitParser *parser) {
    parse_expression(parser, false);
    mark_after(parser, MARK_CONDITION);
    mark_token(parser, MARK_DO);
    parse_loop_body(parser, 0);
    consume_token(parser);
}

static void parse_range(WaitParser *parser) {
    get_current_construct(parser)->kind = CONSTRUCT_NUMERIC_FOR;
    parse_expression(parser, false);
    mark_token(parser, MARK_LIMIT);
    parse_expression(parser, false);
    if (is_next_token(parser, ",")) {
        mark_token(parser, MARK_STEP);
        parse_expression(parser, false);
    } else {
        mark_after(parser, MARK_NO_STEP);
    }
}

static void parse_for(WaitParser *parser) {
    const char *start = parser->token.text.data;
    unsigned shadow_mask = 0;
    for (; !is_next_token(parser, "=") && !is_next_token(parser, "in"); mark_token(parser, MARK_VARIABLES))
        shadow_mask |= declare_local(parser, parser->token.text);
    get_current_construct(parser)->variables = slice_from_range(start, parser->previous_end);
    bool is_numeric = is_next_token(parser, "=");
    mark_token(parser, MARK_VARIABLES);
    mark_before(parser, MARK_VALUES);
    if (is_numeric)
        parse_range(parser);
    else
        parse_expressions(parser, false);
    mark_token(parser, MARK_DO);
    parse_loop_body(parser, shadow_mask);
    consume_token(parser);
}

/* Parses a construct of the given `kind`, and returns whether it contains a wait. */
static bool parse_construct(WaitParser *parser, ConstructKind kind, void (*parse_remainder)(WaitParser *parser)) {
    uint32_t outer_index = parser->function.construct_index;
    Construct construct = {.kind = kind, .depth = get_current_construct(parser)->depth + 1};
    parser->function.construct_index = parser->syntax->constructs.count;
    array_push(&parser->syntax->constructs, construct);
    mark_before(parser, MARK_BEGIN);
    mark_token(parser, MARK_KEYWORD);
    parse_remainder(parser);
    mark_after(parser, MARK_END);
    bool has_wait = get_current_construct(parser)->has_wait;
    parser->function.construct_index = outer_index;
    return has_wait;
}

/* Other statements */

static void parse_local(WaitParser *parser) {
    if (accept_token(parser, "function")) {
        parser->shadow_mask |= declare_local(parser, consume_token(parser).text);
        parse_function(parser, false);
        return;
    }
    unsigned shadow_mask = 0;
    do {
        shadow_mask |= declare_local(parser, consume_token(parser).text);
        if (!accept_token(parser, "<")) continue;
        if (is_next_token(parser, "close")) parser->function.close_variable = parser->token.text.data;
        consume_token(parser);
        consume_token(parser);
    } while (accept_token(parser, ","));
    if (accept_token(parser, "=")) parse_expressions(parser, false);
    parser->shadow_mask |= shadow_mask;
}

static void parse_return(WaitParser *parser) {
    mark_before(parser, MARK_RETURN);
    consume_token(parser);
    if (!is_at_block_end(parser) && !is_next_token(parser, ";")) parse_expressions(parser, false);
    accept_token(parser, ";");
    mark_after(parser, MARK_RETURN_END);
}

static void parse_plain_statement(WaitParser *parser) {
    if (accept_token(parser, "local")) {
        parse_local(parser);
    } else if (accept_token(parser, "function")) {
        parse_named_function(parser);
    } else if (is_next_token(parser, "return")) {
        parse_return(parser);
    } else if (is_next_token(parser, "break")) {
        mark_token(parser, MARK_BREAK);
    } else if (is_next_token(parser, "goto") || is_next_token(parser, "::")) {
        bool is_label = consume_token(parser).kind == TOKEN_PUNCTUATION;
        check_reserved_name(parser, consume_token(parser).text);
        if (is_label) consume_token(parser);
    } else if (!accept_token(parser, ";")) {
        parse_call_or_assignment(parser);
    }
}

/* Returns whether the statement contains a wait. */
static bool parse_statement(WaitParser *parser) {
    static const struct {
        const char *keyword;
        ConstructKind kind;
        void (*parse_remainder)(WaitParser *parser);
    } CONSTRUCTS[] = {{"if", CONSTRUCT_BRANCH, parse_if},
                      {"do", CONSTRUCT_BRANCH, parse_do},
                      {"for", CONSTRUCT_GENERIC_FOR, parse_for},
                      {"while", CONSTRUCT_WHILE, parse_while},
                      {"repeat", CONSTRUCT_REPEAT, parse_repeat}};
    if (is_at_wait_call(parser)) return parse_construct(parser, CONSTRUCT_WAIT, parse_wait);
    for (size_t i = 0; i < G_N_ELEMENTS(CONSTRUCTS); i++)
        if (is_next_token(parser, CONSTRUCTS[i].keyword))
            return parse_construct(parser, CONSTRUCTS[i].kind, CONSTRUCTS[i].parse_remainder);
    parse_plain_statement(parser);
    return false;
}

WaitResult wait_parse_source(Slice source, WaitSourceKind source_kind, WaitSyntax *syntax) {
    WaitParser parser = {
        .source = source, .rest = source, .source_kind = source_kind, .token.text.data = source.data, .syntax = syntax};
    consume_token(&parser);
    parse_body(&parser, source_kind == WAIT_IN_SCRIPT, 0);
    if (parser.wait_count && parser.reserved_name) set_error(&parser, parser.reserved_name, RESERVED_NAME_ERROR);
    if (parser.wait_count && !parser.result.error)
        parser.result.line = lexer_get_line_number(source, parser.deepest_wait);
    return parser.result;
}
