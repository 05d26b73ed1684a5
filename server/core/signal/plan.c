#include "core/signal/plan.h"

#include "core/world/hooks.h"

typedef struct {
    const World *world;
    Verb *verb;
    Phase phase;
    uint32_t signal_index;
} Planner;

/* Returns the hook name for `type` and `role`, which may be NAME_NONE, in the current phase and signal. Returns
 * NAME_NONE if no script has that hook. */
static Name find_hook(const Planner *planner, const char *type, Name role) {
    const World *world = planner->world;
    g_auto(Buffer) name = {};
    buffer_printf(&name, "lua:%s%s:%s%s%s", type, PHASE_SUFFIXES[planner->phase],
                  world_get_name_string(world, planner->verb->signals.items[planner->signal_index]).data,
                  role ? "-" : "", world_get_name_string(world, role).data);
    return world_find_hook(world, buffer_get_slice(&name));
}

/* Adds a step for whichever of the two hooks are not NAME_NONE, unless both are. */
static void add_step(const Planner *planner, DispatchTarget target, Name role, Name first_hook, Name second_hook) {
    if (!first_hook && !second_hook) return;
    DispatchStep step = {.target = target,
                         .role = role,
                         .hooks = {first_hook ? first_hook : second_hook, first_hook ? second_hook : NAME_NONE},
                         .signal_index = planner->signal_index};
    array_push(&planner->verb->steps[planner->phase], step);
}

static Name find_role_witness_hook(const Planner *planner, RoleKind kind) {
    array_each (role, &planner->verb->roles)
        if (role->kind == kind) return find_hook(planner, "witness", role->name);
    return NAME_NONE;
}

static void plan_signal(const Planner *planner) {
    const Verb *verb = planner->verb;
    bool is_pre = planner->phase == PHASE_PRE, is_first_role = true;
    add_step(planner, TARGET_ACTOR, NAME_NONE, find_hook(planner, "act", NAME_NONE), NAME_NONE);
    array_each (role, &verb->roles) {
        if (!role_is_object(role) || (is_pre && role_is_derived(role))) continue;
        add_step(planner, TARGET_ROLE, role->name, is_first_role ? find_hook(planner, "react", NAME_NONE) : NAME_NONE,
                 find_hook(planner, "react", role->name));
        is_first_role = false;
    }
    if (!(is_pre && verb->is_move && planner->signal_index == 0))
        add_step(planner, TARGET_ROOM, NAME_in, find_hook(planner, "react", NAME_in), NAME_NONE);
    Name witness_hook = find_hook(planner, "witness", NAME_NONE);
    add_step(planner, TARGET_WITNESSES, NAME_NONE, witness_hook, find_role_witness_hook(planner, ROLE_DEPARTURE));
    if (verb->has_far_witnesses)
        add_step(planner, TARGET_FAR_WITNESSES, NAME_NONE, witness_hook, find_role_witness_hook(planner, ROLE_ARRIVAL));
    if (verb->audible_room_count && planner->phase == PHASE_POST)
        add_step(planner, TARGET_DISTANT_WITNESSES, NAME_NONE, witness_hook, NAME_NONE);
}

void plan_build(Verb *verb, const World *world) {
    verb->plan_version = world->hook_count + 1;
    verb->show_steps.count = 0;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) verb->steps[phase].count = 0;
    for (uint32_t signal_index = 0; signal_index < verb->signals.count; signal_index++) {
        Planner planner = {.world = world, .verb = verb, .signal_index = signal_index};
        for (planner.phase = 0; planner.phase < PHASE_COUNT; planner.phase++)
            if (verb->phase_mask & 1U << planner.phase) plan_signal(&planner);
        planner.phase = PHASE_MAIN; /* a `show` hook has no phase suffix */
        Name show_hook = verb->phase_mask ? find_hook(&planner, "show", NAME_NONE) : NAME_NONE;
        if (show_hook)
            array_push(&verb->show_steps, (DispatchStep){.hooks = {show_hook}, .signal_index = signal_index});
    }
}
