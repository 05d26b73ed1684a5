/* The parameters and the result of one script call. See vm_call. */
#pragma once

#include <lua.h>

#include "core/world/args.h"

/* The position of a call within its chain. */
typedef struct {
    int depth;          /* number of calls and actions that led to this one */
    bool is_witness;    /* the call is made for a witness, and is charged to the chain's second budget */
    Zone latest_zone;   /* the last zone whose script or wire led to the call; suspension.h uses it */
    Zone previous_zone; /* the last such zone before `latest_zone` */
} CallContext;

/* Returns `context` with `zone` as its latest zone. ZONE_NONE changes nothing. */
static inline CallContext call_context_add_zone(CallContext context, Zone zone) {
    if (!zone || zone == context.latest_zone) return context;
    return (CallContext){.depth = context.depth,
                         .is_witness = context.is_witness,
                         .latest_zone = zone,
                         .previous_zone = context.latest_zone};
}

/* The parameters that the script's function receives. */
typedef enum : uint8_t {
    CALL_SIGNAL,  /* (self, actor, args) */
    CALL_VERB,    /* (actor, args) */
    CALL_COMMAND, /* (self, params) */
    CALL_RESUME,  /* () */
} CallSignature;

/* A request to run a script. It borrows everything that it refers to. */
typedef struct {
    CallSignature signature;
    Script *script;
    Name property; /* the property that holds the script, or the name of the verb */
    Object *self;
    Object *actor;
    Args *args;
    bool can_write_args;
    bool has_fixed_roles; /* the script may not change the objects in `args`, which receive a secret that it may not
                             read */
    Value params;
    const ObjectIds *granted_objects; /* additional objects that the script may change, or nullptr */
    CallContext context;
    const Object *inherited_from; /* for inherited(): where the search for the script began, if not at `self` */
    lua_CFunction wrapper;        /* if set, is called instead, with the script's function followed by the arguments */
} Call;

typedef enum : uint8_t {
    CALL_PASSED,
    CALL_REFUSED, /* the script returned false */
    CALL_FAILED,  /* the script raised an error and was rolled back, or was not allowed to start */
} CallStatus;

typedef struct {
    CallStatus status;
    /* The returned string, the reason after a returned `false`, or nullptr; the caller releases it. */
    SharedString *text;
} CallResult;
