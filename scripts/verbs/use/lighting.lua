-- The verbs that light and extinguish Lightable things.

---@param should_be_lit boolean
---@return VerbScript
local function make_lighting_check(should_be_lit)
  return function(_, args)
    if not args.what.lightable then
      return false, should_be_lit and markup "You can't light {what}." or markup "You can't put out {what}."
    end
    return (args.what.lit or false) ~= should_be_lit,
      should_be_lit and markup "{what} {~be} already lit." or markup "{what} {~be} not lit."
  end
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "light",
    Words = { "light", "ignite", "turn on", "switch on" },
    Roles = { { Name = "what", Has = "lightable" } },
    Check = make_lighting_check(true),
    ---@type VerbScript
    Effect = function(_, args)
      args.what.lit = true
    end,
    Message = "{actor} {~light} {what:owned}.",
    Group = "Things",
    Usage = "light THING",
    Help = "Light a lamp or a candle, to see in the dark.",
  },
  Def.Verb {
    Name = "extinguish",
    Words = { "extinguish", "douse", "snuff", "put out", "blow out", "turn off", "switch off" },
    Roles = { { Name = "what", Has = "lightable" } },
    Check = make_lighting_check(false),
    ---@type VerbScript
    Effect = function(_, args)
      args.what.lit = false
    end,
    Message = "{actor} {~put} out {what:owned}.",
    Group = "Things",
    Usage = "extinguish THING",
    Help = "Put out a light.",
  },
}
