/* Generates documentation from the definitions of verbs. */
#pragma once

#include "core/signal/verb.h"

/* Appends a Markdown table of the signals that `verbs` raise, which is the content of docs/reference.md. */
void reference_write_markdown(const World *world, const VerbTable *verbs, Buffer *out);

/* Appends a plain-text list of the hooks that `verb` runs, in order, and of the arguments that they receive. */
void reference_explain_verb(const World *world, const Verb *verb, Buffer *out);
