#include "core/script/compile.h"

#include <inttypes.h>
#include <lauxlib.h>

#include "core/script/continuation/bytecode.h"
#include "core/script/continuation/lexer.h"
#include "core/script/continuation/wait.h"
#include "core/script/handle.h"

/* Lua's compile time is quadratic in the length of a sequence of `and` and `or`, and nothing can interrupt its
 * compiler. */
constexpr int MAX_LOGICAL_OPERATOR_COUNT = 1000;

static bool load_chunk(lua_State *lua, const char *origin, Slice code) {
    g_autofree char *chunk_name = g_strconcat("@", origin, nullptr);
    if (luaL_loadbufferx(lua, code.data, code.length, chunk_name, "t") == LUA_OK) return true;
    /* For a non-ASCII character, Lua's message shows only the value of the first byte. */
    if (strstr(lua_tostring(lua, -1), " near '<\\")) {
        lua_pushliteral(
            lua,
            ". Outside quotes, Lua takes only plain ASCII: look for a curly quote, an accent or a no-break space.");
        lua_concat(lua, 2);
    }
    return false;
}

/* Compiles the original source before the rewritten source, so that syntax errors are reported by Lua itself. */
static bool compile_with_waits(lua_State *lua, const char *origin, Slice source, WaitSourceKind source_kind) {
    if (!load_chunk(lua, origin, source)) return false;
    g_auto(Buffer) rewritten = {};
    WaitResult result = wait_rewrite(source, source_kind, &rewritten);
    if (result.error) {
        lua_pop(lua, 1);
        lua_pushfstring(lua, "%s:%d: %s", origin, result.line, result.error);
        return false;
    }
    if (!rewritten.length) return true;
    lua_pop(lua, 1);
    if (load_chunk(lua, origin, buffer_get_slice(&rewritten))) return true;
    lua_pushfstring(lua, "%s:%d: with its waits, this is too much for Lua (%s). Use fewer locals, or nest less deeply.",
                    origin, result.line, lua_tostring(lua, -1));
    lua_replace(lua, -2);
    return false;
}

static bool has_environment_name(Slice source) { return memmem(source.data, source.length, "_ENV", strlen("_ENV")); }

bool compile_script(lua_State *lua, const Script *script) {
    /* The parameters share the source's first line, so that line numbers are the author's. */
    g_auto(Buffer) code = {};
    buffer_append_string(&code,
                         script->is_command_body ? "local self, params = ...;" : "local self, actor, args = ...;");
    buffer_append(&code, shared_string_get_slice(script->source));
    if (!compile_with_waits(lua, script->origin->bytes, buffer_get_slice(&code), WAIT_IN_SCRIPT)) return false;
    /* A chunk's only upvalue, _ENV, outlives the call, so assigning to it would create state that is neither saved
     * nor rolled back. */
    if (!has_environment_name(buffer_get_slice(&code)) || !bytecode_find_assignment(lua).upvalue_index) return true;
    lua_pop(lua, 1);
    lua_pushfstring(lua, "%s:1: a script cannot assign to _ENV", script->origin->bytes);
    return false;
}

bool compile_file(lua_State *lua, const char *path, Slice source) {
    return compile_with_waits(lua, path, source, WAIT_IN_FILE);
}

/* Pushes the cache of compiled chunks. Its values are weak, so the garbage collector may empty it. */
static void push_chunk_cache(lua_State *lua) {
    if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, "libraries")) return;
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

bool compile_file_cached(lua_State *lua, const char *path, Slice source) {
    /* One run of a chunk can affect another only by assigning to _ENV. */
    if (has_environment_name(source)) return compile_file(lua, path, source);
    push_chunk_cache(lua);
    const char *key = lua_pushfstring(lua, "%I %s", (lua_Integer)slice_compute_digest(source), path);
    bool is_compiled = lua_getfield(lua, -2, key) == LUA_TFUNCTION;
    if (!is_compiled) {
        lua_pop(lua, 1);
        is_compiled = compile_file(lua, path, source);
    }
    if (is_compiled) {
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -4, key);
    }
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return is_compiled;
}

static int count_logical_operators(Slice source) {
    int count = 0;
    for (Token token; (token = lexer_read_token(&source)).kind != TOKEN_END;)
        count += slice_equals_string(token.text, "and") || slice_equals_string(token.text, "or");
    return count;
}

bool compile_validate_script(Vm *vm, const Script *script, Buffer *error) {
    if (script->source->length > vm->settings->max_script_source_bytes) {
        buffer_printf(error, "The script is longer than script.source_bytes (%" PRId64 ").",
                      vm->settings->max_script_source_bytes);
        return false;
    }
    if (count_logical_operators(shared_string_get_slice(script->source)) > MAX_LOGICAL_OPERATOR_COUNT) {
        buffer_printf(error, "A typed script can use \"and\" and \"or\" at most %d times. Look things up in a table.",
                      MAX_LOGICAL_OPERATOR_COUNT);
        return false;
    }
    bool is_compiled = compile_script(vm->lua, script);
    if (!is_compiled) buffer_append(error, handle_to_slice(vm->lua, -1));
    lua_pop(vm->lua, 1);
    return is_compiled;
}
