-- Entities that act as time passes. Timers are started by tagged start hooks, so that a definition's InitCommand does
-- not replace them.
local entity = LoadActor "../lib/entity.lua"

local RESTOCK_BATCH_ROOM_COUNT = 20

---@param self Object
local function update_timer(self)
  entity.set_ticking(self, self.running)
end

---@param self Object
local function queue_step(self)
  self:stoptweening()
  if self.running then
    self:sleep((self.steps or {})[self.step + 1] or 0):queuecommand "advance"
  end
end

---@param self Object
local function start_respawn_timer(self)
  entity.set_ticking(self, true)
end

---@param door Object
local function reset_door(door)
  local closed, locked = door.prototype.closed, door.prototype.locked
  if closed ~= nil and door.closed ~= closed then
    door.locked = false
    door:playcommand(closed and "close" or "open")
  end
  if door.locked ~= locked then
    door.locked = nil
  end
end

---@param respawn Object
---@param rooms Object[]
local function restock_rooms(respawn, rooms)
  for _, room in ipairs(rooms) do
    if room.exists then
      room:restock(respawn.taken)
      for _, exit in ipairs(respawn.doors and room:exits() or {}) do
        reset_door(exit)
      end
    end
  end
end

---@type CommandScript
local function fire_map_spawn(self)
  self:fire "map_spawn"
end

return {
  Def.Kind {
    Name = "Timer",
    Base = "Entity",
    Help = [[
A Timer fires Every so often, "1m" by default, while it is Running, as it is by default.
Inputs: start, stop, reset (begin the interval again).]],
    Attributes = { Every = "time as interval", Running = "boolean" },
    Outputs = { "timer" },
    Every = 60,
    Running = true,
    ["lua:act:start%timer"] = entity.wrap_timer_reset(update_timer),
    TunedCommand = update_timer,
    ---@type CommandScript
    StartCommand = function(self)
      self.running = true
      update_timer(self)
    end,
    ---@type CommandScript
    StopCommand = function(self)
      self.running = false
      update_timer(self)
    end,
    ResetCommand = entity.wrap_timer_reset(update_timer),
    ---@type CommandScript
    TickCommand = function(self)
      update_timer(self)
      if self.running then
        self:fire "timer"
      end
    end,
  },
  Def.Kind {
    Name = "Sequence",
    Base = "Entity",
    Help = [[
A Sequence waits for each of its Steps, such as { 0, "2s", "1m" }, and fires step_1, step_2, step_3 and then finished.
With Loop, it then begins again. With Running, it starts by itself.
Inputs: start, stop (start goes on from there), reset (stop, and go back to the first step).]],
    Attributes = { Loop = "boolean", Running = "boolean", Steps = "times" },
    Required = { "Steps" },
    Outputs = { "step_N", "finished" },
    Props = { step = 0 },
    ["lua:act:start%sequence"] = queue_step,
    StartCommand = entity.wrap_if_enabled(function(self)
      if not self.running then
        self.running = true
        queue_step(self)
      end
    end),
    ---@type CommandScript
    StopCommand = function(self)
      self.running = false
      queue_step(self)
    end,
    ---@type CommandScript
    ResetCommand = function(self)
      self.running, self.step = false, 0
      queue_step(self)
    end,
    -- The state is updated before the outputs fire, because they may be wired back to this sequence.
    ---@type CommandScript
    AdvanceCommand = function(self)
      local step = self.step + 1
      local is_last_step = step >= #(self.steps or {})
      self.step, self.running = is_last_step and 0 or step, self.loop or not is_last_step
      queue_step(self)
      self:fire("step_" .. step)
      if is_last_step then
        self:fire "finished"
      end
    end,
  },
  Def.Kind {
    Name = "Auto",
    Base = "Entity",
    Help = [[
An Auto fires once, when the load that placed it is done. A restart keeps the world's state, so it does not fire again.
Inputs: start (fire again).]],
    Outputs = { "map_spawn" },
    OnCommand = fire_map_spawn,
    StartCommand = fire_map_spawn,
  },
  Def.Kind {
    Name = "Respawn",
    Base = "Entity",
    Help = [[
A Respawn puts back, Every "15m" by default, whatever its zone's rooms were defined with and has been destroyed.
In a room, it serves only that room. With Taken, it also replaces things that were carried off.
With Doors, it puts doors back as they were defined.
Inputs: trigger (do it now), enable, disable.]],
    Attributes = { Doors = "boolean", Every = "time as interval", Taken = "boolean" },
    Every = "15m",
    ["lua:act:start%respawn"] = entity.wrap_timer_reset(start_respawn_timer),
    TunedCommand = start_respawn_timer,
    ---@type CommandScript
    TickCommand = function(self)
      start_respawn_timer(self)
      self:playcommand "trigger"
    end,
    -- Each batch after the first runs from its own timer, and so has its own step budget.
    TriggerCommand = entity.wrap_if_enabled(function(self)
      local rooms = self.room and { self.room } or self.zone:rooms()
      for first_index = RESTOCK_BATCH_ROOM_COUNT + 1, #rooms, RESTOCK_BATCH_ROOM_COUNT do
        local batch = { table.unpack(rooms, first_index, math.min(first_index + RESTOCK_BATCH_ROOM_COUNT - 1, #rooms)) }
        after(0, function()
          restock_rooms(self, batch)
        end)
      end
      restock_rooms(self, { table.unpack(rooms, 1, math.min(RESTOCK_BATCH_ROOM_COUNT, #rooms)) })
    end),
  },
}
