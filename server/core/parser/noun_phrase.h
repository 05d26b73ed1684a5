/* Resolves one noun phrase, such as "the second red cap" or "Bob's hat", to objects. */
#pragma once

#include "core/parser/parser_state.h"

/* Appends the objects that the folded `phrase` means for `role` to `found`. If `container` is not nullptr, only its
 * contents are searched. If `selects_all`, every match is appended, whatever the role prefers. */
[[nodiscard]] ParseStatus noun_phrase_resolve(Parser *parser, Slice phrase, const Role *role, const Object *container,
                                              bool selects_all, Objects *found);
