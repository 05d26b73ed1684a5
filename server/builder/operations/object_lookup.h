/* Resolving a builder's object phrase: "#12", a name or path in the current zone, an exit's direction, or any noun
 * phrase that the command parser accepts, such as "me", "here" or "brass key". */
#pragma once

#include "builder/operations/request.h"

/* Returns the object that `object_phrase` names, or nullptr after refusing the request. Does not check permissions. */
[[nodiscard]] Object *lookup_find_object(BuilderRequest *request, Slice object_phrase);

/* Calls lookup_find_object, and also refuses if the builder may not edit the object. For a door, returns the side
 * that stores the state. */
[[nodiscard]] Object *lookup_find_editable_object(BuilderRequest *request, Slice object_phrase);

/* Returns the head noun of `brief`, as a slice of it: "key" for "a brass key of the tower". */
Slice lookup_get_head_noun(Slice brief);
