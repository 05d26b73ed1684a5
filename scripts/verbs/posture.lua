-- The verbs that set a being's position within its room: the properties `near`, `stance`, `facing` and `dragging`.
-- `pose` holds the text that `look` shows for them.

local geometry = LoadActor "../lib/geometry.lua"
local consent = LoadActor "../lib/consent.lua"

local STANCES_BY_WORD = {
  sit = "sitting",
  lie = "lying",
  lay = "lying",
  kneel = "kneeling",
  crouch = "crouching",
  stand = "standing",
  get = "standing",
}

local STANCE_MESSAGES = {
  sitting = markup "{actor} {~sit} down.",
  lying = markup "{actor} {~lie} down.",
  kneeling = markup "{actor} {~kneel}.",
  crouching = markup "{actor} {~crouch}.",
  standing = markup "{actor} {~stand} up.",
}

local STANCE_MESSAGES_WITH_TARGET = {
  sitting = markup "{actor} {~sit} {prep} {what}.",
  lying = markup "{actor} {~lie} {prep} {what}.",
  kneeling = markup "{actor} {~kneel} {prep} {what}.",
  crouching = markup "{actor} {~crouch} {prep} {what}.",
  standing = markup "{actor} {~stand} {prep} {what}.",
}

---@param being Object
---@param stance string
---@param prep string?
---@param what Object?
local function set_posture(being, stance, prep, what)
  being.stance = stance ~= "standing" and stance or nil
  being.near, being.dragging = what, nil
  if what then
    being.pose = stance .. " " .. prep .. world:render(markup " {what}", { what = what, actor = world, self = world })
  else
    being.pose = being.stance and stance .. " here" or false
  end
end

---@type VerbScript
local function check_approachable(actor, args)
  if args.what == actor or args.what.is_room then
    return false, "You are there already."
  elseif actor:has(args.what) then
    return false, markup "You have {what} with you."
  end
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "approach",
    Words = { "approach", "join" },
    Roles = { "what" },
    ---@type VerbScript
    Check = function(actor, args)
      if actor.near == args.what then
        return false, markup "You are near {what} already."
      end
      return check_approachable(actor, args)
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      set_posture(actor, "standing", "near", args.what)
    end,
    Message = "{actor} {~approach} {what}.",
    Group = "Moving",
    Usage = "approach THING",
    Help = "Go and stand near something or someone.",
  },
  Def.Verb {
    Name = "leave",
    Words = { "leave", "release", "let go", "step back" },
    ---@type VerbScript
    Check = function(actor)
      return (actor.near or actor.dragging) ~= nil,
        'You are not near anything. To leave the room, type a direction; to leave the game, "quit".'
    end,
    ---@type VerbScript
    Effect = function(actor)
      set_posture(actor, "standing")
    end,
    Message = "{actor} {~step} away.",
    Group = "Moving",
    Usage = "leave",
    Help = "Step away from what you are near, or let go of what you are dragging.",
  },
  Def.Verb {
    Name = "stance",
    Words = {
      "sit",
      "sit down",
      "stand",
      "stand up",
      "get up",
      "lie",
      "lie down",
      "lay down",
      "kneel",
      "kneel down",
      "crouch",
    },
    Roles = {
      {
        Name = "what",
        Optional = true,
        Prepositions = { "on", "in", "at", "by", "beside", "near", "next to", "before", "under", "behind", "with" },
      },
    },
    ---@type VerbScript
    Infer = function(_, args)
      args.stance = args.stance or STANCES_BY_WORD[(args.word or "stand"):match "%a+"]
      if args.what and args.what.is_room then
        args.what = nil
      elseif args.what then
        args.prep = args.what.is_being and (args.prep or "on") == "on" and "beside" or args.prep or "on"
      end
    end,
    ---@type VerbScript
    Check = function(actor, args)
      if not STANCE_MESSAGES[args.stance] then
        return false, "You can't hold yourself like that."
      elseif not args.what then
        return args.stance ~= (actor.stance or "standing"), "You are " .. args.stance .. " already."
      elseif args.prep == "on" and geometry.is_solid(args.what) then
        if space.touching(actor, "down") ~= args.what then
          return geometry.mount_solid(actor, args.what)
        end
      elseif
        args.prep == "on" and not args.what.surface
        or args.prep == "in" and not (args.what.surface or args.what.container)
      then
        return false, markup "You can't get {prep} {what}."
      end
      return check_approachable(actor, args)
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      set_posture(actor, args.stance, args.prep, args.what)
    end,
    ---@type VerbScript
    Message = function(_, args)
      return (args.what and STANCE_MESSAGES_WITH_TARGET or STANCE_MESSAGES)[args.stance]
    end,
    Group = "Moving",
    Usage = "sit, stand, lie, kneel or crouch [on|by|under|behind THING]",
    Help = "Change how you are placed. You get up by yourself when you leave.",
  },
  Def.Verb {
    Name = "face",
    Words = { "face", "facing", "turn around", "turn left", "turn right" },
    Roles = { { Name = "way", Kind = "text", Optional = true } },
    ---@type VerbScript
    Effect = function(actor, args)
      local requested_direction = (args.way or args.word and args.word:match "^turn (.*)" or "forward"):lower()
      local direction = actor:toward(requested_direction == "around" and "back" or requested_direction)
      if not direction then
        return false, "You can face a point of the compass, or left, right or back."
      end
      actor.facing = direction
    end,
    ToActor = "You face {actor.facing}.",
    Group = "Moving",
    Usage = "face DIRECTION, or turn left|right|around",
    Help = "Turn on the spot. You face the way you last went; forward, back, left and right move from there.\n"
      .. "A speedwalk such as 3n2e takes several steps at once.",
  },
  Def.Verb {
    Name = "drag",
    Words = { "drag", "haul" },
    Roles = {
      { Name = "what", Where = "around" },
      { Name = "goal", Optional = true, Prepositions = { "to", "toward", "towards", "under", "next to" } },
      { Name = "direction", Kind = "direction" },
    },
    ---@type VerbScript
    Infer = function(_, args)
      args.direction, args.goal = args.direction or geometry.get_slide_direction(args.what, args.goal), nil
    end,
    ---@type VerbScript
    Check = function(actor, args)
      local what = args.what
      if args.direction and geometry.is_solid(what) then
        actor:act("pull", { dob = what, direction = args.direction })
        return false
      elseif what == actor or what.location ~= actor.location or what.is_part or what.fixed and not what.is_player then
        return false, markup "You can't drag {what}."
      end
      return consent.check_or_request(actor, what, "drag")
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      set_posture(actor, "standing", "over", args.what)
      actor.dragging = args.what
    end,
    Message = "{actor} {~take} hold of {what}, ready to drag {what:them}.",
    Group = "Moving",
    Usage = "drag THING",
    Help = 'Take something that is too heavy to carry along with you, until you "leave" it.',
  },
}
