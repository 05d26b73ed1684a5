-- The inputs and outputs of doors and of things that open. The verbs that players type are in verbs/openables.lua.

---@param self Object
---@param params table
---@param metric_key string The [Doors] key of the message.
local function announce_change(self, params, metric_key)
  if params.silently then
    return
  end
  self:emit(metric("Doors", metric_key))
  if self.other_side then
    self.other_side:emit(metric("Doors", metric_key))
  end
end

-- Returns a command that runs `command` if the object can be opened. A command played on an object is also played on
-- its details, so an object that cannot be opened is an error only for a wire, which names its target.
---@param command CommandScript
---@return CommandScript
local function wrap_if_openable(command)
  return function(self, params)
    if self.closed ~= nil then
      command(self, params)
    elseif params.caller then
      error(self.name .. " neither opens nor closes: give it Closed = true or false", 0)
    end
  end
end

---@type CommandScript
local function open_object(self, params)
  if self.closed and self.locked then
    announce_change(self, params, "Rattles")
    self:fire("locked_use", params.activator)
  elseif self.closed then
    self.closed = false
    announce_change(self, params, "Opens")
    self:fire "opened"
  end
end

---@type CommandScript
local function close_object(self, params)
  if not self.closed then
    self.closed = true
    announce_change(self, params, "Closes")
    self:fire "closed"
  end
end

---@param is_locked boolean
---@return CommandScript
local function make_lock_command(is_locked)
  return function(self, params)
    if (self.locked or false) ~= is_locked then
      self.locked = is_locked
      announce_change(self, params, is_locked and "Locks" or "Unlocks")
    end
  end
end

---@param output string
---@return SignalScript
local function make_output_hook(output)
  return function(self)
    self:fire(output)
  end
end

---@param name string
---@param help string
---@return table
local function extend_kind(name, help)
  return Def.Kind {
    Name = name,
    Help = help .. [[

Inputs: open, close, toggle, lock, unlock. While it is locked, open fires locked_use instead.]],
    Outputs = { "opened", "closed", "locked_use" },
    OpenCommand = wrap_if_openable(open_object),
    CloseCommand = wrap_if_openable(close_object),
    ToggleCommand = wrap_if_openable(function(self, params)
      (self.closed and open_object or close_object)(self, params)
    end),
    LockCommand = wrap_if_openable(make_lock_command(true)),
    UnlockCommand = wrap_if_openable(make_lock_command(false)),
    ["lua:react-post:open%output"] = make_output_hook "opened",
    ["lua:react-post:close%output"] = make_output_hook "closed",
  }
end

return {
  extend_kind("Door", "Def.Door is an exit with two sides, which open and lock together."),
  extend_kind("Thing", "Each verb done to a Def.Thing is an output, such as pull. With Closed, it works like a door."),
}
