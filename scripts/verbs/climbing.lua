-- The verbs that move a being within a room that has a Size.
local geometry = LoadActor "../lib/geometry.lua"

local DIRECTION_ROLE = { Name = "direction", Kind = "direction" }

---@param actor Object
---@param direction string?
---@return Object?
local function find_exit(actor, direction)
  for _, exit in ipairs(actor.room and actor.room:exits() or {}) do
    if exit.direction == direction then
      return exit
    end
  end
end

-- If the actor is above the floor, "down" means dismounting, even in a room that has an exit down.
---@type VerbScript
local function infer_climb(actor, args)
  local particle = (args.word or ""):match "^get (%a+)"
  if particle == "down" or particle == "off" then
    args.direction = "down"
  elseif not args.what and (particle == "in" or particle == "out") then
    args.direction = particle
  end
  if args.prep == "down" and not (args.what and args.what.is_exit) or args.prep == "off" then
    args.direction = "down"
  end
  args.descends = args.direction == "down" and geometry.has_body(actor) and geometry.get_base_centre(actor)[2] > 0
  if not (args.what or args.descends) then
    args.what = find_exit(actor, args.direction)
  end
end

---@type VerbScript
local function perform_climb(actor, args)
  local what = args.what
  local is_entering = args.prep == "in" or args.prep == "into" or (args.word or ""):match "^get in"
  if args.descends then
    if not space.dismount(actor, true) then
      return false, "You can't find a way down."
    end
    geometry.raise_land_signal(actor)
  elseif what and what.is_exit then
    return actor:act("enter", { what = what })
  elseif (args.direction == "down" or args.direction == "out") and actor.pose then
    actor:act(actor.stance and "stance" or "leave")
    return false
  elseif args.direction == "down" then
    return false, "You can't get any lower."
  elseif not what then
    return false, (args.direction == "in" or args.direction == "out") and "You can't go that way." or "Climb what?"
  elseif geometry.is_solid(what) and geometry.has_body(actor) then
    return geometry.mount_solid(actor, what)
  elseif what.surface then
    actor:act(
      "stance",
      { what = what, stance = is_entering and "lying" or "standing", prep = is_entering and "in" or "on" }
    )
    return false
  else
    return false, is_entering and markup "You can't get into {what}." or markup "You can't climb {what}."
  end
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "climb",
    Words = {
      "climb",
      "mount",
      "clamber",
      "step on",
      "step onto",
      "get on",
      "get onto",
      "get off",
      "get down",
      "get in",
      "get into",
      "get out",
    },
    Roles = {
      {
        Name = "what",
        Optional = true,
        Prepositions = {
          "on",
          "onto",
          "on to",
          "up",
          "down",
          "down from",
          "off",
          "to",
          "in",
          "into",
          "through",
          "over",
          "from",
        },
      },
      DIRECTION_ROLE,
    },
    Distant = true,
    Infer = infer_climb,
    Effect = perform_climb,
    ---@type VerbScript
    Message = function(_, args)
      if args.descends then
        return markup "{actor} {~climb} down, and {actor~be} now {actor:place}."
      end
      return not args.what.is_exit and markup "{actor} {~get} onto {what}." or nil
    end,
    Group = "Moving",
    Usage = "climb THING, or climb down",
    Help = "Get onto something that is not too high, or down again. Push something under it, if it is.",
  },
  Def.Verb {
    Name = "step",
    Roles = { DIRECTION_ROLE },
    ---@type VerbScript
    Effect = function(actor, args)
      local vector = geometry.DIRECTION_VECTORS[args.direction or ""]
      if not geometry.has_body(actor) then
        return false, "Everything here is within a step of you already."
      elseif not vector or vector[2] ~= 0 then
        return false, 'Step which way? Try "step north".'
      end
      local position = geometry.get_base_centre(actor)
      return space.walk(actor, { position[1] + vector[1], 0, position[3] + vector[3] }),
        markup "You can't step {direction}: something is in the way, or there is a drop."
    end,
    ToActor = "You step {direction}, and are now {actor:place}.",
    Group = "Moving",
    Usage = "step DIRECTION",
    Help = "Go one metre, without leaving the room. You need no steps to use things: you walk to them.",
  },
}
