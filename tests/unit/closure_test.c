/* The values that a saved closure has captured are unchanged when it is restored. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "timer_fixture.h"

constexpr unsigned GRAPH_COUNT = 1000;

/* Builds a random graph of tables and functions, and traces its observable state twice: immediately, and from a
 * timer. Inspecting the graph changes counters that its functions share, so the traces match only if `after` copied
 * the graph when it was called. */
static const char GRAPH_SOURCE_FORMAT[] =
    "local FROZEN = { 10, 20, nil, 40, inner = { name = 'constant' } }\n"
    "local SIMPLE = { 0, -1, 1.0, -0.0, 0.1, 2^53, 1/0, 0/0, math.maxinteger, math.mininteger, true, false,\n"
    "                 '', 'a\\0b', ('long'):rep(20) }\n"
    "local KEYS = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 17, 0, -1, 1.5, 'x', 'y', true, false }\n"
    "return { GoCommand = function(trace)\n"
    "  local seed, nodes = %u, { FROZEN, FROZEN.inner, math.floor }\n"
    "  local function pick(list)\n"
    "    seed = seed * 6364136223846793005 + 1442695040888963407\n"
    "    return list[(seed >> 33) %% #list + 1]\n"
    "  end\n"
    "  local function pick_value() return pick(pick{ SIMPLE, nodes }) end\n"
    "  local tables, constructors = {}, {}\n"
    "  constructors[1] = function() return {} end\n"
    "  constructors[2] = function() return { pick_value(), nil, pick_value(), nil, nil, pick_value() } end\n"
    "  constructors[3] = function() return { nil, pick_value(), nil, nil } end\n"
    "  constructors[4] = function()\n"
    "    local captured = pick_value()\n"
    "    return setmetatable({}, { __call = function() return captured end, __index = { y = pick_value() } })\n"
    "  end\n"
    "  for i = 1, 6 do\n"
    "    local count, captured, words = 0, pick_value(), ('p q r'):gmatch('%%a')\n"
    "    tables[i] = pick(constructors)()\n"
    "    table.insert(nodes, tables[i])\n"
    "    table.insert(nodes, function() count = count + 1 return captured end)\n"
    "    local function replace_captured() captured = pick_value() return words() end\n"
    "    table.insert(nodes, pick{ function() return count end, replace_captured })\n"
    "  end\n"
    "  for _ = 1, 60 do\n"
    "    pick(tables)[pick(pick{ KEYS, KEYS, KEYS, nodes })] = pick{ true, true, false } and pick_value() or nil\n"
    "  end\n"
    "  local function inspect()\n"
    "    local numbers = {}\n"
    "    for i, node in ipairs(nodes) do numbers[node] = '#' .. i end\n"
    "    local function trace_value(value) trace(value ~= nil and numbers[value] or value) end\n"
    "    for _, node in ipairs(tables) do\n"
    "      trace(#node)\n"
    "      for _, key in ipairs(KEYS) do trace_value(node[key]) end\n"
    "      for _, key in ipairs(nodes) do trace_value(node[key]) end\n"
    "      if getmetatable(node) then trace_value(node()) end\n"
    "    end\n"
    "    for _ = 1, 30 do local node = pick(nodes) if type(node) == 'function' then trace_value((node(2.5))) end end\n"
    "    trace(#FROZEN, FROZEN[4], nodes[2] == FROZEN.inner, (pcall(function() FROZEN.inner.name = 1 end)), '|')\n"
    "  end\n"
    "  after(1, function() after(1, inspect) end)\n"
    "  inspect()\n"
    "end }";

static void test_random_graphs_survive_save_and_restore(void **state) {
    for (unsigned seed = 0; seed < GRAPH_COUNT; seed++) {
        g_autofree char *source = g_strdup_printf(GRAPH_SOURCE_FORMAT, seed);
        const char *trace = timer_fixture_run_file(*state, source);
        g_auto(GStrv) inspections = g_strsplit(trace, "4 40 true false | ", 0);
        if (g_strv_length(inspections) != 3 || strcmp(inspections[0], inspections[1]) != 0 || *inspections[2])
            fail_msg("seed %u: %s", seed, trace);
    }
}

static void test_tables_with_holes_keep_their_length(void **state) {
    assert_string_equal(timer_fixture_run_script(*state,
                                                 "local t = {} for i = 1, 70 do t[i] = i end t[35], t[64] = nil "
                                                 "local length = #t wait(1) self(#t == length)"),
                        "true ");
    assert_string_equal(timer_fixture_run_script(*state, "local t = {} for i = 40, 0, -1 do t[1 << i] = i end t[3] = 0 "
                                                         "local length = #t wait(1) self(#t == length)"),
                        "true ");
}

static void test_unsavable_capture_raises_at_call_of_after(void **state) {
    static const char *const CASES[][2] = {
        {"{} for _ = 1, 200 do captured = { captured } end",
         "cannot save closure: captured values are nested more than 180 deep"},
        {"('x'):rep(2 << 20)", "saved closure exceeds script.value_bytes (1048576)"},
        {"Def.Thing", "cannot save closure: it captures a built-in function that cannot be saved"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *source = g_strdup_printf(
            "local captured = %s\nafter(1, function() self(captured) end)\nself('went on')", CASES[i][0]);
        g_autofree char *expected = g_strconcat("error: test:2: ", CASES[i][1], nullptr);
        assert_string_equal(timer_fixture_run_script(*state, source), expected);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_graphs_survive_save_and_restore),
        cmocka_unit_test(test_tables_with_holes_keep_their_length),
        cmocka_unit_test(test_unsavable_capture_raises_at_call_of_after),
    };
    return cmocka_run_group_tests(tests, timer_fixture_set_up, timer_fixture_tear_down);
}
