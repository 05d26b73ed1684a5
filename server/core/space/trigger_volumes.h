/* Tracks which bodies are inside each trigger volume. */
#pragma once

#include "core/space/collision_world_state.h"
#include "core/space/contact.h"

/* Records that `body` has passed through `path`, so that the next update reports the volumes that it crossed. */
void trigger_volumes_record_path(CollisionWorld *collision_world, const Body *body, Box path);

/* Appends a contact for each body that has entered or left a volume since the previous call. */
void trigger_volumes_update(CollisionWorld *collision_world, Contacts *contacts);
