/* Invokes a named script command on an object. obj:playcommand, messages, wires and command queues all use it. */
#pragma once

#include "game/session/game_state.h"

typedef struct {
    Name command;                 /* the property that holds the script, such as lua:command:open; may be NAME_NONE */
    Value params;                 /* a table or NIL; borrowed, and copied for each script */
    const ObjectIds *granted_ids; /* further objects that the script may change; may be nullptr */
    CallContext call_context;
} CommandInvocation;

/* Returns whether `object`, which may be nullptr or destroyed, has the command. */
bool invoke_command(Game *game, Object *object, const CommandInvocation *invocation);

/* Invokes the command on `object`, and then recursively on its parts other than entities. Returns how many had the
 * command. */
int invoke_command_with_parts(Game *game, Object *object, const CommandInvocation *invocation);

/* Invokes the command on each of `objects` that still exists. If no chain is running, each invocation is a chain of
 * its own. */
void invoke_command_on_each(Game *game, const ObjectIds *objects, const CommandInvocation *invocation);

/* Invokes the property `message` on every object that has it, oldest first. Returns the number of those objects. */
uint32_t invoke_message_handlers(Game *game, Name message, Value params);

/* Invokes the property called `command` on every object that inherits from `prototype`. */
void invoke_command_on_derived_objects(Game *game, const Object *prototype, const char *command);

/* Returns the interned name `property`, or NAME_NONE if it has never been interned. */
static inline Name game_find_name(const Game *game, const char *property) {
    return name_table_find(game->world->names, slice_from_string(property));
}
