-- Entities that store values and select outputs.
local entity = LoadActor "../lib/entity.lua"

-- Sets the counter to `requested_value`, clamped to its Min and Max, and fires its outputs if the value changes.
---@param self Object
---@param params table
---@param requested_value number
local function set_counter(self, params, requested_value)
  local value = math.min(math.max(requested_value, self.min or requested_value), self.max or math.huge)
  if value == self.value then
    return
  end
  self.value = value
  self:fire("changed", params.activator, value)
  if value == self.max then
    self:fire("hit_max", params.activator)
  elseif value == self.min then
    self:fire("hit_min", params.activator)
  end
end

---@param self Object
---@param value boolean
local function fire_boolean_output(self, value)
  self:fire(value and "on_true" or "on_false")
end

---@param self Object
---@return boolean
local function evaluate_gate(self)
  local results =
    { ["and"] = self.a and self.b, ["or"] = self.a or self.b, xor = self.a ~= self.b, ["not"] = not self.a }
  return results[self.logic]
end

local BOOLEAN_PARAMETERS = { [true] = true, [false] = false, [1] = true, [0] = false }

---@param operand_property string
---@return CommandScript
local function make_gate_input(operand_property)
  return entity.wrap_if_enabled(function(self, params)
    local value = params.value == nil or BOOLEAN_PARAMETERS[params.value]
    if value == nil then
      error("this input takes true, false, 1 or 0", 0)
    end
    local previous_result = evaluate_gate(self)
    self[operand_property] = value
    if evaluate_gate(self) ~= previous_result then
      fire_boolean_output(self, not previous_result)
    end
  end)
end

---@param value any
---@return number|string
local function normalise_case_value(value)
  return tonumber(value) or tostring(value):lower()
end

return {
  Def.Kind {
    Name = "Relay",
    Base = "Entity",
    Help = [[
A Relay passes a call on, with its activator and parameter, so that one switch can cut many wires.
Inputs: trigger, enable, disable, toggle.]],
    Outputs = { "triggered" },
    ---@type CommandScript
    TriggerCommand = function(self, params)
      self:fire("triggered", params.activator, params.value)
    end,
    ---@type CommandScript
    ToggleCommand = function(self)
      self.disabled = not self.disabled
    end,
  },
  Def.Kind {
    Name = "Counter",
    Base = "Entity",
    Help = [[
A Counter holds a Value, 0 at first, between its Min and Max, if it has them. Its output "changed" carries the value.
Inputs: add, subtract (1 by default), set_value, reset (to its first value, with no output).]],
    Attributes = { Max = "number", Min = "number", Value = "number" },
    Outputs = { "changed", "hit_max", "hit_min" },
    Value = 0,
    AddCommand = entity.wrap_if_enabled(function(self, params)
      set_counter(self, params, self.value + entity.get_number_parameter(params, 1))
    end),
    SubtractCommand = entity.wrap_if_enabled(function(self, params)
      set_counter(self, params, self.value - entity.get_number_parameter(params, 1))
    end),
    Set_ValueCommand = entity.wrap_if_enabled(function(self, params)
      set_counter(self, params, entity.get_number_parameter(params))
    end),
    ResetCommand = entity.wrap_if_enabled(function(self)
      self.value = nil
    end),
  },
  Def.Kind {
    Name = "Branch",
    Base = "Entity",
    Help = [[
A Branch holds a Value, true or false, and fires only when it is tested.
Inputs: set_true, set_false, toggle, test.]],
    Attributes = { Value = "boolean" },
    Outputs = { "on_true", "on_false" },
    Value = false,
    Set_TrueCommand = entity.wrap_if_enabled(function(self)
      self.value = true
    end),
    Set_FalseCommand = entity.wrap_if_enabled(function(self)
      self.value = false
    end),
    ToggleCommand = entity.wrap_if_enabled(function(self)
      self.value = not self.value
    end),
    ---@type CommandScript
    TestCommand = function(self)
      fire_boolean_output(self, self.value)
    end,
  },
  Def.Kind {
    Name = "Gate",
    Base = "Entity",
    Help = [[
A Gate combines A and B by its Logic: "and", "or", "xor", or "not", which reads only A. It fires as the result changes.
Inputs: set_a, set_b (true by default; or false, 1 or 0), test.]],
    Attributes = { A = "boolean", B = "boolean", Logic = "and|or|xor|not" },
    Outputs = { "on_true", "on_false" },
    A = false,
    B = false,
    Logic = "and",
    Set_ACommand = make_gate_input "a",
    Set_BCommand = make_gate_input "b",
    ---@type CommandScript
    TestCommand = function(self)
      fire_boolean_output(self, evaluate_gate(self))
    end,
  },
  Def.Kind {
    Name = "Case",
    Base = "Entity",
    Help = [[
A Case looks its parameter up in its Cases, such as { 7, "red" }, and fires on_case_1, on_case_2 or on_default.
Inputs: in_value.]],
    Attributes = { Cases = "list" },
    Required = { "Cases" },
    Outputs = { "on_case_N", "on_default" },
    ---@type CommandScript
    In_ValueCommand = function(self, params)
      for index, case in ipairs(self.cases or {}) do
        if normalise_case_value(case) == normalise_case_value(params.value) then
          return self:fire("on_case_" .. index, params.activator)
        end
      end
      self:fire("on_default", params.activator, params.value)
    end,
  },
  Def.Kind {
    Name = "Random",
    Base = "Entity",
    Help = [[
A Random fires one of out_1 to out_N, where N is its Count, 2 by default.
Inputs: pick.]],
    Attributes = { Count = "integer" },
    Outputs = { "out_N" },
    Count = 2,
    PickCommand = entity.wrap_if_enabled(function(self, params)
      self:fire("out_" .. math.random(self.count), params.activator)
    end),
  },
}
