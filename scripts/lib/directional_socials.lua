-- Extensions for the socials that take a direction and move a body in a room that has a Size, by verb name.
local geometry = LoadActor "geometry.lua"
local ballistics = LoadActor "ballistics.lua"

---@class SocialExtension
---@field help string Text that precedes the social's standard help.
---@field prepositions string[] Additional prepositions of the indirect object.
---@field infer VerbScript
---@field effect VerbScript

-- Returns whether an axis lock, a wall or a Static prevents `thing` from moving in `direction`.
---@param thing Object
---@param direction string
---@return boolean
local function is_blocked(thing, direction)
  local vector, locked_axes = geometry.DIRECTION_VECTORS[direction], (thing.axis_lock or ""):lower()
  local blocker = space.touching(thing, direction)
  return vector[1] ~= 0 and locked_axes:find "x" ~= nil
    or vector[3] ~= 0 and locked_axes:find "z" ~= nil
    or blocker ~= nil and (blocker.is_room or blocker.is_static or false)
end

-- Returns an extension that slides the direct object by `distance_metres` at the default friction and gravity. The
-- default direction is away from the actor or toward the actor.
---@param distance_metres number
---@param is_away_from_actor boolean
---@return SocialExtension
local function make_slide_extension(distance_metres, is_away_from_actor)
  return {
    prepositions = { "under", "beneath", "beside", "next to", "against" },
    help = ("Where things have places, slide one %d m, %s you unless you give a direction or a goal."):format(
      distance_metres,
      is_away_from_actor and "away from" or "toward"
    ),
    ---@type VerbScript
    infer = function(actor, args)
      local thing = args.dob
      local direction = not args.direction and geometry.get_slide_direction(thing, args.iob)
      if direction then
        -- The indirect object only supplies the direction. It is removed, so that it need not be in reach.
        args.direction, args.iob = direction, nil
      elseif
        not args.direction
        and geometry.can_slide(thing)
        and geometry.has_body(actor)
        and space.reach(actor, thing)
      then
        args.direction = is_away_from_actor and geometry.get_direction(actor, thing)
          or geometry.get_direction(thing, actor)
      end
    end,
    ---@type VerbScript
    effect = function(actor, args)
      local thing, vector = args.dob, geometry.DIRECTION_VECTORS[args.direction or ""]
      if
        not args.direction
        or not geometry.has_body(actor)
        or not (geometry.can_slide(thing) or geometry.is_solid(thing))
      then
        return
      elseif space.touching(actor, "down") == thing then
        return false, markup "You are standing on {dob}."
      elseif thing.is_static or (thing.mass or 0) > metric("Bodies", "PushesKilograms") then
        return false, markup "{dob} will not budge."
      elseif not vector or vector[2] ~= 0 or is_blocked(thing, args.direction) then
        return false, markup "{dob} will go no farther {direction}."
      elseif thing.is_rigid and not space.reach(actor, thing, args.direction) then
        return false, markup "There is nowhere to stand to move {dob} {direction}."
      end
      -- A push on a body that is still sliding adds its full distance to the remaining distance.
      local length, velocity = math.sqrt(vector[1] ^ 2 + vector[3] ^ 2), thing.velocity or { 0, 0, 0 }
      local current_speed = math.min(math.max((velocity[1] * vector[1] + velocity[3] * vector[3]) / length, 0), 10)
      local speed = math.sqrt(
        current_speed ^ 2 + 2 * geometry.DEFAULT_FRICTION * geometry.DEFAULT_GRAVITY * distance_metres * length
      ) / length
      thing.velocity = { vector[1] * speed, velocity[2], vector[3] * speed }
    end,
  }
end

return {
  push = make_slide_extension(1, true),
  move = make_slide_extension(1, true),
  slide = make_slide_extension(1, true),
  pull = make_slide_extension(1, false),
  kick = make_slide_extension(2, true),
  jump = {
    help = 'Where things have places, leap in a direction, "onto" something, or "down" from it.',
    prepositions = { "onto", "off", "in", "into" },
    ---@type VerbScript
    infer = function(_, args)
      if args.prep ~= "off" and geometry.is_solid(args.iob) then
        args.prep = "onto"
      end
    end,
    effect = ballistics.perform_jump,
  },
}
