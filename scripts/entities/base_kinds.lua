-- The base kinds of actors and entities. No file in this directory is Unrestricted, so each script has only the
-- authority of its object's zone.
return {
  Def.Kind { Name = "Object", Attributes = { Disabled = "boolean", Groups = "groups", Wires = "wires" } },
  Def.Kind {
    Name = "Actor",
    Shape = "actor",
    Help = [[
Def.Actor is something unseen that has commands. What is played on its holder is played on it too.
Its BaseRotation and BaseZoom, in X, Y and Z, are kept as properties.]],
    Attributes = {
      BaseRotationX = "number",
      BaseRotationY = "number",
      BaseRotationZ = "number",
      BaseZoomX = "number",
      BaseZoomY = "number",
      BaseZoomZ = "number",
    },
    Hidden = true,
    Props = { fixed = true },
  },
  Def.Kind { Name = "ActorFrame", Base = "Actor", Help = "Def.ActorFrame is an Actor that holds others." },
  Def.Kind {
    Name = "Entity",
    Shape = "entity",
    Help = [[
An entity is unseen machinery. Other zones can reach it only through the commands in its Exports.
Inputs: enable, disable. While it is disabled, it fires no outputs.
To make your own: Def.Kind { Name = "Doorbell", Base = "Entity", Outputs = { "rung" } }]],
    Hidden = true,
    Props = { fixed = true },
    ---@type CommandScript
    EnableCommand = function(self)
      self.disabled = false
    end,
    ---@type CommandScript
    DisableCommand = function(self)
      self.disabled = true
    end,
  },
}
