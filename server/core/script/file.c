#include "core/script/file.h"

#include <lauxlib.h>

#include "core/script/compile.h"
#include "core/script/constant.h"
#include "core/script/failure.h"
#include "core/script/file_evaluation.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm.h"

/* The line index of one source file. */
typedef struct {
    Array(const char *) starts; /* the start of each line, then the end of the file */
    GHashTable *scripts;        /* first and last line number to a borrowed Script */
} SourceLines;

static void free_source_lines(gpointer data) {
    SourceLines *lines = data;
    array_free(&lines->starts);
    g_hash_table_destroy(lines->scripts);
    g_free(lines);
}

static SourceLines *get_source_lines(FileEvaluation *evaluation, const char *path) {
    SourceLines *lines = g_hash_table_lookup(evaluation->lines_by_path, path);
    if (lines) return lines;
    const ScriptFile *file = evaluation->file;
    const SharedString *loaded_source =
        strcmp(path, file->path) ? file->find_source(file->context, slice_from_string(path)) : nullptr;
    Slice source = loaded_source ? shared_string_get_slice(loaded_source) : file->source;
    lines = g_new0(SourceLines, 1);
    lines->scripts = g_hash_table_new(nullptr, nullptr);
    for (Slice rest = source; rest.length; slice_pop_token(&rest, '\n')) array_push(&lines->starts, rest.data);
    if (!source.length) array_push(&lines->starts, source.data);
    array_push(&lines->starts, slice_get_end(source));
    g_hash_table_insert(evaluation->lines_by_path, g_strdup(path), lines);
    return lines;
}

static Script *create_script(const FileEvaluation *evaluation, Slice origin, Slice source) {
    Script *script = script_new(evaluation->file->zone, evaluation->file->is_builtin, origin, source);
    script->is_confined = evaluation->file->is_builtin && !evaluation->is_unrestricted;
    return script;
}

/* Creates a script whose source is the lines that the function spans. Functions on the same lines share one copy of
 * the text. */
static Script *create_script_from_lines(FileEvaluation *evaluation, const lua_Debug *function_info) {
    const char *path = function_info->source + 1;
    SourceLines *lines = get_source_lines(evaluation, path);
    uint32_t last_line = MIN((uint32_t)function_info->lastlinedefined, lines->starts.count - 1);
    uint32_t first_line = CLAMP((uint32_t)function_info->linedefined, 1, MAX(last_line, 1));
    gpointer key = GSIZE_TO_POINTER((gsize)first_line << 32 | last_line);
    const Script *sibling = g_hash_table_lookup(lines->scripts, key);
    if (sibling) return script_copy_without_code(sibling);
    Slice source = slice_trim(slice_from_range(lines->starts.items[first_line - 1], lines->starts.items[last_line]));
    Script *script = create_script(evaluation, slice_from_string(path), source);
    g_hash_table_insert(lines->scripts, key, script);
    return script;
}

/* Creates a script for the composed function on top of the stack. Its source is that of its two components. */
static Script *create_composed_script(FileEvaluation *evaluation, lua_State *lua) {
    g_auto(Buffer) source = {};
    for (int upvalue = 1; lua_checkstack(lua, 4) && lua_getupvalue(lua, -1, upvalue); upvalue++) {
        g_autoptr(Script) script = evaluation->converter.convert_function(&evaluation->converter, lua);
        if (script) buffer_printf(&source, "%s%s", source.length ? "\n" : "", script->source->bytes);
        lua_pop(lua, 1);
    }
    return create_script(evaluation, slice_from_string(evaluation->file->path), buffer_get_slice(&source));
}

/* The ValueConverter callback. Returns one script for each distinct Lua function. */
static Script *convert_function(ValueConverter *converter, lua_State *lua) {
    static_assert(offsetof(FileEvaluation, converter) == 0);
    FileEvaluation *evaluation = (FileEvaluation *)converter;
    if (!lua_isfunction(lua, -1) || lua_iscfunction(lua, -1)) return nullptr;
    Script *script = g_hash_table_lookup(evaluation->scripts_by_function, lua_topointer(lua, -1));
    if (script) return script_retain(script);
    lua_Debug function_info;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function_info);
    bool is_composed = strcmp(function_info.source, COMPOSED_CHUNK_NAME) == 0;
    script =
        is_composed ? create_composed_script(evaluation, lua) : create_script_from_lines(evaluation, &function_info);
    g_hash_table_insert(evaluation->scripts_by_function, (gpointer)lua_topointer(lua, -1), script);
    array_push(&evaluation->scripts, script);
    lua_pushvalue(lua, -1);
    handle_set_script_function(lua, script);
    script->is_from_file = true;
    return script_retain(script);
}

/* Makes the definitions plain tables, which can be converted to Values. Call it after the file has run. */
static void remove_definition_metatables(lua_State *lua, const FileEvaluation *evaluation) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, evaluation->created_values_ref);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_istable(lua, -2)) continue;
        lua_pushnil(lua);
        lua_setmetatable(lua, -3);
    }
    lua_pop(lua, 1);
}

/* Removes UNRESTRICTED_KEY from the table at the top of the stack, and returns whether its value was true. */
static bool pop_unrestricted_key(lua_State *lua) {
    lua_getfield(lua, -1, UNRESTRICTED_KEY);
    bool is_unrestricted = lua_toboolean(lua, -1);
    lua_pushnil(lua);
    lua_setfield(lua, -3, UNRESTRICTED_KEY);
    lua_pop(lua, 1);
    return is_unrestricted;
}

/* Runs in a protected call. Its argument is the FileEvaluation. */
static int evaluate_file(lua_State *lua) {
    FileEvaluation *evaluation = lua_touserdata(lua, 1);
    const char *path = evaluation->file->path;
    lua_newtable(lua);
    evaluation->created_values_ref = luaL_ref(lua, LUA_REGISTRYINDEX);
    if (!compile_file(lua, path, evaluation->file->source)) return lua_error(lua);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1))
        return luaL_error(lua, "%s:%d: a world file must end with \"return\" and a definition, or a list of them", path,
                          (int)get_source_lines(evaluation, path)->starts.count - 1);
    remove_definition_metatables(lua, evaluation);
    evaluation->is_unrestricted = evaluation->file->is_builtin && pop_unrestricted_key(lua);
    evaluation->result = value_converter_try_convert(lua, -1, &evaluation->converter);
    if (evaluation->converter.error) return luaL_error(lua, "%s:1: %s", path, evaluation->converter.error);
    constant_freeze_captured(lua, evaluation->scripts.items, evaluation->scripts.count);
    return 0;
}

static int run_evaluation(Vm *vm, FileEvaluation *evaluation) {
    const Settings *settings = vm->settings;
    ChainBudget budget = {.remaining_steps = INT64_MAX,
                          .remaining_ms = (sig_atomic_t)MIN(settings->max_file_cpu_ms, INT_MAX)};
    lua_pushcfunction(vm->lua, failure_add_traceback);
    lua_pushcfunction(vm->lua, evaluate_file);
    lua_pushlightuserdata(vm->lua, evaluation);
    vm_enter_frame(vm, &evaluation->frame, &budget, settings->max_file_steps, settings->max_file_memory_bytes);
    int status = lua_pcall(vm->lua, 1, 0, -3);
    return vm_leave_frame(vm, &evaluation->frame, status, slice_from_string(evaluation->file->path));
}

Value script_file_evaluate(Vm *vm, const ScriptFile *file, Buffer *error) {
    FileEvaluation evaluation = {
        .converter = {.remaining_bytes = vm->settings->max_file_memory_bytes, .convert_function = convert_function},
        .file = file,
        .created_values_ref = LUA_NOREF};
    evaluation.converter.text_cache =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)shared_string_release);
    evaluation.scripts_by_function = g_hash_table_new(nullptr, nullptr);
    evaluation.lines_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source_lines);

    int top = lua_gettop(vm->lua);
    int status = run_evaluation(vm, &evaluation);
    if (status != LUA_OK) {
        failure_append_message(vm, &evaluation.frame, status, slice_from_string(file->path), error);
        value_release(evaluation.result);
        evaluation.result = NIL;
    }
    lua_settop(vm->lua, top);
    luaL_unref(vm->lua, LUA_REGISTRYINDEX, evaluation.created_values_ref);
    array_each (script, &evaluation.scripts) script_release(*script);
    array_free(&evaluation.scripts);
    g_hash_table_destroy(evaluation.converter.text_cache);
    g_hash_table_destroy(evaluation.scripts_by_function);
    g_hash_table_destroy(evaluation.lines_by_path);
    return evaluation.result;
}
