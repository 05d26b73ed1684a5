/* Parses, validates and stores the properties that give an object a position, a shape and an appearance.
 * docs/space.md describes them. An invalid value is read as absent, so that no stored value can break the physics. */
#pragma once

#include "core/space/geometry.h"
#include "core/world/world_state.h"

constexpr int MAX_DISTANCE_METRES = 1000;
constexpr int MAX_SPEED_METRES_PER_SECOND = 100;
constexpr int MAX_SHAPE_BOX_COUNT = 16;

/* A colour, as 0xRRGGBB. */
typedef uint32_t Rgb;

/* How a body is drawn. A character of 0 selects the default. */
typedef struct {
    gunichar glyph; /* stands for the whole body */
    gunichar top;   /* fills the top face */
    gunichar front; /* fills the front face */
    Rgb colour;
} Mesh;

/* Parses a list of three numbers from -`max_magnitude` to `max_magnitude`. Returns false, leaving `vector`
 * unchanged, if `value` is invalid. */
bool spatial_parse_vector(Value value, double max_magnitude, double vector[AXIS_COUNT]);

/* Parses { x, y, z }, in metres. Returns false, leaving `point` unchanged, if `value` is invalid. */
bool spatial_parse_point(Value value, Point *point);

/* Parses a `shape` into `boxes`, and returns their count, or 0 if `value` is invalid. */
[[nodiscard]] uint32_t spatial_parse_shape(Value value, Box boxes[MAX_SHAPE_BOX_COUNT]);

/* Overwrites the fields of `mesh` that `value` sets. Returns false, leaving `mesh` unchanged, if `value` is invalid. */
bool spatial_parse_mesh(Value value, Mesh *mesh);

/* Returns a mask with bit 1 << axis for each axis that text such as "xz" names, or 0 if `value` is invalid. */
unsigned spatial_parse_axes(Value value);

/* Returns `value` if it is in range for the numeric spatial property `name`, and otherwise `default_value`. */
double spatial_parse_number(Name name, Value value, double default_value);

/* Sets the property `name` of `object` to the list of three numbers in `vector`. */
void spatial_store_vector(World *world, Object *object, Name name, const double vector[AXIS_COUNT]);

/* Sets the property `name` of `object` to `point`, in metres. */
void spatial_store_point(World *world, Object *object, Name name, Point point);

/* Returns `point` as a new list of metres, which the caller owns. */
[[nodiscard]] Value spatial_make_point_value(Point point);

/* Returns nullptr if `value` is nil or valid for the property `name`, or if `name` is not a spatial property.
 * Otherwise returns a static description of the valid values, which completes "... must be". */
[[nodiscard]] const char *spatial_validate_value(Name name, Value value);

/* Calls spatial_validate_value if `name` has its spatial meaning on `object`, and otherwise returns nullptr: a game
 * may give a shirt any `size`. */
[[nodiscard]] const char *spatial_validate_property(const Object *object, Name name, Value value);
