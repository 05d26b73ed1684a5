/* Validates the names of script properties, which have the form lua:TYPE[-PHASE]:SIGNAL[-ROLE][%TAG]. */
#pragma once

#include "core/signal/verb.h"

#define COMMAND_PREFIX "lua:command:"
#define MESSAGE_PREFIX "lua:message:"

typedef enum : uint8_t {
    HOOK_VALID,
    HOOK_NEVER_RAISED, /* the name is well formed and may be saved, but no verb raises it */
    HOOK_INVALID,
} HookCheckResult;

/* Validates the name `input`. Writes its stored form to `name`, which must be empty. Unless the result is HOOK_VALID,
 * appends an explanation to `message`, with a suggested name if there is one. */
[[nodiscard]] HookCheckResult hook_name_check(const World *world, const VerbTable *verbs, Slice input, Buffer *name,
                                              Buffer *message);

/* Returns whether the property name `name` contains a colon, and so is meant as a script's name, valid or not. */
bool hook_name_has_colon(Slice name);

/* Returns whether `name` is that of a command or a message, whose script takes (self, params). */
bool hook_name_is_command(Slice name);

/* Returns the signal and role of `name`: "take-from" for "lua:react:take-from%tag". */
Slice hook_name_get_signal(Slice name);

/* Returns whether `word` is 1 to 120 ASCII letters, digits and the characters - _ / +. */
bool hook_name_is_valid_word(Slice word);
