-- The verbs that request, give and withdraw consent to physical contact.
local recipients = LoadActor "../lib/recipients.lua"
local consent = LoadActor "../lib/consent.lua"

---@type VerbScript
local function infer_requester(actor, args)
  local requester = actor:zone_state().asked_by
  if not args.who and requester and requester.exists and requester.room == actor.room then
    args.who = requester
  end
end

---@type VerbScript
local function check_other_being(actor, args)
  return args.who ~= nil and args.who ~= actor, "Name someone who is here."
end

-- Returns a hook that resumes or drops the parked action of args.who, if that action waits for the consent of `self`.
---@param is_allowed boolean
---@return SignalScript
local function make_resume_hook(is_allowed)
  return function(self, _, args)
    local state = args.who.exists and args.who:zone_state()
    if state and state.asked == self then
      state.asked = nil
      args.who:resume(is_allowed)
    end
  end
end

---@param name string
---@param is_allowed boolean
---@return table
local function define_answer_verb(name, is_allowed)
  return Def.Verb {
    Name = name,
    Distant = true,
    Voluntary = true,
    Roles = { { Name = "who", Optional = true, Being = true } },
    Infer = infer_requester,
    Check = check_other_being,
    ---@type VerbScript
    Effect = function(actor, args)
      consent.set_allowed(actor, args.who, is_allowed)
    end,
    Group = "Company",
    Usage = name .. " [SOMEONE]",
  }
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "demand-consent",
    Words = {},
    Roles = { "who" },
    ---@type VerbScript
    Effect = function(actor, args)
      if not recipients.is_ignoring(args.who, actor) then
        args.who:zone_state().asked_by = actor
        args.who:enter_state(find "stock/questions", "consent")
      end
    end,
    ---@type VerbScript
    ToActor = function(actor, args)
      args.who:tell(
        markup '{actor} would like to {deed} you. You can "allow" or "deny" that.',
        { actor = actor, speaker = actor, deed = args.deed or "approach" }
      )
      return markup "You wait for {who} to allow that."
    end,
    Help = "Raised when an action needs a player's consent. args.deed is its verb.",
  },
  define_answer_verb("allow", true) .. {
    ToActor = 'You let {who} come close. "deny" takes that back.',
    Help = "Let someone hug, kiss, hit or drag you, from now on.",
  },
  define_answer_verb("deny", false) .. {
    ---@type VerbScript
    ToActor = function(actor, args)
      args.who:tell(markup "{actor} {~keep} you at a distance.", { speaker = actor })
      return markup "You keep {who} at a distance."
    end,
    Help = "Turn down a request, or take back what you allowed.",
  },
  Def.Kind {
    Name = "Being",
    ["lua:act-post:allow%resume"] = make_resume_hook(true),
    ["lua:act-post:deny%resume"] = make_resume_hook(false),
  },
}
