-- The benchmark game: a ring of rooms, each with a bell and five gnomes. Ringing a bell runs 13 scripts.
local ROOM_COUNT, GNOMES_PER_ROOM = 1000, 5

local definitions = {
  Def.Thing({
    Name = "bell_template",
    Template = true,
    Brief = "a bell",
    Fixed = true,
    Props = { rings = 0 },
    ["lua:react-pre:ring"] = function()
      return true
    end,
    ["lua:react:ring"] = function()
      return true
    end,
    ["lua:react-post:ring"] = function(self)
      self.rings = self.rings + 1
    end,
  }),
  Def.Being({
    Name = "gnome_template",
    Template = true,
    Brief = "a gnome",
    Props = { heard = 0, mood = "calm" },
    ["lua:witness:ring"] = function(self)
      return self.mood ~= "angry"
    end,
    ["lua:witness-post:ring"] = function(self)
      self.heard = self.heard + 1
    end,
  }),
  Def.Verb({ Name = "ring", Roles = { "what" }, Message = "{actor} {~ring} {what}." }),
  Def.Verb({
    Name = "join",
    Roles = { { Name = "number", Kind = "number" } },
    Effect = function(actor, args)
      actor:move(find("court" .. args.number % ROOM_COUNT))
    end,
    ToActor = "You join court {number}.",
  }),
}

for number = 0, ROOM_COUNT - 1 do
  local room = {
    Name = "court" .. number,
    Title = "Courtyard " .. number,
    Description = "Old brick paving rings a dry fountain here, and ivy has climbed every wall of the court. "
      .. "A small bell swings from an iron bracket by the arch, where the way runs on to the next, just like this.",
    Start = number == 0,
    Exits = { east = "court" .. (number + 1) % ROOM_COUNT, west = "court" .. (number - 1) % ROOM_COUNT },
    Def.Thing({ Name = "bell", Prototype = "bell_template" }),
  }
  for gnome = 1, GNOMES_PER_ROOM do
    room[#room + 1] = Def.Being({ Name = "gnome" .. gnome, Prototype = "gnome_template" })
  end
  definitions[#definitions + 1] = Def.Room(room)
end

return definitions
