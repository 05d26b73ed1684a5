/* Parses a line into a verb and the values of its roles. One grammar serves every verb. */
#pragma once

#include "core/parser/parser_state.h"
#include "core/world/args.h"

typedef struct {
    Verb *verb;                 /* nullptr if no verb matched */
    Name multiple_role;         /* the role for which several objects were named, or NAME_NONE */
    ObjectIds multiple_objects; /* those objects; the caller runs one action for each */
    Args args;                  /* the values of the roles */
} ParsedCommand;

/* Parses `line`, which must be sanitised, trimmed and not empty. Initialises `command` whatever the result, and the
 * caller clears it. */
ParseStatus parser_parse_command(Parser *parser, Slice line, ParsedCommand *command);

void parsed_command_clear(ParsedCommand *command);

/* Sets `role` to `object`, which is one of the objects that the line named. For a stack, also sets `count`. */
void parsed_command_select_object(ParsedCommand *command, const Parser *parser, Name role, ObjectId object);
