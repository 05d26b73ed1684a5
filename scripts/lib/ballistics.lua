-- Trajectories for throwing and jumping, in a room that has a Size.
local geometry = LoadActor "geometry.lua"

local ballistics = {}

local JUMP_SPEED = 3.5 -- vertical, in metres per second

-- Sets the velocity of `object` so that it reaches `destination`. Without `edge_distance` the trajectory is flat; with
-- it, the apex is raised until the object clears an edge at that horizontal distance.
---@param object Object
---@param destination number[]
---@param edge_distance number?
---@param max_speed number The limit of the vertical and of the horizontal speed, in metres per second.
local function launch_object(object, destination, edge_distance, max_speed)
  local origin, room = geometry.get_base_centre(object), assert(object.room)
  local delta_x, delta_y, delta_z = destination[1] - origin[1], destination[2] - origin[2], destination[3] - origin[3]
  local distance = math.max(math.sqrt(delta_x ^ 2 + delta_z ^ 2), 0.01)
  local gravity = (room.gravity or geometry.DEFAULT_GRAVITY) * (object.gravity_scale or 1)
  local flight_seconds = math.sqrt(distance ^ 2 + delta_y ^ 2) / (max_speed * 0.7)
  local vertical_speed = delta_y / flight_seconds + gravity * flight_seconds / 2
  local headroom = room.size[2] - geometry.get_top_y(object) - 0.01
  for attempt = 1, edge_distance and gravity > 0 and 12 or 0 do
    local apex = math.max(math.min(math.max(delta_y, 0) + 0.25 * attempt + distance / 20, headroom), delta_y, 0)
    vertical_speed = math.sqrt(2 * gravity * apex)
    flight_seconds = math.max(vertical_speed / gravity + math.sqrt(2 * (apex - delta_y) / gravity), 0.05)
    local edge_seconds = math.max(flight_seconds * edge_distance / distance - 0.05, 0)
    if vertical_speed * edge_seconds - gravity * edge_seconds ^ 2 / 2 >= delta_y then
      break
    end
  end
  local horizontal_scale = math.min(distance / flight_seconds, max_speed) / distance
  object.velocity = {
    delta_x * horizontal_scale,
    math.max(-max_speed, math.min(vertical_speed, max_speed)),
    delta_z * horizontal_scale,
  }
end

-- Returns the point on top of `target`, inset from its edges, that is nearest to `object`, and the horizontal gap
-- between the two bodies.
---@param object Object
---@param target Object
---@return number[] destination, number gap
local function find_landing_point(object, target)
  local origin, destination, gap = geometry.get_base_centre(object), { 0, geometry.get_top_y(target), 0 }, 0
  local object_min, object_max = geometry.get_bounds(object)
  local target_min, target_max = geometry.get_bounds(target)
  for axis = 1, 3, 2 do
    local margin = math.min((target_max[axis] - target_min[axis]) / 2, (object_max[axis] - object_min[axis]) / 2 + 0.3)
    destination[axis] = math.max(target_min[axis] + margin, math.min(origin[axis], target_max[axis] - margin))
    gap = math.max(gap, target_min[axis] - object_max[axis], object_min[axis] - target_max[axis])
  end
  return destination, gap
end

-- Launches `thing`, which has just been moved from `thrower` to the room. Without `target`, it is thrown across the
-- room.
---@param thrower Object
---@param thing Object
---@param target Object?
---@param should_land_on_top boolean
function ballistics.throw_object(thrower, thing, target, should_land_on_top)
  if not (geometry.has_body(thing) and geometry.has_body(thrower)) or thing.fixed then
    return
  end
  local room_size, origin = thrower.location.size, geometry.get_base_centre(thrower)
  local destination, edge_distance = { room_size[1] - origin[1], 0, room_size[3] - origin[3] }, nil
  target = target and space.bounds(target) and target
  if target and thing.is_rigid then
    space.reach(thrower, thing, geometry.get_direction(thing, target))
  end
  -- A Rigid starts above the thrower's head, so that it does not collide with the thrower.
  local lift = geometry.get_top_y(thrower)
    - (thing.is_rigid and geometry.get_base_centre(thing)[2] or geometry.get_top_y(thing) + 0.2)
  thing.position[2] = thing.position[2] + math.max(math.min(lift, room_size[2] - geometry.get_top_y(thing)), 0)
  if target then
    destination = geometry.get_base_centre(target)
    destination[2] = (destination[2] + geometry.get_top_y(target)) / 2
    if should_land_on_top or not target.is_being and geometry.get_top_y(target) - destination[2] < 0.25 then
      destination, edge_distance = find_landing_point(thing, target)
    end
  end
  launch_object(thing, destination, edge_distance, metric("Bodies", "ThrowSpeed"))
end

-- Mounts `target` if `actor` can walk to it, and otherwise launches `actor` across the gap. On failure, returns false
-- and a message.
---@param actor Object
---@param target Object
---@return boolean, string?
local function jump_onto_solid(actor, target)
  local has_mounted, refusal = geometry.mount_solid(actor, target)
  local destination, gap = find_landing_point(actor, target)
  local is_within_leap = gap > 0
    and gap <= metric("Bodies", "LeapsMetres")
    and destination[2] - geometry.get_base_centre(actor)[2] <= metric("Bodies", "ClimbsMetres")
  if not has_mounted and is_within_leap then
    launch_object(actor, destination, gap, 10)
  end
  return has_mounted or is_within_leap, refusal
end

-- The Effect of the social `jump`.
---@type VerbScript
function ballistics.perform_jump(actor, args)
  local vector = geometry.DIRECTION_VECTORS[args.direction or "up"]
  if args.prep == "in" or args.prep == "into" then
    actor:act("climb", { what = args.iob, prep = "into" })
    return false
  elseif not geometry.has_body(actor) then
    return
  elseif not space.touching(actor, "down") or actor.velocity and actor.velocity[2] > 0 then
    return false, "Your feet are not on the ground."
  elseif args.direction == "down" or args.prep == "off" then
    return space.dismount(actor), "You are on the floor already."
  elseif args.prep == "onto" and geometry.is_solid(args.iob) then
    return jump_onto_solid(actor, args.iob)
  elseif vector then
    local horizontal_speed = metric("Bodies", "LeapsMetres") * geometry.DEFAULT_GRAVITY / (2 * JUMP_SPEED)
    local length = math.max(math.sqrt(vector[1] ^ 2 + vector[3] ^ 2), 1)
    actor.velocity = { vector[1] * horizontal_speed / length, JUMP_SPEED, vector[3] * horizontal_speed / length }
  end
end

return ballistics
