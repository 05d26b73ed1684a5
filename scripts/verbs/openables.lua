-- The verbs that open, close, lock and unlock. An object can be opened if its `closed` property is not nil, and has a
-- lock if it has a `key`.

---@type VerbScript
local function infer_key(actor, args)
  if not args.using and args.what.key then
    args.using = actor:has(args.what.key)
  end
end

---@type VerbScript
local function check_key(actor, args)
  if not args.using then
    return false, markup "You have no key for {what}."
  elseif not actor:has(args.using) then
    return false, markup "You aren't carrying {using}."
  elseif not (args.what.key and args.using:isa(args.what.key)) then
    return false, markup "{using} {~do} not fit {what}."
  end
end

-- Returns an Effect that sets `property` of args.what to `value`.
---@param property string
---@param value boolean
---@return VerbScript
local function make_set_effect(property, value)
  return function(_, args)
    args.what[property] = value
  end
end

local LOCK_ROLES = {
  { Name = "what", Has = "key" },
  { Name = "using", Optional = true, Prepositions = { "with", "using" }, Where = "held" },
}

return {
  Unrestricted = true,
  Def.Verb {
    Name = "open",
    Roles = { { Name = "what", Has = "closed" } },
    ---@type VerbScript
    Check = function(actor, args)
      if args.what.closed == nil then
        return false, markup "You can't open {what}."
      elseif not args.what.closed then
        return false, markup "{what} {~be} already open."
      elseif args.what.locked then
        args.what:fire("locked_use", actor)
        return false, markup "{what} {~be} locked."
      end
    end,
    Effect = make_set_effect("closed", false),
    Message = "{actor} {~open} {what}.",
    Beyond = "{what} {~be} opened from the other side.",
    Group = "Things",
    Usage = "open THING",
    Help = "Open a door or a container.",
  },
  Def.Verb {
    Name = "close",
    Words = { "close", "shut" },
    Roles = { { Name = "what", Has = "closed" } },
    ---@type VerbScript
    Check = function(_, args)
      if args.what.closed == nil then
        return false, markup "You can't close {what}."
      elseif args.what.closed then
        return false, markup "{what} {~be} already closed."
      end
    end,
    Effect = make_set_effect("closed", true),
    Message = "{actor} {~close} {what}.",
    Beyond = "{what} {~be} closed from the other side.",
    Group = "Things",
    Usage = "close THING",
    Help = "Close a door or a container.",
  },
  Def.Verb {
    Name = "lock",
    Roles = LOCK_ROLES,
    Infer = infer_key,
    ---@type VerbScript
    Check = function(actor, args)
      if args.what.locked then
        return false, markup "{what} {~be} already locked."
      elseif not args.what.key then
        return false, markup "{what} {~have} no lock."
      elseif not args.what.closed then
        return false, markup "You must close {what} first."
      end
      return check_key(actor, args)
    end,
    Effect = make_set_effect("locked", true),
    Message = "{actor} {~lock} {what} with {using}.",
    Beyond = "The lock of {what} clicks.",
    Group = "Things",
    Usage = "lock THING [with KEY]",
    Help = "Lock a door or a container. If you have its key, you need not name it.",
  },
  Def.Verb {
    Name = "unlock",
    Roles = LOCK_ROLES,
    Infer = infer_key,
    ---@type VerbScript
    Check = function(actor, args)
      if not args.what.locked then
        return false, args.what.key and markup "{what} {~be} not locked." or markup "{what} {~have} no lock."
      end
      return check_key(actor, args)
    end,
    Effect = make_set_effect("locked", false),
    Message = "{actor} {~unlock} {what} with {using}.",
    Beyond = "The lock of {what} clicks.",
    Group = "Things",
    Usage = "unlock THING [with KEY]",
    Help = "Unlock a door or a container. If you have its key, you need not name it.",
  },
}
