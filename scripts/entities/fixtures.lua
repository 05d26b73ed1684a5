-- Visible things that have inputs and outputs.
local entity = LoadActor "../lib/entity.lua"

---@param self Object
---@param activator Object?
local function press_button(self, activator)
  if self.disabled or now() < (self.ready_at or 0) then
    return
  end
  self.ready_at = self.cooldown and now() + self.cooldown
  self:fire("pressed", activator)
end

---@param self Object
---@param params table
---@param is_lit boolean
local function set_lit(self, params, is_lit)
  if (self.lit or false) == is_lit then
    return
  end
  self.lit = is_lit
  if not params.silently then
    self:emit(metric("Light", is_lit and "TurnsOn" or "TurnsOff"))
  end
  self:fire("switched", is_lit)
end

---@param self Object
local function break_object(self)
  if self.smashed or self.disabled then
    return
  end
  self.smashed = true
  self:emit(self.message or metric("Breakable", "Breaks"))
  for _, item in ipairs(self:contents()) do
    item:move(self.room)
  end
  self:fire "broken"
  self:destroy()
end

---@param self Object
---@param damage number
local function apply_damage(self, damage)
  if not self.disabled then
    self.strength = self.strength - damage
  end
  if self.strength <= 0 then
    break_object(self)
  end
end

---@type SignalScript
local function on_press_action(self, actor)
  press_button(self, actor)
end

---@type SignalScript
local function on_light_action(self)
  self:fire("switched", self.lit)
end

return {
  Def.Kind {
    Name = "Button",
    Base = "Thing",
    Help = [[
A Button is a fixed thing that fires when it is pressed or pushed, but not again within its Cooldown.
Inputs: press, enable, disable.]],
    Attributes = { Cooldown = "time" },
    Outputs = { "pressed" },
    Brief = "a button",
    Fixed = true,
    ["lua:react-post:press%output"] = on_press_action,
    ["lua:react-post:push%output"] = on_press_action,
    ---@type CommandScript
    PressCommand = function(self, params)
      press_button(self, params.activator)
    end,
  },
  Def.Kind {
    Name = "Light",
    Base = "Thing",
    Help = [[
A Light is a fixed thing that lights a Dark room while it is Lit. If it is Lightable, players can work it too.
Inputs: turn_on, turn_off, toggle. Its output carries true or false.]],
    Outputs = { "switched" },
    Brief = "a lamp",
    Fixed = true,
    Lit = false,
    ["lua:react-post:light%output"] = on_light_action,
    ["lua:react-post:extinguish%output"] = on_light_action,
    ---@type CommandScript
    Turn_OnCommand = function(self, params)
      set_lit(self, params, true)
    end,
    ---@type CommandScript
    Turn_OffCommand = function(self, params)
      set_lit(self, params, false)
    end,
    ---@type CommandScript
    ToggleCommand = function(self, params)
      set_lit(self, params, not self.lit)
    end,
  },
  Def.Kind {
    Name = "Breakable",
    Base = "Thing",
    Help = [[
A Breakable is a fixed thing that takes as many blows as its Strength, 1 by default. Then it shows its Message, spills
what it holds and is destroyed, so put any delay on a Relay.
Inputs: smash, hurt (by 1, or the parameter).]],
    Attributes = { Message = "text", Strength = "number" },
    Outputs = { "broken" },
    Fixed = true,
    Strength = 1,
    ---@type SignalScript
    ["lua:react-post:violence%output"] = function(self)
      apply_damage(self, 1)
    end,
    SmashCommand = break_object,
    ---@type CommandScript
    HurtCommand = function(self, params)
      apply_damage(self, entity.get_number_parameter(params, 1))
    end,
  },
}
