-- Entities that spawn objects and show text.
local entity = LoadActor "../lib/entity.lua"

-- Returns the objects that the spawner `self` created and that still exist.
---@param self Object
---@return Object[]
local function get_spawned_objects(self)
  local objects = {}
  -- A copied spawner has the original's `brood` list, so each object's `spawner` is checked.
  for _, object in ipairs(self.brood or {}) do
    objects[#objects + 1] = object.exists and object.spawner == self and object or nil
  end
  return objects
end

return {
  Def.Kind {
    Name = "Spawner",
    Base = "Entity",
    Help = [[
A Spawner makes the definition that it Spawns, in whatever holds the spawner, while fewer than Max (10) of those exist.
Inputs: spawn, kill_all, enable, disable.]],
    Attributes = { Max = "integer", Spawns = "definition" },
    Required = { "Spawns" },
    Outputs = { "spawned", "all_dead" },
    Max = 10,
    SpawnCommand = entity.wrap_if_enabled(function(self)
      local spawned_objects = get_spawned_objects(self)
      if #spawned_objects >= self.max then
        return
      end
      local object = spawn(self.spawns, self.location)
      if object.exists then
        spawned_objects[#spawned_objects + 1] = object
        self.brood, object.spawner = spawned_objects, self
        self:fire("spawned", object)
      end
    end),
    ---@type CommandScript
    Kill_AllCommand = function(self)
      for _, object in ipairs(get_spawned_objects(self)) do
        object:destroy()
      end
    end,
    -- The engine plays this command after it destroys an object whose `spawner` is this entity.
    ---@type CommandScript
    LostCommand = function(self)
      if self.brood and #get_spawned_objects(self) == 0 then
        self.brood = nil
        self:fire "all_dead"
      end
    end,
  },
  Def.Kind {
    Name = "Text",
    Base = "Entity",
    Help = [[
A Text shows its Message To its "room" (the default), its "zone" or the "activator". In it, {actor} is the activator and
{value} the parameter. Without a Message, it shows the parameter.
Inputs: show, enable, disable.]],
    Attributes = { Message = "text", To = "room|zone|activator as audience" },
    To = "room",
    ShowCommand = entity.wrap_if_enabled(function(self, params)
      local roles = { actor = params.activator, value = params.value }
      local message = self.message or markup "{value}"
      if self.audience ~= "activator" then
        (self.audience == "room" and self.room or self.zone):emit(message, roles)
      elseif params.activator then
        params.activator:tell(message, roles)
      end
    end),
  },
}
