/* The events that a physics step reports. */
#pragma once

#include "base/array.h"
#include "core/world/identifiers.h"

typedef enum : uint8_t {
    CONTACT_LAND,    /* on `other`, which is 0 for the floor */
    CONTACT_COLLIDE, /* with `other`, which is 0 for a wall or the ceiling */
    CONTACT_FALL,    /* through the exit `other`; the body has not left the room yet */
    CONTACT_ENTER,   /* the trigger volume `other` */
    CONTACT_LEAVE,   /* the trigger volume `other` */
} ContactKind;

typedef struct {
    ContactKind kind;
    ObjectId body;
    ObjectId other;
    double speed; /* of the impact or fall, in metres per second; 0 for a trigger volume */
} Contact;

typedef Array(Contact) Contacts;

static inline bool contact_is_with_volume(const Contact *contact) {
    return contact->kind == CONTACT_ENTER || contact->kind == CONTACT_LEAVE;
}
