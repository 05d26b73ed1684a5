-- The kinds and attributes that give objects a physical body, and the signals that the physics raises.
local movement = LoadActor "../lib/movement.lua"

-- Returns an Attributes table that gives the type "measure" to each of the space-separated `names`.
---@param names string
---@return table<string, string>
local function declare_spatial_attributes(names)
  local attributes = {}
  for name in names:gmatch "%a+" do
    attributes[name] = "measure"
  end
  return attributes
end

local DYNAMIC_BODY_ATTRIBUTES = "AxisLock GravityScale Mass Slots Velocity"

-- Defines the signal `name`. A contact slower than [Bodies] NoticeableSpeed raises the signal but shows no `message`.
---@param name string
---@param message string
---@param condition string Completes "Raised when a body ..." in the help text.
---@return table
local function define_contact_signal(name, message, condition)
  return Def.Verb {
    Name = name,
    Words = {},
    Roles = { { Name = "what", Optional = true } },
    Phases = { "desc", "post" },
    ---@type VerbScript
    Message = function(_, args)
      return (args.speed or 0) >= metric("Bodies", "NoticeableSpeed") and message or nil
    end,
    Help = "Raised when a body " .. condition .. ". args.speed is in metres a second.",
  }
end

-- Returns a hook that fires `output` with the speed of the contact as its parameter.
---@param output string
---@return SignalScript
local function make_output_hook(output)
  return function(self, _, args)
    self:fire(output, self, args.speed)
  end
end

return {
  Unrestricted = true,
  Def.Kind {
    Name = "Object",
    Attributes = declare_spatial_attributes "Bounce Friction HeightLevel Mesh Offset Position Shape Whisker ZStep",
  },
  Def.Kind { Name = "Room", Attributes = declare_spatial_attributes "Entry Gravity ShaderCast Size TileSize" },
  Def.Kind { Name = "Thing", Attributes = declare_spatial_attributes(DYNAMIC_BODY_ATTRIBUTES) },
  Def.Kind { Name = "Being", Attributes = declare_spatial_attributes(DYNAMIC_BODY_ATTRIBUTES .. " ShaderCast") },
  Def.Kind {
    Name = "Static",
    Base = "Thing",
    Help = [[
A Static is terrain, in a room that has a Size: solid, and never moved by the physics.
Position is its west, bottom, north corner, and Shape is { width, height, depth }, in metres.
One that is Climbable can be climbed whatever its height. Outputs: land, collide.]],
    Attributes = { Climbable = "boolean" },
    Fixed = true,
    Props = { is_static = true },
  },
  Def.Kind {
    Name = "Rigid",
    Base = "Thing",
    Help = [[
A Rigid is a solid that falls, slides and stacks, in a room that has a Size.
Position is its west, bottom, north corner, and Shape is { width, height, depth }, in metres.
It fires its own outputs when it hits something, and land or collide when something hits it.]],
    Attributes = { Climbable = "boolean" },
    Outputs = { "landed", "collided" },
    Mass = 10,
    Props = { is_rigid = true },
    ---@type SignalScript
    ["lua:react:take%mass"] = function(self)
      return self.mass <= metric("Bodies", "LiftsKilograms"),
        markup "{what} {~be} too heavy to lift, but you could push {what:them}."
    end,
    ["lua:act-post:land%output"] = make_output_hook "landed",
    ["lua:act-post:collide%output"] = make_output_hook "collided",
  },
  define_contact_signal(
    "land",
    markup "{actor} {~land} on {if what}{what}{else}the floor{end}.",
    "comes down on another, or the floor"
  ),
  define_contact_signal(
    "collide",
    markup "{actor} {~hit} {if what}{what}{else}the wall{end}.",
    "runs into another, a wall or the ceiling"
  ),
  Def.Verb {
    Name = "fall",
    Words = {},
    Roles = { { Name = "what", Kind = "exit" } },
    Phases = { "desc", "post" },
    ---@type VerbScript
    Effect = function(actor, args)
      movement.move_object(actor, args.destination)
    end,
    ToActor = "You fall!",
    ToOthers = "{actor} {~fall} out of sight, into {what.to.title}.",
    Beyond = "{actor:a} {~come} falling from above.",
    Glance = true,
    Help = "Raised when a body goes over an open exit that leads down.",
  },
}
