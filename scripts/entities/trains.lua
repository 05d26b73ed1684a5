-- A train is a room. While it is stopped at a Corner, one exit leads into it from the corner's room, and another leads
-- out.

---@param definition Object?
---@return Object?
local function find_instance(definition)
  return definition and find(definition.path)
end

---@param from Object
---@param to Object
---@param direction string
---@return Object
local function spawn_exit(from, to, direction)
  local exit = spawn("stock/gangway", from)
  exit.direction, exit.to = direction, to
  return exit
end

---@param self Object
---@param corner Object
local function stop_at_corner(self, corner)
  local entrance = spawn_exit(corner.room, self, self.name:lower())
  entrance.brief, entrance.description, entrance.aliases = self.brief, self.outside, self.aliases
  self.corner, self.bound_for = corner, nil
  self.way_in, self.way_out = entrance, spawn_exit(self, corner.room, "out")
end

---@param self Object
---@param inside_metric string The [Train] key of the message for the passengers.
---@param outside_metric string The [Train] key of the message for the corner's room.
local function announce_movement(self, inside_metric, outside_metric)
  self:emit(metric("Train", inside_metric))
  if self.way_in.exists then
    self.way_in:emit(metric("Train", outside_metric))
  end
end

---@param self Object
local function depart_from_corner(self)
  local corner = self.corner
  local next_corner = self.running and not self.bound_for and corner and find_instance(corner.next)
  if not next_corner then
    return
  end
  announce_movement(self, "Starts", "Leaves")
  self.way_in:destroy()
  self.way_out:destroy()
  self.bound_for = next_corner
  self:stoptweening():sleep(corner.time):queuecommand "arrive"
end

-- Queues a departure after the corner's Wait if the train is running and the corner has a Wait and a Next. Otherwise
-- clears `running`.
---@param self Object
local function schedule_departure(self)
  self.running = self.running and self.corner.wait and self.corner.next and true or false
  if self.running then
    self:sleep(self.corner.wait):queuecommand "depart"
  end
end

return {
  Def.Exit { Name = "gangway", Template = true },
  Def.Kind {
    Name = "Corner",
    Base = "Entity",
    Help = [[
A Corner is where a Train stops, in the room that holds it. The ride to the Next corner takes its Time, 10s by default.
With a Wait, the train goes on after that long; without one, it stays until it is started again.]],
    Attributes = { Next = "definition", Time = "time", Wait = "time" },
    Outputs = { "reached" },
    Time = 10,
  },
  Def.Kind {
    Name = "Train",
    Base = "Room",
    Help = [[
A Train is a room that travels from Corner to Corner, beginning At one. Players board it by its Name or Brief, and
leave by "out". Outside is how it looks from there. With Running, it starts by itself.
Inputs: start, stop (at the next corner, so that no one is stranded).]],
    Attributes = { At = "definition", Outside = "text", Running = "boolean" },
    Required = { "At", "Brief" },
    Outputs = { "arrived" },
    ---@type SignalScript
    ["lua:act:start%train"] = function(self)
      -- A copied or undeleted train keeps its previous `corner`, `way_in` and `way_out` properties.
      local corner = self.corner and self.corner.exists and self.corner or find_instance(self.at)
      assert(corner and corner:isa "Corner" and corner.room, "a train's At must name a Corner that is in a room")
      if self.way_in and self.way_in.to == self then
        self.way_in:destroy()
      end
      if self.way_out and self.way_out.location == self then
        self.way_out:destroy()
      end
      stop_at_corner(self, corner)
      schedule_departure(self)
    end,
    ---@type CommandScript
    StartCommand = function(self)
      self.running = true
      depart_from_corner(self)
    end,
    ---@type CommandScript
    StopCommand = function(self)
      self.running = false
    end,
    DepartCommand = depart_from_corner,
    ---@type CommandScript
    ArriveCommand = function(self)
      local corner = self.bound_for
      if not corner then
        return
      elseif not (corner.exists and corner.room) then
        corner = self.corner.exists and self.corner or find_instance(self.at)
      end
      stop_at_corner(self, corner)
      announce_movement(self, "Stops", "Arrives")
      schedule_departure(self)
      corner:fire("reached", self)
      self:fire("arrived", corner)
    end,
  },
}
