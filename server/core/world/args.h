/* A small map of named values: the roles and arguments of an action, which scripts see as `args` and messages as
 * {name}. An Args owns its values, and is empty if `count` is 0. */
#pragma once

#include "core/world/world_state.h"

constexpr int MAX_ARG_COUNT = 24;

typedef struct {
    uint32_t count;
    Name names[MAX_ARG_COUNT];
    Value values[MAX_ARG_COUNT]; /* parallel to `names`; never NIL */
} Args;

/* Returns the borrowed value of `name`, or NIL if it is absent. */
static inline Value args_get(const Args *args, Name name) {
    for (uint32_t i = 0; i < args->count; i++)
        if (args->names[i] == name) return args->values[i];
    return NIL;
}

/* Returns the object that the value of `name` refers to, which may be destroyed, or nullptr. */
static inline Object *args_get_object(const Args *args, const World *world, Name name) {
    return world_resolve_object(world, args_get(args, name));
}

/* Sets `name`, or removes it if `value` is NIL. Takes ownership of `value`. Returns false if `name` is new and
 * `args` already has MAX_ARG_COUNT entries. */
bool args_set(Args *args, Name name, Value value);

/* Calls args_set, and logs the change in `log` for undo. `args` must outlive every open savepoint. */
bool args_set_undoable(Args *args, UndoLog *log, Name name, Value value);

/* Initialises `copy` with new references to the values of `args`. The previous contents of `copy` are not released. */
void args_copy(Args *copy, const Args *args);

/* Releases all values, and leaves `args` empty. */
void args_clear(Args *args);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Args, args_clear)
