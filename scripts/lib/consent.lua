-- Records which beings a player allows to touch them. The data is in the zone state of the built-in rules, so world
-- scripts cannot read or change it.
local consent = {}

-- Returns whether `being` allows `other` to touch it. Only players can withhold consent.
---@param being Object
---@param other Object
---@return boolean
function consent.is_given(being, other)
  return not being.is_player or being == other or (being:zone_state().allowed or {})[other] == true
end

---@param being Object
---@param other Object
---@param is_allowed boolean
function consent.set_allowed(being, other, is_allowed)
  local state = being:zone_state()
  if not state.allowed then
    state.allowed = {}
  end
  state.allowed[other] = is_allowed or nil
end

-- For a verb's Check. Returns true if `target` has given consent; otherwise parks the action, prompts `target`, and
-- returns false.
---@param actor Object
---@param target Object
---@param verb_word string
---@return boolean
function consent.check_or_request(actor, target, verb_word)
  if consent.is_given(target, actor) then
    return true
  end
  actor:park()
  actor:zone_state().asked = target
  if not actor:act("demand-consent", { who = target, deed = verb_word }) then
    actor:resume(false)
  end
  return false
end

return consent
