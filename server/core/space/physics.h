/* Advances a room's bodies by one fixed time step. A step runs no script: it returns its events to the caller. */
#pragma once

#include "core/space/collision_world_state.h"
#include "core/space/contact.h"

constexpr int PHYSICS_STEP_MS = 50;

typedef enum : uint8_t {
    PHYSICS_AT_REST,
    PHYSICS_MOVING,
    PHYSICS_WORK_LIMIT_EXCEEDED, /* so many bodies are close together that the step was cut short */
} PhysicsStatus;

/* Runs one step on a newly loaded `collision_world`, stores the bodies that changed, and appends to `contacts`. */
[[nodiscard]] PhysicsStatus physics_step(CollisionWorld *collision_world, Contacts *contacts);
