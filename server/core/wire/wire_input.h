/* Resolves the input of a wire on one target, and checks that the wire's zone may use it. */
#pragma once

#include "core/wire/wire.h"

/* The property that the built-in inputs "enable" and "disable" set. */
#define DISABLED_PROPERTY "disabled"

typedef enum : uint8_t {
    WIRE_INPUT_REFUSED,  /* the wire's zone may not use the input */
    WIRE_INPUT_MISSING,  /* there is no such input, or the parameter is invalid for it */
    WIRE_INPUT_COMMAND,  /* run a command of the target */
    WIRE_INPUT_KILL,     /* destroy the target */
    WIRE_INPUT_PROPERTY, /* set a property of the target */
} WireInputKind;

typedef struct {
    WireInputKind kind;
    Name name;   /* the property that holds the command, or the property to set */
    Value value; /* for WIRE_INPUT_PROPERTY, the new value; borrowed */
} WireInput;

/* Resolves `wire->input` on `target` as a command, else as a built-in input, else as a property. `zone` is the
 * wire's zone. `is_granted` means that the wire may change `target` although it belongs to another zone. If the
 * input is refused or missing, appends the reason to `error`. */
[[nodiscard]] WireInput wire_input_resolve(World *world, const Wire *wire, Zone zone, const Object *target,
                                           bool is_granted, Buffer *error);
