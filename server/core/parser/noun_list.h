/* Resolves a list of noun phrases to objects: "the cap, the cup and two keys", "all except the lamp". */
#pragma once

#include "core/parser/parser_state.h"

/* Fills `found`, which must be empty, with the objects that the folded `phrase` means for `role`. If `container` is
 * not nullptr, only its contents are searched. On success `found` has at least one object, and has several only if
 * the role allows that. The caller frees `found` whatever the result. */
[[nodiscard]] ParseStatus noun_list_resolve(Parser *parser, Slice phrase, const Role *role, const Object *container,
                                            Objects *found);
