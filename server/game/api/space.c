/* The `space` table: the bindings for physics bodies, pathfinding and room views. docs/space.md describes the model. */
#include "game/api/space.h"

#include <math.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/space/body.h"
#include "core/space/body_placement.h"
#include "core/space/body_properties.h"
#include "core/space/collision_world.h"
#include "core/space/geometry.h"
#include "core/space/map_view.h"
#include "core/space/pathfinding.h"
#include "core/space/projection.h"
#include "core/space/room_view.h"
#include "core/space/spatial_properties.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/runtime/object_move.h"
#include "game/session/game_state.h"
#include "game/session/session.h"

/* Charges a quarter of `work_steps`, up to a sixteenth of script.steps. The cap keeps a crowded room from making a
 * built-in verb fail; the watchdog bounds the uncharged work. */
static void charge_capped_work(lua_State *lua, size_t work_steps) {
    budget_charge(lua, MIN(work_steps / 4, (size_t)vm_get_from_lua(lua)->settings->max_script_steps / 16));
}

/* Frees `collision_world`, then charges for the work done on it. A Lua error would leak a collision world, so each
 * binding reads its arguments before building one, and calls this function before anything that may raise. */
static void release_collision_world(lua_State *lua, CollisionWorld *collision_world) {
    size_t work_steps = collision_world->work_count;
    collision_world_clear(collision_world);
    charge_capped_work(lua, work_steps);
}

void space_check_spatial_property(lua_State *lua, const Object *object, Name name) {
    const char *expected = spatial_validate_property(object, name, object_get_property(object, name));
    if (expected)
        script_raise_error(lua, "%s must be %s", world_get_name_string(vm_get_from_lua(lua)->world, name).data,
                           expected);
}

/* Reads the { x, y, z } table at `index` into `vector`. Raises, naming `label`, unless each component is a number
 * within `max_magnitude` of zero. */
static void check_vector(lua_State *lua, int index, double max_magnitude, const char *label,
                         double vector[AXIS_COUNT]) {
    Value value = value_from_lua(lua, index);
    bool is_valid = spatial_parse_vector(value, max_magnitude, vector);
    value_release(value);
    if (!is_valid)
        script_raise_error(lua, "%s must be { x, y, z }, each a number from -%d to %d", label, (int)max_magnitude,
                           (int)max_magnitude);
}

/* Returns the direction named at `index` as a step along each axis, or zero if the argument is nil or absent. */
static Point check_heading(lua_State *lua, int index) {
    Point heading = {};
    if (!lua_isnoneornil(lua, index) && !direction_get_heading(binding_check_string(lua, index), &heading))
        luaL_argerror(lua, index, "a point of the compass, \"up\" or \"down\" is expected");
    return heading;
}

/* Returns the number at `index`, or `default_value` if the argument is nil or absent. Raises, naming `label`, if the
 * result is out of range. A `default_value` of NAN makes the argument required. */
static double check_number(lua_State *lua, int index, double default_value, const char *label) {
    constexpr int MAX_MAGNITUDE = 1000000;
    double number = lua_isnoneornil(lua, index)           ? default_value
                    : lua_type(lua, index) == LUA_TNUMBER ? lua_tonumber(lua, index)
                                                          : NAN;
    if (!(fabs(number) <= MAX_MAGNITUDE))
        script_raise_error(lua, "%s must be a number from -%d to %d", label, MAX_MAGNITUDE, MAX_MAGNITUDE);
    return number;
}

/* Pushes the field `name` of the table at index 1, and returns it as check_number does. */
static double check_number_field(lua_State *lua, const char *name, double default_value) {
    lua_getfield(lua, 1, name);
    return check_number(lua, -1, default_value, name);
}

/* Pushes `number`, as an integer if it has no fractional part. */
static void push_number(lua_State *lua, double number) {
    if (number == floor(number))
        lua_pushinteger(lua, (lua_Integer)number);
    else
        lua_pushnumber(lua, number);
}

/* Pushes `lengths` as a list of three numbers, in metres. */
static void push_metres(lua_State *lua, LengthVector lengths) {
    lua_createtable(lua, AXIS_COUNT, 0);
    for (Axis axis = X; axis < AXIS_COUNT; axis++) {
        push_number(lua, length_to_metres(lengths[axis]));
        lua_rawseti(lua, -2, axis + 1);
    }
}

/** space.project(options: table) -> number, number, integer
 * Returns the projected x, y and z index of `options.position`. The other options are `offset`, `tile_size`, `z_step`,
 * `coef` (the body's height) and `whisker`, which is nil, a z index or "terrain". */
static int api_space_project(lua_State *lua) {
    budget_charge(lua, COST_CALL);
    luaL_argexpected(lua, handle_is_table(lua, 1), 1, "table");
    ProjectionInput projection = {.tile_size = check_number_field(lua, "tile_size", 16)};
    projection.z_step = check_number_field(lua, "z_step", 10);
    projection.height_metres = check_number_field(lua, "coef", 1);
    lua_getfield(lua, 1, "position");
    check_vector(lua, -1, MAX_DISTANCE_METRES, "position", projection.position);
    if (lua_getfield(lua, 1, "offset") != LUA_TNIL)
        check_vector(lua, -1, MAX_DISTANCE_METRES, "offset", projection.offset);
    int type = lua_getfield(lua, 1, "whisker");
    if (type == LUA_TSTRING && slice_equals_string(handle_to_slice(lua, -1), "terrain")) {
        projection.probe_hit = DEPTH_PROBE_TERRAIN;
    } else if (type != LUA_TNIL) {
        projection.probe_hit = DEPTH_PROBE_BODY;
        projection.hit_z_index = (int64_t)check_number(lua, -1, 0, "whisker, unless it is nil or \"terrain\",");
    }
    ProjectedPoint projected = projection_apply(&projection);
    push_number(lua, projected.x);
    push_number(lua, projected.y);
    lua_pushinteger(lua, projected.z_index);
    return 3;
}

/* Sets `bounds` to the bounding box of the object at `index`, or of the body that contains the object. Returns false
 * if there is no such body. */
static bool read_bounds(lua_State *lua, int index, Box *bounds) {
    binding_begin_call(lua, COST_CALL);
    Object *object = binding_check_live_object(lua, index);
    Object *outermost = object;
    while (outermost->location && !(outermost->location->flags & OBJECT_ROOM)) outermost = outermost->location;
    CollisionWorld collision_world;
    collision_world_load_single_body(&collision_world, vm_get_from_lua(lua)->world, outermost);
    const Body *body = collision_world_find_body(&collision_world, object);
    bool has_body = body;
    if (has_body) *bounds = body->bounds;
    release_collision_world(lua, &collision_world);
    return has_body;
}

/** space.bounds(obj: Object) -> number[]?, number[]?
 * Returns the minimum and maximum corners of the body of `obj`, or of the body that contains `obj`. Returns nil if
 * `obj` has no position. */
static int api_space_bounds(lua_State *lua) {
    Box bounds;
    if (!read_bounds(lua, 1, &bounds)) return 0;
    push_metres(lua, bounds.min);
    push_metres(lua, bounds.max);
    return 2;
}

/** space.impulse(obj: Object, impulse: number[])
 * Adds the momentum `impulse`, in kilogram metres per second, to the body of `obj`. Raises an error if `obj` has no
 * movable body, or if its speed would exceed 100 m/s. */
static int api_space_impulse(lua_State *lua) {
    binding_begin_call(lua, COST_CALL + COST_WRITE);
    Object *object = authority_check_writable_object(lua, 1);
    double impulse[AXIS_COUNT];
    check_vector(lua, 2, 1e8, "an impulse", impulse);
    CollisionWorld collision_world;
    Body *body = collision_world_load_single_body(&collision_world, vm_get_from_lua(lua)->world, object);
    const char *error = body && body_can_move(body) ? nullptr : "%s has no body that can move";
    for (Axis axis = X; !error && axis < AXIS_COUNT; axis++) {
        if (!(body->locked_axes_mask & 1U << axis)) body->velocity[axis] += impulse[axis] / body->mass;
        if (fabs(body->velocity[axis]) > MAX_SPEED_METRES_PER_SECOND)
            error = "that impulse would send %s faster than 100 m/s";
    }
    if (!error) body_store(&collision_world, body);
    release_collision_world(lua, &collision_world);
    if (error) binding_raise_object_error(lua, error, object);
    return 0;
}

/** space.touching(obj: Object, direction: string) -> Object?
 * Returns the object that the body of `obj` touches in `direction`; for "down", the object that it stands on. For the
 * floor or a wall, returns the room. */
static int api_space_touching(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    Object *object = binding_check_live_object(lua, 1);
    Object *touched = nullptr;
    luaL_checkany(lua, 2);
    Point heading = check_heading(lua, 2);
    CollisionWorld collision_world;
    const Body *body = collision_world_load_around(&collision_world, vm_get_from_lua(lua)->world, object);
    for (Axis axis = X; body && !touched && axis < AXIS_COUNT; axis++) {
        SweepResult sweep = heading.xyz[axis]
                                ? collision_world_query_and_sweep(&collision_world, body, axis, heading.xyz[axis])
                                : (SweepResult){};
        if (sweep.is_blocked && !sweep.distance)
            touched = sweep.obstacle ? sweep.obstacle->object : collision_world.room;
    }
    release_collision_world(lua, &collision_world);
    handle_push_object(lua, touched);
    return 1;
}

/** space.overlaps(a: Object, b: Object) -> boolean
 * Returns whether the bounds of `a` and `b` intersect. Use it to test whether a body is inside a volume. */
static int api_space_overlaps(lua_State *lua) {
    Box a, b;
    return binding_return_boolean(lua, read_bounds(lua, 1, &a) && read_bounds(lua, 2, &b) && box_overlaps(a, b));
}

/* Builds `collision_world` for the room of the object at index 1, and returns that object's body. The caller
 * releases `collision_world`. Raises, with nothing left to release, unless the body can move and the running script
 * may modify the object. */
static Body *check_movable_body(lua_State *lua, CollisionWorld *collision_world) {
    Object *object = authority_check_writable_object(lua, 1);
    Body *body = collision_world_load_around(collision_world, vm_get_from_lua(lua)->world, object);
    if (body && body->object == object && body_can_move(body)) return body;
    collision_world_clear(collision_world);
    binding_raise_object_error(lua, "%s has no body that can move", object);
}

/* Releases `collision_world`, pushes `has_succeeded` and returns 1. */
static int release_and_return(lua_State *lua, CollisionWorld *collision_world, bool has_succeeded) {
    release_collision_world(lua, collision_world);
    return binding_return_boolean(lua, has_succeeded);
}

/** space.reach(being: Object, target: Object, push: string?) -> boolean
 * Walks `being` to a position from which it can touch `target`. With the direction `push`, that position is out of the
 * path of a push in that direction. */
static int api_space_reach(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *object = binding_check_live_object(lua, 2);
    Point heading = check_heading(lua, 3);
    CollisionWorld collision_world;
    Body *body = check_movable_body(lua, &collision_world);
    const Body *target = collision_world_find_body(&collision_world, object);
    return release_and_return(lua, &collision_world,
                              !target || walk_into_reach(&collision_world, body, target, heading));
}

/** space.walk(being: Object, place: number[]) -> boolean
 * Walks `being` to stand over the position `place`, if there is a path. The position's height is ignored. */
static int api_space_walk(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    double destination[AXIS_COUNT];
    check_vector(lua, 2, 2 * MAX_DISTANCE_METRES, "a place", destination);
    CollisionWorld collision_world;
    Body *body = check_movable_body(lua, &collision_world);
    return release_and_return(
        lua, &collision_world,
        walk_to_point(&collision_world, body,
                      (Point){{length_from_metres(destination[X]), 0, length_from_metres(destination[Z])}}));
}

/** space.mount(being: Object, target: Object, height: number) -> boolean
 * Walks `being` to the solid `target` and onto its top, if that top is within `height` of the being's feet and has
 * enough free space. */
static int api_space_mount(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *object = binding_check_live_object(lua, 2);
    double height = check_number(lua, 3, NAN, "a height");
    CollisionWorld collision_world;
    Body *body = check_movable_body(lua, &collision_world);
    const Body *target = collision_world_find_body(&collision_world, object);
    return release_and_return(lua, &collision_world,
                              target && body_is_solid(target) && target != body &&
                                  walk_and_climb_onto(&collision_world, body, target,
                                                      length_from_metres(CLAMP(height, 0, MAX_DISTANCE_METRES))));
}

/** space.dismount(being: Object, climbing: boolean?) -> boolean
 * Walks `being` over the nearest edge, where it falls or, if `climbing` is true, climbs to the ground. Returns false
 * if `being` is on the floor. */
static int api_space_dismount(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    CollisionWorld collision_world;
    Body *body = check_movable_body(lua, &collision_world);
    return release_and_return(lua, &collision_world, walk_off_edge(&collision_world, body, lua_toboolean(lua, 2)));
}

/** space.stack(obj: Object, target: Object) -> boolean
 * Puts the body of `obj` on top of the solid `target`, as near as possible to its current position. Returns false if
 * there is no free space. */
static int api_space_stack(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *object = binding_check_live_object(lua, 2);
    CollisionWorld collision_world;
    Body *body = check_movable_body(lua, &collision_world);
    const Body *target = collision_world_find_body(&collision_world, object);
    return release_and_return(lua, &collision_world,
                              target && body_is_solid(target) && target != body &&
                                  body_place_on_top(&collision_world, body, target, body->bounds));
}

/** space.drag(obj: Object, x: number, y: number)
 * Moves `obj` by the distance that shifts its sprite by `x` and `y` pixels, at the same height and within the room. */
static int api_space_drag(lua_State *lua) {
    binding_begin_call(lua, COST_CALL + COST_WRITE);
    Object *object = authority_check_writable_object(lua, 1);
    authority_check_fixture_access(lua, object);
    double x = check_number(lua, 2, NAN, "x");
    double y = check_number(lua, 3, NAN, "y");
    Value position = projection_get_dragged_position(vm_get_from_lua(lua)->world, object, x, y);
    if (position.type == VALUE_NIL) binding_raise_object_error(lua, "%s has no position of its own", object);
    game_set_property(game_get_from_lua(lua), object, NAME_position, position, object->zone);
    return 0;
}

/* Returns the entry of space.draw_list for `sprite`. The caller releases the result. */
static Value make_sprite_table(const Sprite *sprite) {
    char glyph[8] = {};
    g_unichar_to_utf8(sprite->mesh.glyph, glyph);
    Table *table = table_new();
    table_set_by_text(table, SLICE("object"), value_from_object(sprite->object));
    table_set_by_text(table, SLICE("x"), value_from_float(sprite->area.x));
    table_set_by_text(table, SLICE("y"), value_from_float(sprite->area.y));
    table_set_by_text(table, SLICE("width"), value_from_float(sprite->area.width));
    table_set_by_text(table, SLICE("height"), value_from_float(sprite->area.height));
    table_set_by_text(table, SLICE("z"), value_from_integer(sprite->z_index));
    table_set_by_text(table, SLICE("glyph"), value_new_text(slice_from_string(glyph)));
    table_set_by_text(table, SLICE("colour"), value_from_integer(sprite->mesh.colour));
    table_set_by_text(table, SLICE("cut"), value_from_boolean(sprite->hides_viewer));
    return value_from_table(table);
}

/** space.draw_list(viewer: Object) -> table[]
 * Returns the sprites that `view` draws for `viewer`, in drawing order. Each has the fields `object`, `x`, `y`,
 * `width`, `height`, `z`, `glyph`, `colour` and `cut`. */
static int api_space_draw_list(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Vm *vm = vm_get_from_lua(lua);
    DrawList draw_list;
    draw_list_build(&draw_list, vm->world, binding_check_live_object(lua, 1));
    Table *sprites = table_new();
    array_each (sprite, &draw_list.sprites) table_append_item(sprites, make_sprite_table(sprite));
    draw_list_clear(&draw_list);
    handle_push_value(lua, value_from_table(sprites));
    value_release(value_from_table(sprites));
    budget_charge(lua, draw_list.work_count + sprites->size_bytes / 8);
    return 1;
}

/* The size of a rendered view, in terminal cells. The defaults apply if the client has not reported its size. */
constexpr int DEFAULT_COLUMN_COUNT = 80;
constexpr int MIN_COLUMN_COUNT = 16;
constexpr int MAX_COLUMN_COUNT = 160;
constexpr int DEFAULT_ROW_COUNT = 30;
constexpr int MIN_ROW_COUNT = 21;
constexpr int MAX_ROW_COUNT = 44;

/* Terminal rows that are left for the legend under a view. */
constexpr int LEGEND_ROW_COUNT = 6;

/* Implements space.view and space.map. `draw` appends the text for a viewer, and returns its cost in steps. */
static int push_rendered_view(lua_State *lua, size_t (*draw)(Buffer *, World *, Object *, PictureStyle)) {
    static const char *const FORMAT_NAMES[] = {
        [PICTURE_COLOUR] = "colour", [PICTURE_ASCII] = "ascii", [PICTURE_PROSE] = "prose", nullptr};
    binding_begin_call(lua, COST_ACTION);
    Object *viewer = binding_check_live_object(lua, 1);
    Terminal terminal = session_find_by_character(viewer) ? session_find_by_character(viewer)->terminal : (Terminal){};
    PictureFormat default_format = terminal.uses_screen_reader            ? PICTURE_PROSE
                                   : terminal.colour_depth != COLOUR_NONE ? PICTURE_COLOUR
                                                                          : PICTURE_ASCII;
    PictureFormat format = (PictureFormat)luaL_checkoption(lua, 2, FORMAT_NAMES[default_format], FORMAT_NAMES);
    int terminal_width = terminal.width ? terminal.width : DEFAULT_COLUMN_COUNT;
    int column_count = CLAMP(terminal_width - 1, MIN_COLUMN_COUNT, MAX_COLUMN_COUNT);
    int row_count =
        terminal.height ? CLAMP(terminal.height - LEGEND_ROW_COUNT, MIN_ROW_COUNT, MAX_ROW_COUNT) : DEFAULT_ROW_COUNT;
    PictureStyle style = {.format = format, .max_column_count = column_count, .max_row_count = row_count};
    Buffer *output = binding_reset_scratch_buffer(lua);
    charge_capped_work(lua, draw(output, vm_get_from_lua(lua)->world, viewer, style));
    if (!output->length) return 0;
    binding_push_slice(lua, buffer_get_slice(output));
    return 1;
}

/** space.view(viewer: Object, form: "colour"|"ascii"|"prose"|nil) -> string?
 * Returns the picture of the room of `viewer`, sized to fit the viewer's client. Returns nil if the room has no size,
 * or is dark. */
static int api_space_view(lua_State *lua) { return push_rendered_view(lua, room_view_append); }

/** space.map(player: Object, form: "colour"|"ascii"|"prose"|nil) -> string?
 * Returns the map of the explored rooms around `player`, sized to fit the player's client. */
static int api_space_map(lua_State *lua) { return push_rendered_view(lua, map_view_append); }

const luaL_Reg SPACE_FUNCTIONS[] = {
    {"project", api_space_project},   {"bounds", api_space_bounds},   {"overlaps", api_space_overlaps},
    {"touching", api_space_touching}, {"impulse", api_space_impulse}, {"reach", api_space_reach},
    {"walk", api_space_walk},         {"mount", api_space_mount},     {"dismount", api_space_dismount},
    {"stack", api_space_stack},       {"drag", api_space_drag},       {"draw_list", api_space_draw_list},
    {"view", api_space_view},         {"map", api_space_map},         {}};
