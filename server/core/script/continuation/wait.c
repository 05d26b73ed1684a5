/* A statement that contains a wait, and the rest of its block, become
 *
 *     local rest goto define ::run:: do STATEMENT end ::define:: function rest() REST end goto run
 *
 * The jumps define `rest` before the statement runs, without moving its text, and this form uses only one of the
 * compiler's nesting levels. A wait passes `rest` to `after` and returns. Any other statement ends by calling `rest`.
 * A loop becomes a function, `pass`, that calls itself. All of these are tail calls, so the stack does not grow. */
#include "core/script/continuation/wait.h"

#include "core/script/continuation/lexer.h"

/* Placeholders in the templates: `$` is WAIT_PREFIX. `#` is the construct's depth, which keeps its names distinct
 * from those of enclosing constructs. `@` is the variable list of a `for`, and `%` is a list of as many generated
 * names. */

static const char PROLOGUE[] = "local $after,$check=after,_ENV['" WAIT_LOOP_CHECK_NAME "'];";
static const char OPEN_STATEMENT[] = "local $rest# goto $define# ::$run#:: do";
static const char OPEN_REST[] = "end ::$define#:: function $rest#()";
static const char CLOSE_REST[] = "end goto $run#";

/* The replacement for each kind of mark, unless TEMPLATES has one for the construct. A mark with neither is
 * unchanged. */
static const char *const DEFAULT_TEMPLATES[MARK_KIND_COUNT] = {[MARK_BEGIN] = OPEN_STATEMENT,
                                                               [MARK_VARIABLES] = "",
                                                               [MARK_BREAK] = "do return $rest#() end",
                                                               [MARK_RETURN] = "do",
                                                               [MARK_RETURN_END] = "end"};

static const char *const TEMPLATES[CONSTRUCT_KIND_COUNT][MARK_KIND_COUNT] = {
    [CONSTRUCT_WAIT] = {[MARK_KEYWORD] = "$after(", [MARK_END] = ",$rest#) return"},
    [CONSTRUCT_BRANCH] = {[MARK_BLOCK_END] = "return $rest#()", [MARK_END] = "return $rest#()"},
    [CONSTRUCT_WHILE] = {[MARK_KEYWORD] = "local function $pass#($again) if",
                         [MARK_CONDITION] = "then",
                         [MARK_DO] = "if $again then $check() end",
                         [MARK_BLOCK_END] = "return $pass#(true)",
                         [MARK_END] = "return $rest#() end return $pass#()"},
    [CONSTRUCT_REPEAT] = {[MARK_KEYWORD] = "local function $pass#()",
                          [MARK_UNTIL] = "if",
                          [MARK_BLOCK_END] = "then return $rest#() end $check() return $pass#()",
                          [MARK_END] = "end return $pass#()"},
    /* Each iteration starts a real loop at the previous value and takes its second value, so that Lua's own rules
     * for counting apply. */
    [CONSTRUCT_NUMERIC_FOR] = {[MARK_KEYWORD] = "",
                               [MARK_VALUES] = "local $from=",
                               [MARK_LIMIT] = "local $limit=",
                               [MARK_STEP] = "local $step=",
                               [MARK_NO_STEP] = "local $step=1",
                               [MARK_DO] = ("local function $pass#($from,$again) for $at#=$from,$limit,$step do "
                                            "if $again then $again=false else local @=$at#;"),
                               [MARK_BLOCK_END] = "return $pass#($at#,true)",
                               [MARK_END] = "end return $rest#() end return $pass#($from)"},
    /* A real loop calls the iterator, so that the errors are Lua's own. That loop cannot contain the body, because
     * it allows no tail call. */
    [CONSTRUCT_GENERIC_FOR] = {[MARK_KEYWORD] = "",
                               [MARK_VALUES] = ("local function $next(...) for % in ... do return v1,% end end "
                                                "local $iterator,$state,$from,$closing="),
                               [MARK_DO] = ("local function $pass#($from) "
                                            "local $at#,@=$next($iterator,$state,$from,$closing) if $at#~=nil then"),
                               [MARK_BLOCK_END] = "return $pass#($at#)",
                               [MARK_END] = "return $rest#() end return $pass#($from)"},
};

static void append_variables(Buffer *out, Slice variables, bool use_generated_names) {
    int count = 0;
    for (Token token; (token = lexer_read_token(&variables)).kind != TOKEN_END;) {
        if (use_generated_names && token.kind == TOKEN_WORD)
            buffer_printf(out, "v%d", ++count);
        else
            buffer_append(out, token.text);
    }
}

static void append_template(Buffer *out, const char *template, Construct construct) {
    buffer_append_byte(out, ' ');
    for (; *template; template++) {
        switch (*template) {
        case '$': buffer_append_string(out, WAIT_PREFIX); break;
        case '#': buffer_printf(out, "%d", construct.depth); break;
        case '@':
        case '%': append_variables(out, construct.variables, *template == '%'); break;
        default: buffer_append_byte(out, *template);
        }
    }
    buffer_append_byte(out, ' ');
}

static void append_mark(Buffer *out, const Mark *mark, Construct construct) {
    const char *template = TEMPLATES[construct.kind][mark->kind];
    if (!template) template = DEFAULT_TEMPLATES[mark->kind];
    if (template)
        append_template(out, template, construct);
    else
        buffer_append(out, mark->text);
    if (mark->kind == MARK_END) append_template(out, OPEN_REST, construct);
    for (int i = 0; i < mark->waiting_statement_count; i++)
        append_template(out, CLOSE_REST, (Construct){.depth = construct.depth + 1});
}

static void append_rewritten(Buffer *out, Slice source, const WaitSyntax *syntax) {
    const char *copied_end = source.data;
    append_template(out, PROLOGUE, (Construct){});
    array_each (mark, &syntax->marks) {
        Construct construct = syntax->constructs.items[mark->construct_index];
        if (!construct.has_wait) continue;
        buffer_append(out, slice_from_range(copied_end, mark->text.data));
        append_mark(out, mark, construct);
        copied_end = slice_get_end(mark->text);
    }
    buffer_append(out, slice_from_range(copied_end, slice_get_end(source)));
}

WaitResult wait_rewrite(Slice source, WaitSourceKind source_kind, Buffer *out) {
    if (!lexer_has_word(source, SLICE("wait"))) return (WaitResult){};
    WaitSyntax syntax = {};
    WaitResult result = wait_parse_source(source, source_kind, &syntax);
    if (!result.error && syntax.marks.count) append_rewritten(out, source, &syntax);
    array_free(&syntax.constructs);
    array_free(&syntax.marks);
    return result;
}
