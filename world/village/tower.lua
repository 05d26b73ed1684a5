-- From the crypt to the hoist. The clock's puzzle and the hoist have no scripts: they are all wires.

---@param output string
---@param target string
---@param input string
---@param delay Time?
---@return table
local function wire(output, target, input, delay)
  return { Output = output, Target = target, Input = input, Delay = delay }
end

---@param sign string
---@param wires table[]
---@return table
local function lever(sign, wires)
  return Def.Thing {
    Name = sign,
    Brief = "the " .. sign .. " lever",
    Description = "Its handle is a brass " .. sign .. ". It is there to be pulled.",
    Fixed = true,
    Wires = wires,
    ["lua:react-post:push"] = function(_, actor)
      actor:tell "It only goes the other way."
    end,
  }
end

---@param door string
---@return table
local function latch(door)
  return Def.Button {
    Brief = "a latch",
    Description = "Press it, and it lets you out.",
    Wires = { wire("pressed", door, "unlock"), wire("pressed", door, "open") },
  }
end

return {
  Def.Room {
    Name = "ringing_room",
    Title = "The Ringing Room",
    Description = "The floor is worn into a shallow dish where the sextons have stood. Above it is a hole in the "
      .. "ceiling with no rope coming through it. A peal board hangs on the wall. Steps wind up, and others go down "
      .. "into a darkness that smells of wet pennies.",
    Exits = { up = "stair", down = "crypt" },
    latch "tower_door",
    Def.Detail { Brief = "the hole", Aliases = { "ceiling" }, Description = "Far up it, an eye is withdrawn." },
    Def.Detail { Brief = "the floor", Aliases = { "dish" }, Description = "Your feet fit it. Everyone's do." },
    Def.Detail {
      Name = "peal_board",
      Brief = "the peal board",
      Description = "In gold leaf, it says: OLD PATIENCE WAS LATELY RUNG BY {maybe}{self.roll}{else}nobody{end}.",
      Props = { ringers = {} },
      InscribeCommand = function(self, params)
        local ringers = { params.ringer.name, table.unpack(self.ringers, 1, math.min(#self.ringers, 9)) }
        self.ringers, self.roll = ringers, listing(ringers)
      end,
    },
  },
  Def.Room {
    Name = "crypt",
    Title = "The Crypt",
    Dark = true,
    Description = "The village buries its people outside, and keeps this place for its bells. They lie on their sides "
      .. "under the low vault, five of them, each with its crack. Something heavy has been dragged away to the east.",
    Exits = { up = "ringing_room", east = "foundry" },
    LoadActor("lib/tip.lua", 'In the dark, "light lantern". If you have none, the chandler sells them.'),
    Def.Detail {
      Brief = "the cracked bells",
      Aliases = { "bell" },
      Description = "Their names are cast on them: Faith, Hope, Diligence, Second Diligence, and Try Again.",
      ["lua:react-post:touch"] = function(self)
        self:emit "Tunk."
      end,
    },
    Def.Detail { Brief = "the vault", Description = "It drips, about once a sentence." },
  },
  Def.Room {
    Name = "foundry",
    Title = "The Founder's Pit",
    Dark = true,
    Description = "Old Patience was cast here, where she would not have far to go. Beads of bronze still glitter in "
      .. "the floor. Her broken mould stands in the middle, and has been furnished, with candle ends and gnawed "
      .. "hassocks, as a throne.",
    Exits = { west = "crypt" },
    LoadActor("lib/tip.lua", '"hit rat" to fight, and "health" to see how it is going. A stave helps a great deal.'),
    Def.Detail {
      Brief = "the mould",
      Aliases = { "throne", "hassocks" },
      Surface = true,
      Description = "It has a certain majesty, and a smell.",
    },
    Def.Detail { Brief = "the beads of bronze", Description = "They are the notes that did not get in." },
    LoadActor "lib/rat.lua" .. {
      Pronouns = "he",
      Pose = "holding court, with an iron pin for a sceptre",
      Description = "He is as big as a spaniel, and has never been contradicted.",
      Def.Thing {
        Name = "pin",
        Brief = "an iron pin",
        Aliases = { "sceptre", "clapper" },
        Description = "It is as thick as your thumb, and bright in the middle, where a clapper has swung on it.",
      },
    },
  },
  Def.Room {
    Name = "stair",
    Title = "The Winding Stair",
    Description = "The steps are wedges, wide enough for a foot at one end and a toe at the other. At every turn, a "
      .. "slit shows you a thinner slice of {if world.calendar.night}stars{else}village{end}. Somebody has been "
      .. "keeping count on the wall.",
    Exits = { up = "clock_room", down = "ringing_room" },
    Def.Detail { Brief = "the wall", Aliases = { "count" }, Description = "48. 49. 50. WHY. 52." },
    Def.Detail { Brief = "the steps", Aliases = { "stairs", "wedges" }, Description = "You are on the toe end." },
    Def.Detail { Brief = "the slit", Description = "It was made for arrows, and is used by wrens." },
  },
  Def.Room {
    Name = "clock_room",
    Title = "The Clock Room",
    Description = "The clock stands in an iron frame the size of a hay cart, holding its breath. Three levers come "
      .. "out of it, and rods run from them to a grille in the north wall. A low arch to the east leads behind the "
      .. "dial.",
    Exits = { down = "stair" },
    Def.Exit { Direction = "east", To = "dial", Aliases = { "arch", "dial" } },
    LoadActor("lib/tip.lua", 'The levers must be pulled in the right order: "pull sun", and so on.'),
    Def.Detail {
      Brief = "the clock",
      Aliases = { "frame", "rods" },
      Description = "It stopped when the bell did, having nobody to tell. The grille's part is still wound.",
    },
    Def.Door {
      Name = "grille",
      Brief = "a brass grille",
      Description = "It has no keyhole. The rods go into it at three places.",
      Direction = "north",
      To = "shaft",
      Locked = true,
      Wires = { wire("opened", "grille", "close", "2m"), wire("opened", "grille", "lock", "2m") },
    },
    Def.Detail {
      Brief = "the levers",
      Description = "Their handles are a sun, a moon and a star. Someone must have noted down the order.",
    },
    lever("sun", { wire("pull", "after_star", "test"), wire("pull", "after_*", "set_false") }),
    lever("moon", {
      wire("pull", "after_moon", "set_true"),
      wire("pull", "after_star", "set_false"),
      wire("pull", "pawl", "show"),
    }),
    lever("star", { wire("pull", "after_moon", "test"), wire("pull", "after_moon", "set_false") }),
    Def.Branch {
      Name = "after_moon",
      Wires = {
        wire("on_true", "after_star", "set_true"),
        wire("on_true", "pawl", "show"),
        wire("on_false", "after_star", "set_false"),
        wire("on_false", "slip", "show"),
      },
    },
    Def.Branch {
      Name = "after_star",
      Wires = { wire("on_true", "works", "start"), wire("on_false", "slip", "show") },
    },
    Def.Sequence {
      Name = "works",
      Steps = { 0, 2, 1 },
      Wires = { wire("step_1", "whirr", "show"), wire("step_2", "grille", "unlock"), wire("step_3", "grille", "open") },
    },
    Def.Text { Name = "pawl", Message = "Deep in the clock, a pawl drops into place." },
    Def.Text { Name = "slip", Message = "Something slips, and the works run back with a noise like a snigger." },
    Def.Text { Name = "whirr", Message = "A weight descends. One after another, the wheels take up the news." },
  },
  Def.Room {
    Name = "dial",
    Title = "Behind the Dial",
    Description = "You are inside the clock's face, a round window of milky glass twice your height. "
      .. "{if world.calendar.night}Moonlight{else}Daylight{end} comes through and lays the numerals across you, "
      .. "backwards. Round the rim, where only the winder would ever see it, somebody has painted a frieze.",
    Exits = { west = "clock_room" },
    Def.Detail {
      Brief = "the frieze",
      Aliases = { "painting", "rim" },
      Description = "A man goes to bed under the moon, gets up to let the cat out under a star, and oversleeps under "
        .. "the sun.",
    },
    Def.Detail {
      Brief = "the numerals",
      Aliases = { "glass", "window", "dial", "face" },
      Description = "From here it is ten past eight.",
    },
  },
  Def.Room {
    Name = "shaft",
    Title = "The Foot of the Shaft",
    Description = "The stair gives up here. Above you the tower is hollow for sixty feet, with two chains hanging "
      .. "down the middle, and a feather taking its time. This is how the bell went up, and how her visitors do.",
    LoadActor("lib/tip.lua", '"board hoist", and "press button". If the hoist is away, it will be back in a moment.'),
    latch "grille",
    Def.Detail {
      Brief = "the chains",
      Aliases = { "feather" },
      Description = "They have been greased quite recently, this century.",
    },
    Def.Corner { Name = "bottom", Next = "top", Time = "8s" },
  },
  Def.Train {
    Name = "hoist",
    Title = "In the Hoist",
    Brief = "a wicker hoist",
    Outside = "It is a laundry basket with ambitions.",
    Description = "It creaks in a confiding way. Through the weave you can see more of the shaft than you would like. "
      .. "When it stops, the way off is out.",
    At = "bottom",
    Def.Button {
      Brief = "a wooden button",
      Description = "It says UP, and under that, PROBABLY.",
      Wires = { wire("pressed", "hoist", "start") },
    },
  },
}
