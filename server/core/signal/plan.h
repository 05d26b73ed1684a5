/* Builds a verb's dispatch plan: the ordered steps of each phase, without the hooks that no script in the world has. */
#pragma once

#include "core/signal/verb.h"

/* Rebuilds the plan of `verb`. */
void plan_build(Verb *verb, const World *world);

/* Rebuilds the plan of `verb` if `world` has gained a hook name since the plan was built. */
static inline void plan_refresh(Verb *verb, const World *world) {
    if (G_UNLIKELY(verb->plan_version != world->hook_count + 1)) plan_build(verb, world);
}

/* Returns the current steps of `phase`. A later rebuild changes the array. */
static inline const DispatchSteps *plan_get_steps(Verb *verb, const World *world, Phase phase) {
    plan_refresh(verb, world);
    return &verb->steps[phase];
}
