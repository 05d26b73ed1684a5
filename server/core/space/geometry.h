/* Points and axis-aligned boxes. X runs east, Y up, and Z south, toward the viewer. Lengths are integers, so that
 * boxes touch exactly, and identically on every machine. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* A length in units of 0.1 mm. */
typedef int32_t Length;
constexpr Length METRE = 10000;
constexpr Length CENTIMETRE = METRE / 100;

typedef enum : uint8_t { X = 0, Y = 1, Z = 2, AXIS_COUNT } Axis;

/* The increment of a loop from X that visits only X and Z. */
constexpr int HORIZONTAL_AXIS_STRIDE = Z - X;

/* A SIMD vector with one lane for each axis, and a fourth lane that is always 0. */
typedef Length LengthVector __attribute__((vector_size(4 * sizeof(Length))));

/* A position or an offset. */
typedef struct {
    LengthVector xyz; /* indexed by Axis */
} Point;

typedef struct {
    LengthVector min; /* the west, bottom, north corner */
    LengthVector max; /* the opposite corner */
} Box;

/* Rounds to the nearest unit. */
static inline Length length_from_metres(double metres) { return (Length)(metres * METRE + (metres < 0 ? -0.5 : 0.5)); }
static inline double length_to_metres(Length length) { return (double)length / METRE; }

static inline Length box_get_size(Box box, Axis axis) { return box.max[axis] - box.min[axis]; }
static inline Length box_get_centre(Box box, Axis axis) { return box.min[axis] + box_get_size(box, axis) / 2; }
static inline Point box_get_min_corner(Box box) { return (Point){box.min}; }

/* The minimum and maximum of each lane. A vector comparison yields all ones in each lane where it is true. */
static inline LengthVector length_vector_min(LengthVector a, LengthVector b) { return b ^ ((a ^ b) & (a < b)); }
static inline LengthVector length_vector_max(LengthVector a, LengthVector b) { return a ^ ((a ^ b) & (a < b)); }

static inline bool length_vector_is_nonzero(LengthVector lengths) {
    uint64_t halves[2];
    memcpy(halves, &lengths, sizeof halves);
    return halves[0] | halves[1];
}

static inline Point point_get_offset(Point from, Point to) { return (Point){to.xyz - from.xyz}; }
static inline bool point_is_zero(Point point) { return !length_vector_is_nonzero(point.xyz); }

static inline Box box_translate(Box box, Point offset) { return (Box){box.min + offset.xyz, box.max + offset.xyz}; }

/* Returns `box` with each face moved outward by `margin`, which may be negative. */
static inline Box box_expand(Box box, Length margin) {
    return (Box){box.min - (LengthVector){margin, margin, margin}, box.max + (LengthVector){margin, margin, margin}};
}

/* Returns the smallest box that contains `a` and `b`. */
static inline Box box_union(Box a, Box b) {
    return (Box){length_vector_min(a.min, b.min), length_vector_max(a.max, b.max)};
}

static inline Box box_from_point(Point point) { return box_translate((Box){}, point); }

/* Returns a box of size zero at the horizontal centre of `box`, at `height`. */
static inline Box box_get_centre_at_height(Box box, Length height) {
    return box_from_point((Point){{box_get_centre(box, X), height, box_get_centre(box, Z)}});
}

/* Returns the distance between `a` and `b` along `axis`: 0 if they touch, and negative if they overlap. */
static inline Length box_get_gap(Box a, Box b, Axis axis) {
    return MAX(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
}

/* Returns the larger of the gaps along X and Z. */
static inline Length box_get_horizontal_gap(Box a, Box b) { return MAX(box_get_gap(a, b, X), box_get_gap(a, b, Z)); }

/* Returns whether the boxes intersect. Sharing only a face, edge or corner does not count. */
static inline bool box_overlaps(Box a, Box b) {
    return !length_vector_is_nonzero(((a.min >= b.max) | (b.min >= a.max)) & (LengthVector){1, 1, 1});
}

/* Returns whether the boxes overlap, or share a face, edge or corner. */
static inline bool box_touches(Box a, Box b) { return !length_vector_is_nonzero((a.min > b.max) | (b.min > a.max)); }

/* Returns whether the boxes overlap on both other axes, so that they could collide by moving along `axis`. */
static inline bool box_overlaps_across_axis(Box a, Box b, Axis axis) {
    return (axis == X || box_get_gap(a, b, X) < 0) && (axis == Y || box_get_gap(a, b, Y) < 0) &&
           (axis == Z || box_get_gap(a, b, Z) < 0);
}

/* Returns the smallest offset that moves `box` inside `bounds`. A box that is too large is aligned with
 * `bounds.min`. */
static inline Point box_get_offset_into(Box box, Box bounds) {
    return (Point){length_vector_max(length_vector_min((LengthVector){}, bounds.max - box.max), bounds.min - box.min)};
}

static inline bool box_is_inside(Box box, Box bounds) { return point_is_zero(box_get_offset_into(box, bounds)); }
