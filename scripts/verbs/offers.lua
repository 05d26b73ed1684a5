-- The verbs that transfer a thing between beings. An offered thing stays with its holder until the recipient accepts
-- it.
local inventory = LoadActor "../lib/inventory.lua"
local recipients = LoadActor "../lib/recipients.lua"

---@param holder Object
---@param recipient Object? If nil, an offer to any recipient matches.
---@return Object?
local function find_offered_item(holder, recipient)
  for _, item in ipairs(holder:contents()) do
    if item.placement == "offered" and (not recipient or item.offered_to == recipient) then
      return item
    end
  end
end

-- Fills in args.what and args.from, so that "accept", "accept key" and "accept Bob" select the same offer.
---@type VerbScript
local function infer_offer(actor, args)
  if args.what and args.what.is_being and not args.from then
    args.from, args.what = args.what, nil
  end
  local giver = args.from or actor.offered_by
  if not args.what and giver and giver.exists and giver.room == actor.room then
    args.what = find_offered_item(giver, actor)
  end
  if args.what and args.what.location then
    args.from = args.what.location
  end
end

---@type VerbScript
local function check_offered(actor, args)
  if not args.what then
    return false, "Nothing is being offered to you."
  end
  return args.what.placement == "offered" and args.what.offered_to == actor,
    markup "{what} {~be} not being offered to you."
end

---@type VerbScript
local function withdraw_offer(_, args)
  args.what.placement, args.what.offered_to = false, nil
  args.what:merge()
end

local ANSWER_ROLES = {
  { Name = "what", Optional = true, Has = "offered_to", Inside = "from" },
  { Name = "from", Optional = true, Being = true, Prepositions = { "from" } },
}

return {
  Unrestricted = true,
  Def.Verb {
    Name = "offer",
    Words = { "give", "offer", "hand", "pay" },
    Roles = {
      { Name = "what", Many = true, Where = "held" },
      { Name = "to", Prepositions = { "to" }, Indirect = true },
    },
    ---@type VerbScript
    Check = function(actor, args)
      if args.to == actor then
        return false, markup "You already have {what}."
      elseif not args.to.is_being then
        return false, markup "{to} can't take anything."
      elseif recipients.is_ignoring(args.to, actor) then
        return false, markup "You can't give {what} to {to}."
      end
      return inventory.check_transferable(actor, args)
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      if args.count then
        args.what:split(args.count)
      end
      args.what.placement, args.what.offered_to, args.to.offered_by = "offered", args.to, actor
    end,
    Message = "{actor} {~offer} {what:a} to {to}.",
    Group = "Things",
    Usage = "give THING to SOMEONE",
    Help = "Offer something. It is theirs once they accept it.",
  },
  Def.Verb {
    Name = "accept",
    Roles = ANSWER_ROLES,
    Infer = function(actor, args)
      infer_offer(actor, args)
      args.count = args.what and args.what.quantity
    end,
    ---@type VerbScript
    Check = function(actor, args)
      if args.what and not inventory.has_capacity(actor, args.what) then
        return false, markup "You can't carry {what} as well."
      end
      return check_offered(actor, args)
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      inventory.transfer_item(args.what, actor)
    end,
    Message = "{actor} {~accept} {what} from {from}.",
    Group = "Things",
    Usage = "accept [THING] [from SOMEONE]",
    Help = "Take what is being offered to you.",
  },
  Def.Verb {
    Name = "refuse",
    Words = { "refuse", "decline", "reject" },
    Roles = ANSWER_ROLES,
    Infer = infer_offer,
    Check = check_offered,
    Effect = withdraw_offer,
    Message = "{actor} {~decline} {what:owned}.",
    Group = "Things",
    Usage = "refuse [THING]",
    Help = "Turn down what is being offered to you.",
  },
  Def.Verb {
    Name = "revoke",
    Words = { "revoke", "withdraw" },
    Roles = { { Name = "what", Optional = true, Where = "held", Has = "offered_to" } },
    ---@type VerbScript
    Infer = function(actor, args)
      args.what = args.what or find_offered_item(actor)
    end,
    ---@type VerbScript
    Check = function(actor, args)
      return args.what ~= nil and args.what.location == actor and args.what.placement == "offered",
        "You aren't offering that."
    end,
    Effect = withdraw_offer,
    Message = "{actor} {~stop} offering {what}.",
    Group = "Things",
    Usage = "revoke [THING]",
    Help = "Take back an offer.",
  },
  Def.Kind {
    Name = "Being",
    -- Runs after a being's own scripts, which can answer first, or return false to leave the offer open.
    ---@type SignalScript
    ["lua:react-post:offer-to%unanswered"] = function(self, _, args)
      if not args.what.exists or args.what.offered_to ~= self then
        return
      elseif self.is_player then
        self:enter_state(assert(find "stock/questions"), "offer")
      elseif not (self.accepts and self:act("accept", { what = args.what })) then
        self:act("refuse", { what = args.what })
      end
    end,
  },
}
