-- Hit points, regeneration and death. A world can replace the commands with a Def.Kind named Being, and death with a
-- verb named die. The `health` property is nil at full health.
local inventory = LoadActor "../lib/inventory.lua"
local movement = LoadActor "../lib/movement.lua"

---@param being Object
---@return number
local function get_health(being)
  return being.health or being.max_health
end

---@param being Object
local function start_regeneration(being)
  if being.health then
    being:every(metric("Health", "MendsEvery"), "mend")
  end
end

---@param being Object
---@param delta number
local function change_health(being, delta)
  local health = math.max(0, math.min(get_health(being) + delta, being.max_health))
  local was_at_full_health = not being.health
  being.health = health < being.max_health and health or nil
  if not being.health then
    being:cancel "mend"
  elseif was_at_full_health then
    start_regeneration(being)
  end
end

---@param params table
---@return number
local function get_amount_parameter(params)
  local value = tonumber(params.value or 1)
  assert(value and value >= 0, "value must be a number, of 0 or more")
  return value
end

return {
  Unrestricted = true,
  Def.Kind {
    Name = "Being",
    MaxHealth = 20,
    Props = { vitals = { hp = "health max_health", maxhp = "max_health" } },
    -- A copied or undeleted being keeps its `health` property but has no timer, so the timer is started again.
    ["lua:act:start%health"] = start_regeneration,
    ---@type CommandScript
    HurtCommand = function(self, params)
      change_health(self, -get_amount_parameter(params))
      if self.health == 0 then
        self:act "die"
      end
    end,
    ---@type CommandScript
    HealCommand = function(self, params)
      change_health(self, get_amount_parameter(params))
    end,
    ---@type CommandScript
    MendCommand = function(self)
      change_health(self, metric("Health", "MendsBy"))
    end,
  },
  Def.Verb {
    Name = "die",
    Words = {},
    ---@type VerbScript
    Effect = function(actor)
      if actor.is_player then
        change_health(actor, actor.max_health)
        movement.move_object(actor, start_room())
        return
      end
      for _, item in ipairs(actor:contents()) do
        inventory.transfer_item(item, actor.location)
      end
      actor:destroy()
    end,
    ToActor = "{red}Everything goes dark.{/} You wake, whole again, where you began.",
    ToOthers = "{actor} {~die}.",
    Glance = true,
    Help = "Raised at 0 health. A player wakes in the start room; any other being drops all and is destroyed.",
  },
  Def.Verb {
    Name = "health",
    Words = { "health", "score", "hp", "stats" },
    Personal = true,
    ToActor = "Your health is {maybe}{actor.health}{else}{actor.max_health}{end} out of {actor.max_health}.",
    Group = "Looking",
    Usage = "health",
    Help = "See how well you are. Wounds mend with time.",
  },
}
