/* The property and argument names that the engine reads. They are interned first, in the order of KNOWN_NAMES, so each
 * has a constant Name such as NAME_brief. Their flags determine how a write is authorised and which caches it
 * invalidates. */
#pragma once

#include "base/names.h"

typedef enum : uint16_t {
    NAME_FLAG_DISPLAY = 1 << 0,    /* read for each object that is listed or matched; see display_properties.h */
    NAME_FLAG_TITLE = 1 << 1,      /* not a display property, but part of how a listing names an object */
    NAME_FLAG_NOUN = 1 << 2,       /* supplies words that the parser matches */
    NAME_FLAG_READ_ONLY = 1 << 3,  /* only the loader and the account code set it */
    NAME_FLAG_STRUCTURAL = 1 << 4, /* part of a zone's topology or interface; only that zone may change it */
    NAME_FLAG_PROTECTED = 1 << 5,  /* name, appearance or position; on a fixture, only its own zone may change it */
    NAME_FLAG_SPATIAL = 1 << 6,    /* has a restricted set of values in a room with a size */
    NAME_FLAG_PHYSICS = 1 << 7,    /* a change can set a body in motion, as when a trapdoor opens */
    NAME_FLAG_BODY = 1 << 8,       /* read to build a physics body */
} NameFlags;

/* The columns are the name and its NameFlags. */
/* clang-format off */
#define KNOWN_NAMES(X)                                                                                      \
    /* Display properties. They sort first, so a short scan of an object's properties finds them all. */    \
    X(name, NAME_FLAG_DISPLAY | NAME_FLAG_NOUN | NAME_FLAG_READ_ONLY | NAME_FLAG_PROTECTED)                 \
    X(brief, NAME_FLAG_DISPLAY | NAME_FLAG_NOUN | NAME_FLAG_PROTECTED)                                      \
    X(plural, NAME_FLAG_DISPLAY | NAME_FLAG_NOUN | NAME_FLAG_PROTECTED)                                     \
    X(aliases, NAME_FLAG_DISPLAY | NAME_FLAG_NOUN | NAME_FLAG_PROTECTED)                                    \
    X(direction, NAME_FLAG_DISPLAY | NAME_FLAG_NOUN | NAME_FLAG_STRUCTURAL)                                 \
    X(quantity, NAME_FLAG_DISPLAY)                                                                          \
    X(hidden, NAME_FLAG_DISPLAY | NAME_FLAG_PROTECTED)                                                      \
    X(placement, NAME_FLAG_DISPLAY)                                                                         \
    X(pose, NAME_FLAG_DISPLAY | NAME_FLAG_PROTECTED)                                                        \
    /* Other properties of any object. */                                                                   \
    X(title, NAME_FLAG_TITLE | NAME_FLAG_PROTECTED)                                                         \
    X(dark, 0) X(lit, 0)                                                                                    \
    X(to, NAME_FLAG_STRUCTURAL | NAME_FLAG_PHYSICS)                                                         \
    X(closed, NAME_FLAG_PHYSICS)                                                                            \
    X(container, 0)                                                                                         \
    X(description, NAME_FLAG_PROTECTED)                                                                     \
    X(pronouns, 0)                                                                                          \
    X(exports, NAME_FLAG_STRUCTURAL)                                                                        \
    X(start, NAME_FLAG_PROTECTED)                                                                           \
    X(two_sided, NAME_FLAG_STRUCTURAL)                                                                      \
    X(back, NAME_FLAG_STRUCTURAL)                                                                           \
    X(back_description, NAME_FLAG_STRUCTURAL)                                                               \
    X(facing, 0)                                                                                            \
    /* Properties of definitions. */                                                                        \
    X(path, NAME_FLAG_READ_ONLY)                                                                            \
    X(placed, NAME_FLAG_READ_ONLY)                                                                          \
    X(template, NAME_FLAG_READ_ONLY)                                                                        \
    X(unfurnished, 0)                                                                                       \
    /* Arguments of actions. */                                                                             \
    X(actor, 0) X(self, 0) X(world, 0) X(in, 0) X(verb, 0) X(evoke, 0) X(detail, 0) X(viewer, 0) X(text, 0) \
    X(what, 0) X(prep, 0) X(destination, 0) X(word, 0) X(count, 0) X(from, 0) X(distance, 0) X(speaker, 0)  \
    /* Properties of accounts. */                                                                           \
    X(password, 0) X(role, 0) X(body, 0) X(room, 0) X(inbox, 0) X(grants, 0) X(wrong_guesses, 0)            \
    X(barred_until, 0) X(known_addresses, 0)                                                                \
    /* Properties of the root object. */                                                                    \
    X(next_object, 0) X(random, 0) X(suspended, 0) X(starter_world, 0)                                      \
    /* The argument of a collision. */                                                                      \
    X(speed, 0)                                                                                             \
    /* The position at which objects that use no exit arrive in a room. */                                  \
    X(entry, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                       \
    /* Properties of a physics body. They are adjacent, so one scan finds them all. */                      \
    X(position, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)               \
    X(velocity, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)               \
    X(shape, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                  \
    X(mass, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                   \
    X(friction, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)               \
    X(bounce, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                 \
    X(gravity_scale, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)          \
    X(axis_lock, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)              \
    X(is_static, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)              \
    X(is_rigid, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)               \
    X(fixed, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                  \
    X(slots, NAME_FLAG_BODY | NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                  \
    /* Physics properties of a room. */                                                                     \
    X(size, NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                    \
    X(gravity, NAME_FLAG_PHYSICS | NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                 \
    /* Properties that control drawing. */                                                                  \
    X(mesh, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                        \
    X(offset, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                      \
    X(tile_size, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                   \
    X(z_step, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                      \
    X(height_level, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                \
    X(whisker, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)                                                     \
    X(shader_cast, NAME_FLAG_SPATIAL | NAME_FLAG_PROTECTED)
/* clang-format on */

#define KNOWN_NAME_CONSTANT(name, flags) NAME_##name,
#define KNOWN_NAME_FLAGS_ENTRY(name, flags) [NAME_##name] = (flags),
enum { NAME_BEFORE_KNOWN = NAME_NONE, KNOWN_NAMES(KNOWN_NAME_CONSTANT) NAME_AFTER_KNOWN };

/* The number of known names, which is also the highest of them. */
constexpr int KNOWN_NAME_COUNT = NAME_AFTER_KNOWN - 1;

/* For speed, some code scans a range of Names instead of testing flags. Each range must contain exactly the names with
 * its flag. */
#define KNOWN_NAME_ASSERT_RANGE(name, flags, flag, first, last)                                   \
    static_assert((((flags) & (flag)) != 0) == (NAME_##name >= (first) && NAME_##name <= (last)), \
                  #name " must have " #flag " if and only if it is between " #first " and " #last);

/* display_properties.h scans the first range, core/parser the second, and core/space the other two. */
#define KNOWN_NAME_ASSERT_ORDER(name, flags)                                                  \
    KNOWN_NAME_ASSERT_RANGE(name, flags, NAME_FLAG_DISPLAY, NAME_BEFORE_KNOWN + 1, NAME_pose) \
    KNOWN_NAME_ASSERT_RANGE(name, flags, NAME_FLAG_NOUN, NAME_name, NAME_direction)           \
    KNOWN_NAME_ASSERT_RANGE(name, flags, NAME_FLAG_BODY, NAME_position, NAME_slots)           \
    KNOWN_NAME_ASSERT_RANGE(name, flags, NAME_FLAG_SPATIAL, NAME_entry, NAME_shader_cast)
KNOWN_NAMES(KNOWN_NAME_ASSERT_ORDER)
static_assert(NAME_name == NAME_BEFORE_KNOWN + 1, "core/parser expects the noun properties to sort first");

/* Returns whether `name` is a known name with at least one of the NameFlags in `flags`. */
static inline bool name_has_any_flag(Name name, unsigned flags) {
    static const uint16_t FLAGS[KNOWN_NAME_COUNT + 1] = {KNOWN_NAMES(KNOWN_NAME_FLAGS_ENTRY)};
    return name <= KNOWN_NAME_COUNT && FLAGS[name] & flags;
}

/* Returns whether the property `name` affects how listings name an object, or which words the parser matches to it. */
static inline bool name_affects_display(Name name) {
    return name_has_any_flag(name, NAME_FLAG_DISPLAY | NAME_FLAG_TITLE);
}

/* Each of these tests one flag; NameFlags describes them. */
static inline bool name_is_read_only(Name name) { return name_has_any_flag(name, NAME_FLAG_READ_ONLY); }
static inline bool name_is_structural(Name name) { return name_has_any_flag(name, NAME_FLAG_STRUCTURAL); }
static inline bool name_is_protected(Name name) { return name_has_any_flag(name, NAME_FLAG_PROTECTED); }
static inline bool name_is_spatial(Name name) { return name_has_any_flag(name, NAME_FLAG_SPATIAL); }
static inline bool name_affects_physics(Name name) { return name_has_any_flag(name, NAME_FLAG_PHYSICS); }
