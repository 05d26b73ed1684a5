/* Tests of the wait rewrite: random programs compared with real coroutines, and edge cases. */
#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "timer_fixture.h"

constexpr int PROGRAM_COUNT = 3000;
constexpr int MAX_BLOCK_DEPTH = 4;

/* The grammar of the random programs. Spaces separate tokens, and a capital letter is a nonterminal. */

static const char PRELUDE[] =
    "local trace, a, b, c, closures, steps_left = self, 1, 2, 3, {}, 12 local k <const> = 7 "
    "local function can_continue() steps_left = steps_left - 1 return steps_left > 0 end "
    "local function iterate_to(last, index) if index < last then return index + 1, index * 2 end end "
    "local function count_down(n) return function() n = n - 1 return n > 0 and n or nil end end;";

static const char *const SIMPLE_STATEMENTS[] = {"wait ( 1 )",
                                                "wait ( 2 ) ;",
                                                "wait '3'",
                                                "wait [[4]]",
                                                "wait ( math . abs ( V ) < 3 and 5 or 6 )",
                                                "trace ( now ( ) , a , b , c , k )",
                                                "trace ( E )",
                                                "trace ( 'wait(1)--' , \"end\\\"\" , [==[]]\nwait(1)]==] )",
                                                "; ( trace ) ( E )",
                                                "V = E",
                                                "V , V = E , E",
                                                "local V = E",
                                                "local k <const> = E",
                                                "closures [ # closures + 1 ] = function ( ) V = V + 1 return V end",
                                                "for _ , f in ipairs ( closures ) do trace ( f ( ) ) end",
                                                "do local t = { wait = trace } t . wait ( E ) end",
                                                "do local wait = trace wait ( E ) end",
                                                "for i = 1 , 3 do if C then goto wait end trace ( i ) :: wait :: end",
                                                "if C and C and C then X end",
                                                nullptr};
static const char *const COMPOUND_STATEMENTS[] = {"do B end",
                                                  "if C then B end",
                                                  "if C then B else B end",
                                                  "if C then B elseif C then B elseif C then B else B end",
                                                  "while can_continue ( ) and C do L end",
                                                  "repeat L until not can_continue ( ) or C",
                                                  "repeat local done = not can_continue ( ) or C L until done",
                                                  "for V = R do L end",
                                                  "for V = R do L end",
                                                  "for V , w in I do trace ( w ) L end",
                                                  "for _ , _ in I do L end",
                                                  "for w in ( 'x,y' ) : gmatch '%a' do L end",
                                                  nullptr};
static const char *const RANGES[] = {"1 , 3",
                                     "1 , 2.5",
                                     "3 , 1 , - 1",
                                     "2 , 1",
                                     "0.1 , 0.35 , 1e-1",
                                     "1 , 0 , -.5",
                                     "E % 3 , 2",
                                     "math . maxinteger - 1 , math . maxinteger",
                                     "math . maxinteger - 2 , math . huge , 2",
                                     "math . mininteger + 1 , - math . huge , - 1",
                                     "math . mininteger , math . maxinteger , math . maxinteger",
                                     "1.0 , 0 / 0",
                                     "1 , 2 , C and 1 or C and 0x.8p+1 or F",
                                     "C and 1 or C and 2 or F , 2",
                                     nullptr};
static const char *const ITERATORS[] = {"ipairs { 4 , 5 }",
                                        "pairs { 6 , 7 ; 8 }",
                                        "iterate_to , 2 , 0",
                                        "count_down ( 3 )",
                                        "ipairs { }",
                                        "C and count_down ( 2 ) or C and count_down ( 3 ) or F",
                                        nullptr};
static const char *const EXPRESSIONS[] = {"V",         "k",      "2",          "0.5",  "( V + 1 )",
                                          "V * 2 - V", "V // 2", "# closures", nullptr};
static const char *const CONDITIONS[] = {"V < V", "V ~= 2",         "V >= k", "steps_left % 2 == 0",
                                         "true",  "closures [ 1 ]", nullptr};
static const char *const INVALID_OPERANDS[] = {"0", "nil", "'1'", "closures . none . more", nullptr};
static const char *const FAILING_STATEMENTS[] = {"error ( 'stop' )",
                                                 "a = closures . none + 1",
                                                 "while a . b do wait ( 1 ) end",
                                                 "repeat wait ( 1 ) until a . b",
                                                 "for i = 1 , a . b do wait ( 1 ) end",
                                                 nullptr};
static const char *const VARIABLES[] = {"a", "b", "c", nullptr};
static const char *const SEPARATORS[] = {
    " ", " ", " ", " ", " ", "\t\v\f", "\n", "\r\n", "\r", " --wait(\n", "\n", " --[=[ ]] wait(1)\n]=]", nullptr};

static const char *const *const RULES[128] = {['R'] = RANGES,     ['I'] = ITERATORS,        ['E'] = EXPRESSIONS,
                                              ['C'] = CONDITIONS, ['F'] = INVALID_OPERANDS, ['X'] = FAILING_STATEMENTS,
                                              ['V'] = VARIABLES};

typedef struct {
    GRand *random;
    Buffer text;
    int block_depth;
    int loop_depth;
} ProgramGenerator;

static int get_random_below(ProgramGenerator *generator, int limit) {
    return g_rand_int_range(generator->random, 0, limit);
}

static const char *pick_choice(ProgramGenerator *generator, const char *const *choices) {
    return choices[get_random_below(generator, (int)g_strv_length((char **)choices))];
}

static void write_block(ProgramGenerator *generator, bool is_loop);

static void write_rule(ProgramGenerator *generator, const char *rule) {
    for (Slice rest = slice_from_string(rule); rest.length;) {
        Slice token = slice_pop_token(&rest, ' ');
        if (slice_equals_string(token, "B") || slice_equals_string(token, "L")) {
            write_block(generator, slice_equals_string(token, "L"));
        } else if (token.length == 1 && RULES[(int)*token.data]) {
            write_rule(generator, pick_choice(generator, RULES[(int)*token.data]));
        } else {
            buffer_append(&generator->text, token);
            buffer_append_string(&generator->text, pick_choice(generator, SEPARATORS));
        }
    }
}

static void write_block(ProgramGenerator *generator, bool is_loop) {
    generator->block_depth++;
    generator->loop_depth += is_loop;
    for (int remaining_count = generator->block_depth == 1 ? 4 : get_random_below(generator, 5); remaining_count;
         remaining_count--) {
        bool is_compound = get_random_below(generator, 2 * MAX_BLOCK_DEPTH) < MAX_BLOCK_DEPTH - generator->block_depth;
        write_rule(generator, pick_choice(generator, is_compound ? COMPOUND_STATEMENTS : SIMPLE_STATEMENTS));
    }
    if (generator->loop_depth && !get_random_below(generator, 4))
        write_rule(generator, get_random_below(generator, 2) ? "if C then break end trace ( 0 )" : "break trace ( 0 )");
    if (!get_random_below(generator, 20))
        write_rule(generator, get_random_below(generator, 2) ? "return" : "return trace ( E ) ;");
    generator->loop_depth -= is_loop;
    generator->block_depth--;
}

/* Running the programs as coroutines in upstream Lua. */

static int trace_upstream_arguments(lua_State *lua) {
    timer_fixture_append_arguments(lua, lua_touserdata(lua, lua_upvalueindex(1)));
    return 0;
}

static const char COROUTINE_RUNNER[] =
    "local source, trace = ...\n"
    "local clock, thread = 0.0, coroutine.create(assert(load('local self = ...;' .. source, '@test')))\n"
    "wait, now = coroutine.yield, function() return clock end\n"
    "while true do\n"
    "  local is_ok, result = coroutine.resume(thread, trace)\n"
    "  if not is_ok then return result end\n"
    "  if coroutine.status(thread) == 'dead' then return end\n"
    "  clock = clock + result\n"
    "end";

static void run_as_coroutine(lua_State *lua, const char *source, Buffer *trace) {
    lua_pushvalue(lua, 1);
    lua_pushstring(lua, source);
    lua_pushlightuserdata(lua, trace);
    lua_pushcclosure(lua, trace_upstream_arguments, 1);
    if (lua_pcall(lua, 2, 1, 0) != LUA_OK) fail_msg("%s in\n%s", lua_tostring(lua, -1), source);
    if (!lua_isnil(lua, -1)) buffer_printf(trace, "error: %s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
}

/* A local that is live across a wait becomes an upvalue, which changes the final parenthesis of Lua's error
 * messages. */
static Slice strip_variable_kind(const char *trace) {
    const char *error = strstr(trace, "error: "), *kind = error ? strstr(error, " (") : nullptr;
    return kind ? slice_from_range(trace, kind) : slice_from_string(trace);
}

static void test_random_programs_match_coroutines(void **state) {
    lua_State *upstream = luaL_newstate();
    luaL_openlibs(upstream);
    assert_int_equal(luaL_loadstring(upstream, COROUTINE_RUNNER), LUA_OK);
    int failure_count = 0;
    for (guint32 seed = 0; seed < PROGRAM_COUNT; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(Buffer) expected = {};
        ProgramGenerator generator = {.random = random};
        buffer_append_string(&generator.text, PRELUDE);
        write_rule(&generator, "B");
        const char *source = buffer_get_string(&generator.text);
        g_autofree char *file = g_strconcat("return { GoCommand = function(self) ", source, " end }", nullptr);
        run_as_coroutine(upstream, source, &expected);
        const char *trace = seed % 2 ? timer_fixture_run_file(*state, file) : timer_fixture_run_script(*state, source);
        if (!slice_equals(strip_variable_kind(trace), strip_variable_kind(buffer_get_string(&expected))))
            fail_msg("seed %u:\n%s\nexpected %s\n but got %s", seed, source, buffer_get_string(&expected), trace);
        failure_count += strstr(trace, "error: ") != nullptr;
        buffer_free(&generator.text);
    }
    lua_close(upstream);
    assert_in_range(failure_count, PROGRAM_COUNT / 20, PROGRAM_COUNT / 2);
}

/* Edge cases */

typedef struct {
    const char *source;
    const char *expected_prefix;
} TestCase;

static void assert_has_prefix(const char *trace, const char *prefix, const char *source) {
    if (!g_str_has_prefix(trace, prefix)) fail_msg("%s\nexpected %s...\n but got %s", source, prefix, trace);
}

#define WAIT_AS_VALUE_ERROR ": wait must be a statement of its own"
#define NOT_IN_HANDLER_ERROR ": wait works only in a handler's own body"

static void test_typed_scripts_wait_or_are_rejected(void **state) {
    static const TestCase CASES[] = {
        {"wait(1)self(now())--", "1.0 "},
        {"if(self)then wait'1's=nil end", "error: test:1: scripts cannot set the global \"s\""},
        {"\nwait('soon')\n\nself()", "error: test:2: a time is"},
        {"local t = {} for i = 1, 200 do t = { t } end\nwait(1)\nself(t)",
         "error: test:2: cannot save closure: captured values"},
        {"local t = {} for i = 1, 200 do t = { t } end wait(1) self('unused')", "unused "},
        {"for i = 1, 3000 do if i == 3000 then wait(1) self(i) end end", "3000 "},
        {"local after = 5 wait(1) self(after)", "5 "},
        {"local x = select('#', ...) wait(1) self(x, (function(...) return ... end)(2))", "1 2 "},
        {"after(1, function() wait(2) self(now()) end) wait(1) self(now())", "1.0 3.0 "},
        {"local function wait(n) if n > 0 then wait(n - 1) end self(n) end wait(1)", "0 1 "},
        {"for _, wait in ipairs{ self } do wait(7) end wait(1) self(now())", "7 1.0 "},
        {"(function(wait) wait(7) end)(self) wait(1) self(now())", "7 1.0 "},
        {"repeat local wait = true until wait self(now())", "0.0 "},
        {"local t = {} function t:wait(n) return n end self(t:wait(7), now())", "7 0.0 "},
        {"local _ENV = { wait = self } wait(7)", "7 "},
        {"local _W_rest1 = 'wait' self(_W_rest1)", "wait "},
        {"wait(1)\r\nif then", "refused: test:2: unexpected symbol near 'then'"},
        {"\r\n\n\rlocal x = wait(1)", "refused: test:3" WAIT_AS_VALUE_ERROR},
        {"return wait(1)", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"pcall(wait, 1)", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"local wait = wait", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"wait = 1", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"function wait() end", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"wait(1).x, self.y = 1, 2", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"wait(1)\n(self)()", "refused: test:1" WAIT_AS_VALUE_ERROR},
        {"pcall(function()\nwait(1) end)", "refused: test:2" NOT_IN_HANDLER_ERROR},
        {"local function f() wait(1) end after(1, f)", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"local after = pcall after(1, function() wait(1) end)", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"self.after(1, function() wait(1) end)", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"local t = { GoCommand = function() wait(1) end }", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"wait()", "refused: test:1: wait takes one time"},
        {"wait(1, self)", "refused: test:1: wait takes one time"},
        {"\n::top:: if self then wait(1) end goto top", "refused: test:2: a block that waits cannot have a label"},
        {"wait(1)\nself(...)", "refused: test:2: \"...\" does not last"},
        {"\nlocal x <close> = nil wait(1)", "refused: test:2: a function that waits cannot have a <close>"},
        {"wait(1)\n_W_rest1()", "refused: test:2: names that begin with _W_"},
        {"local function f(_W_after) end wait(1)", "refused: test:1: names that begin with _W_"},
        {"goto _W_run1 ::_W_run1:: after(1, function() wait(1) end)", "refused: test:1: names that begin with _W_"},
    };
    for (const TestCase *test_case = CASES; test_case < CASES + G_N_ELEMENTS(CASES); test_case++)
        assert_has_prefix(timer_fixture_run_script(*state, test_case->source), test_case->expected_prefix,
                          test_case->source);
}

static void test_only_handlers_can_wait_in_a_file(void **state) {
    static const TestCase CASES[] = {
        {"t.GoCommand = function%s", "1.0 "},
        {"t['GoCommand'] = function%s", "1.0 "},
        {"function t.GoCommand%s", "1.0 "},
        {"t.GoCommand = ({ gocommand = function%s }).gocommand", "1.0 "},
        {"t.GoCommand = ({ Effect = function%s }).Effect", "1.0 "},
        {"t.GoCommand = ({ [ [[lua:]] .. 'x' ] = function%s })['lua:x']", "1.0 "},
        {"local function make() return { GoCommand = function%s } end t = make()", "1.0 "},
        {"t.GoCommand = function(self) pcall(function() after(1, function() wait(1) self(now()) end) end) end", "2.0 "},
        {"local function go%s t.GoCommand = go", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"local GoCommand = function%s", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"t.Command = function%s", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"t.GoCommand = pcall(function%s)", "refused: test:1" NOT_IN_HANDLER_ERROR},
        {"\nwait(1) t.GoCommand = function%s", "refused: test:2" NOT_IN_HANDLER_ERROR},
        {"local n = 0 t.GoCommand = function() wait(1) n = 1 end", "refused: test:1: this function changes \"n\""},
    };
    for (const TestCase *test_case = CASES; test_case < CASES + G_N_ELEMENTS(CASES); test_case++) {
        g_autofree char *middle = g_strdup_printf(test_case->source, "(self) wait(1) self(now()) end");
        g_autofree char *source = g_strconcat("local t = {} ", middle, " return t", nullptr);
        assert_has_prefix(timer_fixture_run_file(*state, source), test_case->expected_prefix, source);
    }
}

static const char *run_repeated(TimerFixture *fixture, int repeat_count, const char *opening, const char *middle,
                                const char *closing) {
    g_auto(Buffer) source = {};
    for (int i = 0; i < repeat_count; i++) buffer_append_string(&source, opening);
    buffer_append_string(&source, middle);
    for (int i = 0; i < repeat_count; i++) buffer_append_string(&source, closing);
    return timer_fixture_run_script(fixture, buffer_get_string(&source));
}

static void test_size_limits_are_reachable_and_reported(void **state) {
    assert_string_equal(run_repeated(*state, 150, "wait(1) local x = 1\n", "self(now())", ""), "150.0 ");
    assert_string_equal(run_repeated(*state, 100, "do wait(1) wait(1) wait(1) end ", "self(now())", ""), "300.0 ");
    assert_has_prefix(run_repeated(*state, 151, "wait(1)\n", "", ""), "refused: test:151: there can be at most", "");
    assert_string_equal(run_repeated(*state, 20, "for i = 1, 1 do ", "wait(1) self(now())", " end"), "1.0 ");
    assert_has_prefix(run_repeated(*state, 90, "while true do\n", "wait(1)", " end"), "refused: test:91: with its", "");
    assert_string_equal(run_repeated(*state, 1000, "", "wait(1) local _ = self(now())", " or 1"), "1.0 ");
    assert_has_prefix(run_repeated(*state, 1001, "", "local _ = 1", " and 1"), "refused: A typed script can use", "");
}

/* A builder might type any prefix of a program, and most prefixes are not valid Lua. */
static void test_truncated_sources_get_upstream_syntax_errors(void **state) {
    static const char PROGRAM[] = "for i = 0x1p-1, 1 do --[==[ é ]==] wait [=[1]=] self('\\'', \"\\\\\", ... ~= i) end";
    lua_State *upstream = luaL_newstate();
    for (size_t length = 1; length < strlen(PROGRAM); length++, lua_settop(upstream, 0)) {
        if (luaL_loadbuffer(upstream, PROGRAM, length, "@test") == LUA_OK) continue;
        g_autofree char *source = g_strndup(PROGRAM, length);
        assert_string_equal(timer_fixture_run_script(*state, source),
                            lua_pushfstring(upstream, "refused: %s", lua_tostring(upstream, -1)));
    }
    lua_close(upstream);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_programs_match_coroutines),
        cmocka_unit_test(test_typed_scripts_wait_or_are_rejected),
        cmocka_unit_test(test_only_handlers_can_wait_in_a_file),
        cmocka_unit_test(test_size_limits_are_reachable_and_reported),
        cmocka_unit_test(test_truncated_sources_get_upstream_syntax_errors),
    };
    return cmocka_run_group_tests(tests, timer_fixture_set_up, timer_fixture_tear_down);
}
