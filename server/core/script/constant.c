#include "core/script/constant.h"

#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/continuation/bytecode.h"
#include "core/script/frozen_table.h"
#include "core/script/handle.h"
#include "core/script/permanents.h"

/* A breadth-first traversal of captured values. */
typedef struct {
    int queue;   /* stack index of the list of tables and functions to process */
    int visited; /* stack index of the set of values in that list */
    int errors;  /* stack index of the set of error messages */
    lua_Integer queue_length;
} Traversal;

/* Pops a value, and queues it if it is an unvisited table or function that is not a permanent. */
static void enqueue_value(lua_State *lua, Traversal *traversal) {
    bool is_container = (lua_istable(lua, -1) || lua_isfunction(lua, -1)) && !permanents_has_value(lua, -1);
    lua_pushvalue(lua, -1);
    bool is_new = is_container && lua_rawget(lua, traversal->visited) == LUA_TNIL;
    if (is_new) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, traversal->queue, ++traversal->queue_length);
        lua_pushboolean(lua, true);
        lua_rawset(lua, traversal->visited);
    } else {
        lua_pop(lua, 2);
    }
}

/* Queues the keys and values of the table on top of the stack. */
static void enqueue_entries(lua_State *lua, Traversal *traversal) {
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        budget_charge(lua, COST_WRITE);
        enqueue_value(lua, traversal);
        lua_pushvalue(lua, -1);
        enqueue_value(lua, traversal);
    }
}

static void freeze_table(lua_State *lua, Traversal *traversal) {
    enqueue_entries(lua, traversal);
    if (lua_getmetatable(lua, -1)) {
        enqueue_entries(lua, traversal);
        lua_pop(lua, 1);
    }
    frozen_table_freeze(lua, -1);
}

/* Pops an error message, and adds it to the set of errors. */
static void record_error(lua_State *lua, const Traversal *traversal) {
    lua_pushboolean(lua, true);
    lua_rawset(lua, traversal->errors);
}

static void record_assignment_error(lua_State *lua, const Traversal *traversal, UpvalueAssignment assignment) {
    lua_Debug function_info;
    const char *name = lua_getupvalue(lua, -1, assignment.upvalue_index);
    lua_copy(lua, -2, -1);
    lua_getinfo(lua, ">S", &function_info);
    lua_pushfstring(lua,
                    "%s:%d: this function changes \"%s\", a local from outside it. Those are constants: keep what "
                    "changes in a property.",
                    function_info.short_src, assignment.line, name);
    record_error(lua, traversal);
}

/* Records an error if the function on top of the stack has mutable state, and queues its upvalues. */
static void check_function(lua_State *lua, Traversal *traversal) {
    if (lua_iscfunction(lua, -1)) {
        if (!lua_upvalueid(lua, -1, 1)) return;
        lua_pushliteral(lua, "a script cannot capture an iterator that its file has started");
        record_error(lua, traversal);
        return;
    }
    UpvalueAssignment assignment = bytecode_find_assignment(lua);
    if (assignment.upvalue_index) record_assignment_error(lua, traversal, assignment);
    for (int upvalue = 1; lua_getupvalue(lua, -1, upvalue); upvalue++) enqueue_value(lua, traversal);
}

void constant_freeze_captured(lua_State *lua, Script *const *scripts, uint32_t script_count) {
    luaL_checkstack(lua, 16, nullptr);
    int top = lua_gettop(lua);
    Traversal traversal = {.queue = top + 1, .visited = top + 2, .errors = top + 3};
    while (lua_gettop(lua) < traversal.errors) lua_newtable(lua);
    for (uint32_t i = 0; i < script_count; i++) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, scripts[i]->function_slot);
        enqueue_value(lua, &traversal);
    }
    for (lua_Integer queue_index = 1; queue_index <= traversal.queue_length; queue_index++) {
        if (lua_rawgeti(lua, traversal.queue, queue_index) == LUA_TTABLE)
            freeze_table(lua, &traversal);
        else
            check_function(lua, &traversal);
        lua_pop(lua, 1);
    }
    /* The traversal order differs between runs, so the errors are sorted, and a replay raises the same one. */
    if (handle_push_keys(lua, traversal.errors, false) && lua_rawgeti(lua, -1, 1)) lua_error(lua);
    lua_settop(lua, top);
}
