/* The second pass of an import: resolves the references between the records of a CircleMUD world. */
#pragma once

#include "import/model.h"

/* Names each zone's directory, resolves exits and keys, pairs the sides of doors, and executes each zone's resets
 * once. Sets `circle->start_room`, unless there is no room. */
void circle_link_world(CircleWorld *circle);
