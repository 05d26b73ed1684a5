-- Geometry of bodies in a room that has a Size. A position is { x, y, z } in metres: east, up and south.
local geometry = {}

geometry.DIRECTION_VECTORS = {
  north = { 0, 0, -1 },
  east = { 1, 0, 0 },
  south = { 0, 0, 1 },
  west = { -1, 0, 0 },
  northeast = { 1, 0, -1 },
  southeast = { 1, 0, 1 },
  southwest = { -1, 0, 1 },
  northwest = { -1, 0, -1 },
  up = { 0, 1, 0 },
  down = { 0, -1, 0 },
}

geometry.DEFAULT_GRAVITY = 9.8 -- metres per second squared
geometry.DEFAULT_FRICTION = 0.5

-- Returns the corners of the bounding box of `object`. Raises an error if `object` has no body.
---@param object Object
---@return number[] min_corner, number[] max_corner
function geometry.get_bounds(object)
  local min_corner, max_corner = space.bounds(object)
  return assert(min_corner, "the object has no body"), assert(max_corner)
end

-- Returns the centre of the bottom face of the bounding box of `object`.
---@param object Object
---@return number[]
function geometry.get_base_centre(object)
  local min_corner, max_corner = geometry.get_bounds(object)
  return { (min_corner[1] + max_corner[1]) / 2, min_corner[2], (min_corner[3] + max_corner[3]) / 2 }
end

---@param object Object
---@return number
function geometry.get_top_y(object)
  return select(2, geometry.get_bounds(object))[2]
end

-- Returns whether `object` is directly in a room and has a bounding box there.
---@param object Object?
---@return boolean
function geometry.has_body(object)
  return object ~= nil and object.location ~= nil and object.location.is_room and space.bounds(object) ~= nil
end

---@param object Object?
---@return boolean
function geometry.is_solid(object)
  return object ~= nil and (object.is_static or object.is_rigid or false) and geometry.has_body(object)
end

-- Returns the cardinal direction from `from` to `to`, along the axis on which they are farther apart.
---@param from Object
---@param to Object
---@return string
function geometry.get_direction(from, to)
  local origin, destination = geometry.get_base_centre(from), geometry.get_base_centre(to)
  local min_corner, max_corner = geometry.get_bounds(to)
  local x_gap, z_gap =
    math.max(min_corner[1] - origin[1], origin[1] - max_corner[1]),
    math.max(min_corner[3] - origin[3], origin[3] - max_corner[3])
  if x_gap >= z_gap then
    return destination[1] > origin[1] and "east" or "west"
  end
  return destination[3] > origin[3] and "south" or "north"
end

-- Raises `land` with a speed of 0, for an object that was positioned on a support without falling.
---@param object Object
function geometry.raise_land_signal(object)
  local support = space.touching(object, "down")
  object:act("land", { what = support and not support.is_room and support or nil, speed = 0 })
end

-- Moves `actor` to the top of `target`. On failure, returns false and a message for `actor`.
---@param actor Object
---@param target Object
---@return boolean, string?
function geometry.mount_solid(actor, target)
  local max_climb_height = metric("Bodies", "ClimbsMetres")
  if space.touching(actor, "down") == target then
    return false, actor:render(markup "You are on {what} already.", { what = target })
  elseif not space.mount(actor, target, target.climbable and 1000 or max_climb_height) then
    local actor_y = geometry.get_base_centre(actor)[2]
    local is_too_high = not target.climbable and geometry.get_top_y(target) - actor_y > max_climb_height
    local refusal = is_too_high and markup "{what} {~be} too high to get onto from here."
      or actor_y > 0 and markup 'You can\'t find a way onto {what}. You might "jump onto" it.'
      or markup "You can't find a way onto {what}."
    return false, actor:render(refusal, { what = target })
  end
  geometry.raise_land_signal(actor)
  return true
end

---@param thing Object
---@return boolean
function geometry.can_slide(thing)
  return (thing.is_rigid or not (thing.fixed or thing.is_part or thing.is_being)) and geometry.has_body(thing)
end

-- Returns the direction in which `thing` must slide to approach `target`, or nil if `thing` cannot slide or `target`
-- has no body.
---@param thing Object
---@param target Object?
---@return string?
function geometry.get_slide_direction(thing, target)
  if target and target ~= thing and geometry.can_slide(thing) and geometry.has_body(target) then
    return geometry.get_direction(thing, target)
  end
end

return geometry
