/* Converts the engine's output to the text that a player reads. */
#pragma once

#include "base/buffer.h"

/* Appends `bytes` to `out` without ANSI colour sequences, GMCP messages, in-band control codes or carriage returns. An
 * unterminated sequence ends the text. */
void plain_text_append(Buffer *out, Slice bytes);
