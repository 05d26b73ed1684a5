/* The types of the tables that define the @ commands. */
#pragma once

#include "game/session/account.h"

/* Runs a command. `arguments` is the text after the command's name. Returns false, without output, if `arguments` does
 * not fit the command's usage; the dispatcher then prints the usage. A handler that has sent a refusal returns true. */
typedef bool CommandHandler(Game *game, Session *session, Slice arguments);

/* One @ command. A table of commands ends with a zeroed element. */
typedef struct {
    const char *name;        /* includes the "@" */
    const char *usage;       /* syntax of the arguments */
    const char *description; /* shown by @help */
    CommandHandler *handler;
    AccountRole required_role; /* the lowest role that may run the command */
    /* The 1-based position of the first argument at which someone might type a password, or 0. The audit trail gets no
     * argument of such a command, and a recording gets none if that argument is present. */
    int secret_argument_position;
} BuilderCommand;

/* The commands under one heading of @help. A list of groups ends with a zeroed element. */
typedef struct {
    const BuilderCommand *commands;
    const char *heading;
} CommandGroup;

/* Loops over every command in `groups`, with `group` set to the command's group. */
#define builder_commands_each(command, group, groups)                    \
    for (const CommandGroup *group = (groups); group->commands; group++) \
        for (const BuilderCommand *command = group->commands; command->name; command++)
