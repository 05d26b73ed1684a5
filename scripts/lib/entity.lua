-- Helpers shared by the built-in entities.
local entity = {}

-- Returns a command that runs `command` unless the entity is disabled.
---@param command CommandScript
---@return CommandScript
function entity.wrap_if_enabled(command)
  return function(self, params)
    if not self.disabled then
      command(self, params)
    end
  end
end

-- Returns params.value as a number. Raises an error if it is not a number, or if it is nil and there is no
-- `default_value`.
---@param params table
---@param default_value number? The result if params.value is nil.
---@return number
function entity.get_number_parameter(params, default_value)
  local number = default_value
  if params.value ~= nil then
    number = tonumber(params.value)
  end
  if not number or number ~= number then
    error("this input needs a number as its parameter", 0)
  end
  return number
end

-- Starts or cancels the timer that plays "tick" at self.interval. self.ticking holds the interval of the running timer,
-- so a call after the interval has changed restarts the timer.
---@param self Object
---@param should_tick any
function entity.set_ticking(self, should_tick)
  local interval = should_tick and self.interval or nil
  if interval == self.ticking then
    return
  end
  self.ticking = interval
  if interval then
    self:every(interval, "tick")
  else
    self:cancel "tick"
  end
end

-- Returns a function that clears self.ticking and then calls `start_timer`. A start hook needs this, because a copied
-- or undeleted entity keeps `ticking` but has no timer.
---@param start_timer fun(self: Object)
---@return fun(self: Object)
function entity.wrap_timer_reset(start_timer)
  return function(self)
    self.ticking = nil
    start_timer(self)
  end
end

-- For each value of a sensor's Only attribute except "things", the property that an object must have.
local FILTER_PROPERTIES = { players = "is_player", beings = "is_being", anything = "exists" }
entity.FILTER_TYPE = "players|beings|things|anything"

-- Returns whether the sensor `self` is enabled and `object` passes its Only filter.
---@param self Object
---@param object Object?
---@return boolean
function entity.can_sense(self, object)
  if self.disabled or not (object and object.exists) then
    return false
  elseif self.only == "things" then
    return not object.is_being
  end
  return object[FILTER_PROPERTIES[self.only]]
end

return entity
