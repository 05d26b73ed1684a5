/* The Lua API that only a world file can use: Def, `..` on definitions, and LoadActor. */
#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/compile.h"
#include "core/script/error.h"
#include "core/script/file.h"
#include "core/script/file_evaluation.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"

#define DEFINITION_METATABLE "definition"

constexpr int MAX_COMPOSED_FUNCTION_COUNT = 32;
constexpr int MAX_LOAD_DEPTH = 16;
constexpr int MAX_PATH_BYTES = 1024;

/* Returns the running evaluation. Raises an error about `feature_name` if a script is running instead. */
static FileEvaluation *check_evaluation(lua_State *lua, const char *feature_name) {
    ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (frame->call)
        script_raise_error(lua, "%s works only while a world file is read. A script makes objects with spawn.",
                           feature_name);
    return (FileEvaluation *)((char *)frame - offsetof(FileEvaluation, frame));
}

/* Returns the path of the innermost file on the call stack, and stores its current line in `*line`. */
static const char *find_calling_file(lua_State *lua, const FileEvaluation *evaluation, int *line) {
    lua_Debug activation;
    for (int level = 1; lua_getstack(lua, level, &activation); level++) {
        lua_getinfo(lua, "Sl", &activation);
        *line = activation.currentline;
        if (*activation.source == '@') return activation.source + 1;
    }
    return evaluation->file->path;
}

/* Pops a number, and stores it in the table of created values, under the value that is then on top of the stack. */
static void record_created_value(lua_State *lua, const FileEvaluation *evaluation) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, evaluation->created_values_ref);
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

/* Pushes a shallow copy of the table at index 1, with the metatable that provides `..`. */
static void push_definition(lua_State *lua, const FileEvaluation *evaluation) {
    lua_createtable(lua, (int)lua_rawlen(lua, 1), 8);
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        budget_charge(lua, COST_READ);
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    luaL_setmetatable(lua, DEFINITION_METATABLE);
    lua_pushinteger(lua, 0);
    record_created_value(lua, evaluation);
}

/* Def.Kind{...}. Its upvalue is the name of the kind. */
static int create_definition(lua_State *lua) {
    const FileEvaluation *evaluation = check_evaluation(lua, "Def");
    if (!lua_istable(lua, 1))
        return script_raise_error(lua, "Def.%s takes a table", lua_tostring(lua, lua_upvalueindex(1)));
    lua_settop(lua, 1);
    push_definition(lua, evaluation);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_setfield(lua, 2, DEFINITION_KIND_KEY);
    int line = 1;
    const char *path = find_calling_file(lua, evaluation, &line);
    lua_pushinteger(lua, line);
    lua_setfield(lua, 2, DEFINITION_LINE_KEY);
    lua_pushstring(lua, strcmp(path, evaluation->file->path) ? path : nullptr);
    lua_setfield(lua, 2, DEFINITION_FILE_KEY);
    return 1;
}

/** Def: table<string, fun(elements: table): table>
 * `Def.Room{...}`, `Def.Thing{...}` and the rest make definitions, which `..` merges. */

/* The __index of Def. Every name gives a constructor, because files declare kinds of their own; the loader validates
 * the kind. */
static int get_constructor(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TSTRING);
    lua_pushcclosure(lua, create_definition, 1);
    return 1;
}

/* Returns the number of functions that the function at `function_index`, which must be negative, is composed of. */
static lua_Integer count_composed_functions(lua_State *lua, const FileEvaluation *evaluation, int function_index) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, evaluation->created_values_ref);
    lua_pushvalue(lua, function_index - 1);
    lua_Integer function_count = lua_rawget(lua, -2) == LUA_TNUMBER ? lua_tointeger(lua, -1) : 1;
    lua_pop(lua, 2);
    return function_count;
}

/* Replaces the two functions on top of the stack with one that calls both, unless the first returns false. */
static void compose_functions(lua_State *lua, const FileEvaluation *evaluation) {
    static const char CODE[] = "local first, second = ... return function(...) local result, why = first(...) "
                               "if result == false then return false, why end return second(...) end";
    lua_Integer function_count =
        count_composed_functions(lua, evaluation, -1) + count_composed_functions(lua, evaluation, -2);
    if (function_count > MAX_COMPOSED_FUNCTION_COUNT)
        script_raise_error(lua, ".. can chain at most %d functions under one name", MAX_COMPOSED_FUNCTION_COUNT);
    budget_charge(lua, 8 * (uint64_t)COST_ACTION);
    if (luaL_loadbufferx(lua, CODE, sizeof CODE - 1, COMPOSED_CHUNK_NAME, "t") != LUA_OK) lua_error(lua);
    lua_insert(lua, -3);
    lua_call(lua, 2, 1);
    lua_pushinteger(lua, function_count);
    record_created_value(lua, evaluation);
}

/* Returns the highest integer key of `table`, or 0. The list of children may have holes, where a condition gave nil. */
static lua_Integer find_last_child_index(lua_State *lua, int table) {
    lua_Integer last_index = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        if (lua_isinteger(lua, -2)) last_index = MAX(last_index, lua_tointeger(lua, -2));
    return last_index;
}

/* The __concat of definitions. The right operand's values take precedence, two functions under one key are composed,
 * and children are appended. Neither operand changes. */
static int merge_definitions(lua_State *lua) {
    /* Stack indexes. */
    constexpr int RIGHT = 2;
    constexpr int MERGED = 3;
    constexpr int KEY = 4;
    constexpr int VALUE = 5;

    const FileEvaluation *evaluation = check_evaluation(lua, "..");
    if (!lua_istable(lua, 1) || !lua_istable(lua, RIGHT))
        return script_raise_error(lua, "a definition can be merged only with another, or with a table of elements");
    push_definition(lua, evaluation);
    lua_Unsigned child_offset = (lua_Unsigned)find_last_child_index(lua, MERGED);
    if (lua_getfield(lua, RIGHT, DEFINITION_LINE_KEY) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_setfield(lua, MERGED, DEFINITION_FILE_KEY);
    }
    lua_settop(lua, MERGED);
    for (lua_pushnil(lua); lua_next(lua, RIGHT); lua_settop(lua, KEY)) {
        budget_charge(lua, COST_READ);
        if (lua_isinteger(lua, KEY)) {
            lua_rawseti(lua, MERGED, (lua_Integer)(child_offset + (lua_Unsigned)lua_tointeger(lua, KEY)));
            continue;
        }
        lua_pushvalue(lua, KEY);
        lua_pushvalue(lua, KEY);
        bool should_compose = lua_rawget(lua, MERGED) == LUA_TFUNCTION && lua_isfunction(lua, VALUE);
        if (!should_compose) lua_pop(lua, 1);
        lua_pushvalue(lua, VALUE);
        if (should_compose) compose_functions(lua, evaluation);
        lua_rawset(lua, MERGED);
    }
    return 1;
}

/* Resolves `relative_path` against the file `caller_path`. Pushes and returns the result, which is relative to the
 * world directory. Raises if it is outside that directory. */
static Slice push_resolved_path(lua_State *lua, const char *caller_path, Slice relative_path) {
    if (relative_path.length > MAX_PATH_BYTES)
        script_raise_error(lua, "LoadActor path is longer than %d bytes", MAX_PATH_BYTES);
    const char *slash = strrchr(caller_path, '/');
    Buffer *path = &vm_get_from_lua(lua)->scratch;
    path->length = 0;
    buffer_append(path, slice_from_range(caller_path, slash ? slash + 1 : caller_path));
    Slice rest = slice_from_string(luaL_gsub(lua, relative_path.data, "\\", "/"));
    bool is_outside_world = slice_starts_with(rest, SLICE("/"));
    while (rest.length && !is_outside_world) {
        Slice component = slice_pop_token(&rest, '/');
        if (slice_equals_string(component, "..")) {
            is_outside_world = !path->length;
            if (!is_outside_world) path->length--;
            while (path->length && path->data[path->length - 1] != '/') path->length--;
        } else if (component.length && !slice_equals_string(component, ".")) {
            buffer_printf(path, "%.*s/", SLICE_ARGS(component));
        }
    }
    if (is_outside_world || !path->length)
        script_raise_error(lua,
                           "LoadActor cannot reach \"%s\": a path is relative to this file, and stays inside the world",
                           relative_path.data);
    path->length--;
    if (!slice_ends_with_ignore_case(buffer_get_slice(path), SLICE(".lua"))) buffer_append_string(path, ".lua");
    lua_pushlstring(lua, path->data, path->length);
    lua_replace(lua, -2);
    return handle_to_slice(lua, -1);
}

/* Raises if the file at `path` is already being loaded, or if loads are nested too deeply. */
static void check_load_stack(lua_State *lua, Slice path) {
    lua_Debug activation;
    for (int level = 1, depth = 0; lua_getstack(lua, level, &activation); level++) {
        budget_charge(lua, (uint64_t)level);
        lua_getinfo(lua, "S", &activation);
        if (strcmp(activation.what, "main") != 0) continue;
        if (slice_equals_string(path, activation.source + 1))
            script_raise_error(lua, "%s is already being read: these files load each other in a loop", path.data);
        if (++depth > MAX_LOAD_DEPTH) script_raise_error(lua, "LoadActor can go at most %d files deep", MAX_LOAD_DEPTH);
    }
}

/** LoadActor(path: string, ...: any) -> any
 * What another file returns. The path is relative to the caller, and that file gets the other arguments as its `...`.
 * */
static int load_actor(lua_State *lua) {
    const FileEvaluation *evaluation = check_evaluation(lua, "LoadActor");
    luaL_checktype(lua, 1, LUA_TSTRING);
    int argument_count = lua_gettop(lua) - 1;
    Slice path = push_resolved_path(lua, find_calling_file(lua, evaluation, &(int){}), handle_to_slice(lua, 1));
    lua_replace(lua, 1);
    check_load_stack(lua, path);
    const SharedString *source =
        evaluation->file->find_source ? evaluation->file->find_source(evaluation->file->context, path) : nullptr;
    if (!source) return script_raise_error(lua, "LoadActor finds no file %s", path.data);
    budget_charge(lua, COST_ACTION + source->length);
    if (!compile_file_cached(lua, path.data, shared_string_get_slice(source))) return lua_error(lua);
    lua_insert(lua, 2);
    lua_call(lua, argument_count, 1);
    if (lua_isnil(lua, -1))
        return script_raise_error(lua, "%s returns nothing. End it with \"return\" and a definition.", path.data);
    return 1;
}

void script_file_open_library(lua_State *lua) {
    luaL_newmetatable(lua, DEFINITION_METATABLE);
    lua_pushcfunction(lua, merge_definitions);
    lua_setfield(lua, -2, "__concat");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, get_constructor);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "Def");
    lua_register(lua, "LoadActor", load_actor);
}
