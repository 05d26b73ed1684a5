/* Checks the wait rewrite. Source that Lua accepts is either rejected with a valid line number, or is rewritten to
 * source that compiles and has the same line count. */
#include <assert.h>
#include <lauxlib.h>

#include "core/script/continuation/wait.h"
#include "fuzz.h"

static int count_lines(Slice text) {
    int line_count = 1;
    for (size_t i = 0; i < text.length; i++) line_count += text.data[i] == '\n' || text.data[i] == '\r';
    return line_count;
}

static void check_rewrite(lua_State *lua, Slice source, WaitSourceKind source_kind) {
    g_auto(Buffer) out = {};
    WaitResult result = wait_rewrite(source, source_kind, &out);
    if (result.error) assert(result.line >= 1 && result.line <= count_lines(source));
    if (result.error || !out.length) return;
    assert(count_lines(buffer_get_slice(&out)) == count_lines(source));
    if (luaL_loadbufferx(lua, out.data, out.length, "=rewritten", "t") == LUA_OK) return;
    const char *error = lua_tostring(lua, -1);
    if (!strstr(error, "too many") && !strstr(error, "overflow")) g_error("%s\n%s", error, buffer_get_string(&out));
}

void fuzz_one_input(Slice input) {
    lua_State *lua = luaL_newstate();
    if (luaL_loadbufferx(lua, input.data, input.length, "=source", "t") == LUA_OK) {
        check_rewrite(lua, input, WAIT_IN_SCRIPT);
        check_rewrite(lua, input, WAIT_IN_FILE);
    }
    lua_close(lua);
}
