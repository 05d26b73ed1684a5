-- Sensors: entities that react to objects that enter their room or volume. The engine plays start_touch and end_touch
-- on them.
local geometry = LoadActor "../lib/geometry.lua"
local entity = LoadActor "../lib/entity.lua"
local movement = LoadActor "../lib/movement.lua"

local SENSOR_HELP = '\nOnly says what it answers to: "players", "beings", "things" or "anything".'
  .. "\nWith a Position and a Shape, in a room that has a Size, it senses only that volume."

---@param handler fun(self: Object, object: Object)
---@return CommandScript
local function make_touch_command(handler)
  return function(self, params)
    -- An earlier sensor may already have moved the activator to another room.
    if entity.can_sense(self, params.activator) and params.activator.room == self.room then
      handler(self, params.activator)
    end
  end
end

---@param self Object
---@param activator Object?
local function fire_trigger(self, activator)
  if not (self.disabled or self.spent) then
    self.spent = self.once
    self:fire("triggered", activator)
  end
end

---@param self Object
---@param victim Object
local function hurt_object(self, victim)
  victim:tell(self.message or metric("Hurt", "Hurts"), { actor = victim })
  self:fire("hurt", victim)
  if victim.exists and victim.room == self.room then
    victim:playcommand("hurt", { value = self.damage })
  end
end

---@param self Object
---@return Object[]
local function find_sensed_objects(self)
  local sensed_objects, is_volume = {}, space.bounds(self) ~= nil
  for _, object in ipairs(self.room and self.room:contents() or {}) do
    local is_inside = not is_volume or space.overlaps(self, object)
    sensed_objects[#sensed_objects + 1] = is_inside and entity.can_sense(self, object) and object or nil
  end
  return sensed_objects
end

-- Runs the timer of a Hurt only while it senses at least one object.
---@param self Object
local function update_hurt_timer(self)
  entity.set_ticking(self, #find_sensed_objects(self) > 0)
end

---@param self Object
---@param object Object
local function teleport_object(self, object)
  if self.message then
    object:tell(self.message, { actor = object })
  end
  if not object.is_being then
    movement.move_object(object, self.to)
  elseif not object:act("teleport", { dest = self.to }) then
    return
  end
  self:fire("teleported", object)
end

---@param self Object
---@param object Object
local function push_object(self, object)
  local vector = geometry.DIRECTION_VECTORS[self.direction]
  if vector and space.bounds(self) then
    object.velocity = { vector[1] * self.speed, vector[2] * self.speed, vector[3] * self.speed }
    object:tell(self.message or metric("Push", "Pushes"), { actor = object, exit = self })
    return self:fire("pushed", object)
  end
  for _, exit in ipairs(self.room:exits()) do
    if exit.direction == self.direction and not exit.closed then
      object:tell(self.message or metric("Push", "Pushes"), { actor = object, exit = exit })
      if not object.is_being then
        movement.move_object(object, exit.to)
      elseif not object:act("enter", { what = exit }) then
        return
      end
      return self:fire("pushed", object)
    end
  end
end

return {
  Def.Kind { Name = "Sensor", Base = "Entity", Attributes = { Only = entity.FILTER_TYPE }, Only = "players" },
  Def.Kind {
    Name = "Trigger",
    Base = "Sensor",
    Help = "A Trigger fires entered and triggered as something comes into its room, and exited as it leaves."
      .. "\nWith Once, triggered fires only the first time."
      .. SENSOR_HELP
      .. "\nInputs: trigger, enable, disable.",
    Attributes = { Once = "boolean" },
    Outputs = { "entered", "exited", "triggered" },
    Start_TouchCommand = make_touch_command(function(self, object)
      self:fire("entered", object)
      fire_trigger(self, object)
    end),
    ---@type CommandScript
    End_TouchCommand = function(self, params)
      if entity.can_sense(self, params.activator) then
        self:fire("exited", params.activator)
      end
    end,
    ---@type CommandScript
    TriggerCommand = function(self, params)
      fire_trigger(self, params.activator)
    end,
  },
  Def.Kind {
    Name = "Hurt",
    Base = "Sensor",
    Help = "A Hurt does its Damage, with its Message, to whoever comes into its room, and again Every so often."
      .. SENSOR_HELP
      .. "\nInputs: enable, disable.",
    Attributes = { Damage = "number", Every = "time as interval", Message = "text" },
    Outputs = { "hurt" },
    Damage = 1,
    Start_TouchCommand = make_touch_command(function(self, object)
      entity.set_ticking(self, true)
      hurt_object(self, object)
    end),
    ---@type SignalScript
    ["lua:act:start%hurt"] = function(self)
      if self.ticking then
        entity.wrap_timer_reset(update_hurt_timer)(self)
      end
    end,
    ["lua:witness-post:login%hurt"] = update_hurt_timer,
    ---@type CommandScript
    EnableCommand = function(self)
      self.disabled = false
      update_hurt_timer(self)
    end,
    ---@type CommandScript
    TickCommand = function(self)
      local victims = find_sensed_objects(self)
      entity.set_ticking(self, #victims > 0)
      for _, victim in ipairs(victims) do
        hurt_object(self, victim)
      end
    end,
  },
  Def.Kind {
    Name = "Teleport",
    Base = "Sensor",
    Help = "A Teleport sends whoever comes into its room To another, with its Message."
      .. SENSOR_HELP
      .. "\nInputs: teleport (the activator, from anywhere), enable, disable.",
    Attributes = { Message = "text", To = "room" },
    Required = { "To" },
    Outputs = { "teleported" },
    Start_TouchCommand = make_touch_command(teleport_object),
    TeleportCommand = entity.wrap_if_enabled(function(self, params)
      teleport_object(self, params.activator or error("this input needs an activator, and its chain has dropped it", 0))
    end),
  },
  Def.Kind {
    Name = "Push",
    Base = "Sensor",
    Help = "A Push sends whoever comes into its room out by the exit in its Direction, if open, with its Message."
      .. SENSOR_HELP
      .. " It then sends them that way at its Speed, in metres a second."
      .. "\nInputs: enable, disable.",
    Attributes = { Direction = "direction", Message = "text", Speed = "number" },
    Speed = 5,
    Required = { "Direction" },
    Outputs = { "pushed" },
    Start_TouchCommand = make_touch_command(push_object),
  },
}
