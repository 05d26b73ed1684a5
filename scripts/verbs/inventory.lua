-- The verbs that take, drop, place and throw things.
local geometry = LoadActor "../lib/geometry.lua"
local inventory = LoadActor "../lib/inventory.lua"
local ballistics = LoadActor "../lib/ballistics.lua"

local PLACEMENT_PREPOSITIONS = { "in", "into", "inside", "on", "onto", "under", "beneath", "behind" }
local CANONICAL_PREPOSITIONS = { into = "in", inside = "in", onto = "on", beneath = "under" }

---@type VerbScript
local function infer_placement(_, args)
  if args.where and args.where.is_room then
    args.where = nil
  elseif args.where then
    args.prep = CANONICAL_PREPOSITIONS[args.prep or ""] or args.prep or (args.where.container and "in" or "on")
  end
end

-- Returns whether args.what is being put on a solid that is not a Surface. It then stays in the room as a separate
-- body.
---@param args Args
---@return boolean
local function is_stacking(args)
  return args.prep == "on" and geometry.is_solid(args.where) and not args.where.surface
end

---@type VerbScript
local function check_placement(actor, args)
  local what, where, prep = args.what, args.where, args.prep
  if not where or what.location ~= actor then
    return inventory.check_transferable(actor, args)
  elseif what == where or what:has(where) then
    return false, markup "{what} can't go {prep} {what}."
  elseif where.is_being then
    return false, markup 'To hand {what} to {where}, use "give".'
  elseif is_stacking(args) then
    if geometry.get_top_y(where) > geometry.get_top_y(actor) then
      return false, markup "The top of {where} is too high to reach, but you could throw something onto it."
    end
  elseif prep == "in" and not where.container or prep == "on" and not where.surface then
    return false, markup "You can't put things {prep} {where}."
  elseif prep ~= "in" and prep ~= "on" and (where.is_exit or not (where.fixed or where.heavy)) then
    return false, markup "{where} would not hide anything."
  elseif prep == "in" and where.closed then
    return false, markup "{where} {~be} closed."
  elseif not inventory.has_capacity(where, what, args.count) then
    return false, markup "There is no room for {what} {prep} {where}."
  end
  return inventory.check_transferable(actor, args)
end

---@type VerbScript
local function stack_item(actor, args)
  inventory.transfer_item(args.what, actor.location, args.count)
  if not space.stack(args.what, args.where) then
    inventory.transfer_item(args.what, actor)
    return false, markup "There is no room for {what} on {where}."
  end
  geometry.raise_land_signal(args.what)
end

---@type VerbScript
local function place_item(actor, args)
  if args.where and is_stacking(args) then
    return stack_item(actor, args)
  end
  inventory.transfer_item(
    args.what,
    args.where or actor.location,
    args.count,
    args.where and args.prep ~= "in" and args.prep or nil
  )
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "take",
    Words = { "take", "get", "grab", "pick up", "pick", "lift" },
    Roles = {
      { Name = "what", Many = true, Where = "around", Lacks = "fixed", Inside = "from" },
      {
        Name = "from",
        Optional = true,
        Prepositions = { "from", "out of", "off", "from under", "from behind" },
        Has = "container",
      },
    },
    ---@type VerbScript
    Infer = function(actor, args)
      local holder = args.what.location
      if not args.from and holder and holder ~= actor and not holder.is_room then
        args.from = holder
      end
    end,
    ---@type VerbScript
    Check = function(actor, args)
      local what, holder = args.what, args.what.location
      if what == actor then
        return false, "You can't pick yourself up."
      elseif holder == actor then
        return false, markup "You already have {what}."
      elseif what.fixed or what.is_player or what.is_part or what.is_room or what:has(actor) then
        return false, markup "You can't take {what}."
      elseif what.heavy then
        return false, markup "{what} {~be} too heavy to carry, but you could drag {what:them}."
      elseif holder.is_being then
        return false,
          what.offered_to == actor and markup 'To take what is offered, "accept" it.' or markup "{from} {~have} {what}."
      elseif holder.closed and not what.placement then
        return false, markup "You can't get at {what}."
      elseif not inventory.has_capacity(actor, what, args.count) then
        return false, markup "You can't carry {what} as well."
      end
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      inventory.transfer_item(args.what, actor, args.count)
    end,
    Message = "{actor} {~take} {what}{if from} from {from:owned}{end}.",
    Group = "Things",
    Usage = "take THING [from CONTAINER]",
    Help = 'Pick something up. "help things" shows how to name several at once.',
  },
  Def.Verb {
    Name = "drop",
    Words = { "drop", "put down", "discard" },
    Roles = {
      { Name = "what", Many = true, Where = "held" },
      { Name = "where", Optional = true, Prepositions = PLACEMENT_PREPOSITIONS },
    },
    Infer = infer_placement,
    Check = check_placement,
    Effect = place_item,
    Message = "{actor} {~drop} {what}{if where} {prep} {where:owned}{end}.",
    Group = "Things",
    Usage = "drop THING",
    Help = "Put down something that you are carrying.",
  },
  Def.Verb {
    Name = "place",
    Words = { "put", "place", "set", "insert", "hide" },
    Roles = {
      { Name = "what", Many = true, Where = "held" },
      { Name = "where", Prepositions = PLACEMENT_PREPOSITIONS },
    },
    Infer = infer_placement,
    Check = check_placement,
    Effect = place_item,
    Message = "{actor} {~put} {what} {prep} {where:owned}.",
    Group = "Things",
    Usage = "put THING in|on|under|behind THING",
    Help = "Put something in a container, on a surface, or out of sight.",
  },
  Def.Verb {
    Name = "throw",
    Distant = true,
    Words = { "throw", "toss", "hurl", "fling", "lob" },
    Roles = {
      { Name = "what", Many = true, Where = "held" },
      { Name = "where", Optional = true, Prepositions = { "at", "to", "in", "into", "on", "onto" } },
      {
        Name = "through",
        Kind = "exit",
        Optional = true,
        Prepositions = { "through" },
        Missing = "You can't throw it that way.",
      },
    },
    ---@type VerbScript
    Infer = function(_, args)
      if args.where and args.where.is_exit and not args.where.closed and args.prep ~= "at" then
        args.through, args.where = args.where, nil
      end
      args.prep = args.where and (args.prep or "at") or args.prep
    end,
    ---@type VerbScript
    Check = function(actor, args)
      if args.through and args.through.closed then
        return false, markup "{through} {~be} closed."
      elseif args.where and (args.where == args.what or args.what:has(args.where)) then
        return false, markup "You can't throw {what} at {what}."
      end
      return inventory.check_transferable(actor, args)
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      local where, prep = args.where, CANONICAL_PREPOSITIONS[args.prep or ""] or args.prep
      local can_receive = where
        and (prep == "in" and where.container and not where.closed or prep == "on" and where.surface)
      if can_receive and not args.through and inventory.has_capacity(where, args.what, args.count) then
        inventory.transfer_item(args.what, where, args.count, prep == "on" and "on" or nil)
      else
        inventory.transfer_item(args.what, args.through and args.destination or actor.location, args.count)
        if not args.through then
          ballistics.throw_object(actor, args.what, where, prep ~= "at")
        end
      end
    end,
    Message = "{actor} {~verb} {what}{if through} {through:heading}{end}{if where} {prep} {where}{end}.",
    Beyond = "{if through}{what:a} {~come} flying in.{end}",
    Group = "Things",
    Usage = "throw THING [at THING | DIRECTION]",
    Help = "Throw something across the room, or out of it.",
  },
}
