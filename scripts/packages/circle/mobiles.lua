-- Wandering and combat for imported mobiles. The importer wrote this file, and you can edit it.
-- A timer on each player updates the mobiles in that player's room and the adjacent rooms, so other mobiles use no CPU
-- time.

local PULSE_SECONDS, ROUND_SECONDS = 10, 2
local UNARMED_DAMAGE_DICE, MAX_DICE_COUNT = "1d2", 100

---@param being Object
---@return integer
local function roll_damage(being)
  local dice = being.damage or UNARMED_DAMAGE_DICE
  for _, item in ipairs(being:contents()) do
    dice = item.placement == "wielded" and item.damage or dice
  end
  local count, sides, bonus = tostring(dice):match "^(%d+)d(%d+)%+?(%d*)$"
  local total = tonumber(bonus or dice) or 0
  for _ = 1, math.min(tonumber(count) or 0, MAX_DICE_COUNT) do
    total = total + math.random(math.max(tonumber(sides) or 1, 1))
  end
  return math.max(math.floor(total), 1)
end

---@param attacker Object
---@param victim Object
---@return boolean is_fatal
local function attack_victim(attacker, victim)
  local damage = roll_damage(attacker)
  local is_fatal = damage >= (victim.health or victim.max_health)
  attacker:emit(markup "{actor} {~wound} {victim}.", { actor = attacker, victim = victim })
  victim:playcommand("hurt", { value = damage })
  return is_fatal
end

---@param self Object
---@param opponent Object
local function add_opponent(self, opponent)
  if not self.foes then
    self.foes = {}
    self:every(ROUND_SECONDS, "Round")
  end
  self.foes[opponent] = true
end

-- Each opponent in the room attacks the mobile, which then attacks the first of them. An opponent who has left the room
-- is removed from the fight.
---@type CommandScript
local function run_combat_round(self)
  local target
  for opponent in pairs(self.foes) do
    if not (opponent.exists and opponent.room and opponent.room == self.room) then
      self.foes[opponent] = nil
    elseif attack_victim(opponent, self) and not self.exists then
      return
    else
      target = target or opponent
    end
  end
  if not target then
    self.foes = nil
    self:cancel "Round"
  elseif attack_victim(self, target) then
    self.foes[target] = nil
  end
end

-- As in CircleMUD, each exit is taken with a probability of 1/19.
---@param self Object
local function take_random_exit(self)
  local exit = self.room:exits()[math.random(19)]
  local destination = exit and not exit.closed and exit.to
  if destination and not destination.no_mobiles and not (self.stays_in_zone and destination.zone ~= self.room.zone) then
    self:act("enter", { what = exit })
  end
end

---@param self Object
---@return Object?
local function find_victim(self)
  if self.room.peaceful or self:is_dark() then
    return nil
  end
  for _, other in ipairs(self.room:contents()) do
    if other.is_player and not other.peaceful then
      return other
    end
  end
end

-- Attacks or wanders, at most about once per PULSE_SECONDS regardless of the number of nearby players.
---@type CommandScript
local function update_mobile(self)
  if self.foes or now() < (self.rests_until or 0) then
    return
  end
  self.rests_until = now() + PULSE_SECONDS - 1
  local victim = self.aggressive and find_victim(self)
  if victim then
    self:emit(markup "{red}{self} {~attack} {victim}!{/}", { victim = victim })
    add_opponent(self, victim)
  elseif self.wanders then
    take_random_exit(self)
  end
end

---@param room Object?
local function update_mobiles_in_room(room)
  for _, object in ipairs(room and room:contents() or {}) do
    if object.wanders or object.aggressive then
      object:playcommand "Stir"
    end
  end
end

---@type CommandScript
local function on_player_pulse(self)
  if not self.room then
    self:cancel "Pulse"
    return
  end
  update_mobiles_in_room(self.room)
  for _, exit in ipairs(self.room:exits()) do
    update_mobiles_in_room(exit.to)
  end
end

return {
  Def.Kind { Name = "Room", Attributes = { NoMobiles = "boolean", Peaceful = "boolean" } },
  Def.Kind {
    Name = "Player",
    ---@type SignalScript
    ["lua:act-post:login%mobiles"] = function(self)
      self:every(PULSE_SECONDS, "Pulse")
    end,
    PulseCommand = on_player_pulse,
  },
  Def.Kind {
    Name = "Mobile",
    Base = "Being",
    Help = [[
A Mobile fights whoever hits it, with the dice of its Damage or its weapon's, unless it or its room is Peaceful.
One that Wanders keeps out of rooms with NoMobiles, and with StaysInZone out of other zones.
One that is Aggressive attacks any player that it can see, but for one whose `peaceful` is set.]],
    Attributes = {
      Aggressive = "boolean",
      Damage = "word",
      Peaceful = "boolean",
      StaysInZone = "boolean",
      Wanders = "boolean",
    },
    Exports = { "Stir" },
    StirCommand = update_mobile,
    RoundCommand = run_combat_round,
    -- A copied or undeleted mobile keeps its `foes` property but has no round timer.
    ---@type SignalScript
    ["lua:act:start%mobile"] = function(self)
      self.foes = nil
    end,
    ---@type SignalScript
    ["lua:react:violence-dob%fight"] = function(self)
      return not (self.peaceful or self.room.peaceful), "You feel too peaceful to fight."
    end,
    ---@type SignalScript
    ["lua:react-post:violence-dob%fight"] = function(self, actor)
      if actor ~= self then
        add_opponent(self, actor)
      end
    end,
  },
}
