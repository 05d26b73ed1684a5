local answering = LoadActor "lib/answering.lua"
local errand = LoadActor "lib/errand.lua"

local MOST_LEVELS = 3 -- the rafter, the crate and the sack
local CRATE_AT, SACK_AT = { 5, 0, 1 }, { 2, 0, 2 }

local function tidy_loft()
  find("crate").position, find("sack").position = CRATE_AT, SACK_AT
end

return {
  Def.Room {
    Name = "mill_lane",
    Title = "Mill Lane",
    Outdoors = true,
    Description = "The ruts are white with spilt flour, and so are the nettles, and so is a cat. The lane runs west "
      .. "to the pond. On its south side, a stile leads into an orchard.",
    Exits = { east = "green" },
    Def.Exit { Direction = "west", To = "millpond", Aliases = { "pond" } },
    Def.Exit {
      Direction = "south",
      To = "orchard",
      Aliases = { "stile" },
      Description = "The stile has one step up and, for some reason, two down.",
    },
    Def.Detail {
      Brief = "the cat",
      Description = "It is a black cat.",
      ["lua:react-post:touch"] = function(self)
        self:emit "A small cloud rises from the cat."
      end,
    },
    Def.Detail { Brief = "the nettles", Aliases = { "ruts", "flour" }, Description = "They look ready for the oven." },
  },
  Def.Room {
    Name = "millpond",
    Title = "The Millpond",
    Outdoors = true,
    Description = "The pond holds {if world.calendar.night}the moon{else}the tower, upside down,{end} quite still "
      .. "among the lilies. To the north, the mill's wheel turns over with a sound like slow applause. To the south, "
      .. "the water pours across a weir, whose sill is green and looks almost walkable.",
    Exits = { north = "mill", east = "mill_lane", south = "weir" },
    Def.Detail {
      Brief = "the pond",
      Aliases = { "water", "lilies" },
      Drinkable = true,
      Description = "A pike lives here, alone.",
    },
    Def.Detail { Brief = "the wheel", Description = "One paddle is missing, so that it limps." },
    Def.Detail { Brief = "the weir", Aliases = { "sill" }, Description = "Almost." },
  },
  Def.Room {
    Name = "weir",
    Title = "On the Weir",
    Outdoors = true,
    Description = "For two steps, it goes very well.",
    Exits = { south = "ford" },
    Def.Push {
      Direction = "south",
      Only = "anything",
      Message = "Then the river takes your feet, and the rest follows.",
    },
  },
  Def.Room {
    Name = "ford",
    Title = "The Ford",
    Outdoors = true,
    Description = "Here the river spreads out over gravel, loses interest, and puts down whatever it was carrying. A "
      .. "heron stands by to see if any of it is edible. Hoofprints lead up the bank to the east.",
    Exits = { east = "pasture" },
    Def.Detail { Brief = "the heron", Description = "It has seen better people than you come down that weir." },
    Def.Detail {
      Brief = "the gravel",
      Aliases = { "river", "hoofprints" },
      Description = "It is one part in ten buttons.",
    },
    Def.Thing { Brief = "a wet hat", Description = "Its owner thought the sill looked walkable.", Wearable = "head" },
  },
  Def.Room {
    Name = "orchard",
    Title = "The Orchard",
    Outdoors = true,
    Description = "The apple trees are so old that they go about on crutches. Between them stand straw beehives, "
      .. "{if world.calendar.night}each humming one low note in its sleep{else}and the air is ruled with bees{end}. "
      .. "Something bleats to the south.",
    Exits = { north = "mill_lane", south = "pasture" },
    Def.Detail {
      Brief = "the apple trees",
      Aliases = { "crutches" },
      Description = "They save their fruit for the lane.",
    },
    Def.Detail {
      Brief = "the beehives",
      Aliases = { "hives", "bees" },
      Description = "The bees are the only ones in the village who know what time it is. Leave them be.",
      ["lua:react-post:touch"] = function(_, actor)
        actor:tell "A bee explains."
        actor:playcommand "hurt"
      end,
    },
  },
  Def.Room {
    Name = "pasture",
    Title = "Glebe Pasture",
    Outdoors = true,
    Description = "A dozen sheep are arranged on the slope, all facing the same way. In the middle is a thorn tree "
      .. "where they come to scratch, and which takes its fee. The orchard is north, and a track goes west to the "
      .. "ford.",
    Exits = { north = "orchard", west = "ford" },
    Def.Detail { Brief = "the sheep", Description = "Nothing has ever disturbed them, including the bell." },
    Def.Detail { Brief = "the thorn tree", Description = "It is better dressed than most of the sheep." },
    Def.Thing {
      Name = "wool",
      Brief = "a tuft of wool",
      Pose = "caught on the thorn tree",
      Description = "It is thick and greasy. When you hold it to your ear, you cannot hear the sea.",
    },
  },
  Def.Room {
    Name = "mill",
    Title = "The Mill",
    Description = "The whole building nods in time with the stones. Flour comes down a chute in a thin, continuous "
      .. "sigh, and hangs in the air, and settles on the conversation. A ladder goes up to the loft.",
    Exits = { south = "millpond" },
    Def.Exit { Direction = "up", To = "loft", Aliases = { "ladder" } },
    Def.Detail {
      Brief = "the stones",
      Description = "One goes round and one does not. They have been together for years.",
    },
    Def.Detail { Brief = "the chute", Aliases = { "flour" }, Description = "It is warm, which you did not expect." },
    Def.Villager {
      Name = "miller",
      Brief = "the miller",
      Pronouns = "he",
      Pose = "rubbing a pinch of meal between finger and thumb",
      Description = "He is white all over, except when he blinks.",
      ["lua:react-post:say"] = answering({
        {
          "crate",
          "sack",
          "rafter",
          "loft",
          Say = "Crate by the rafter, sack by the crate, and up you go like stairs.",
        },
        { "basket", "baker", "bread", Say = "If she has sent something, give it here." },
        { "bell", "sexton", Say = "Can't say I'd noticed, over the stones. If it's rope she wants, try the loft." },
      }, "Rope? Up in the loft, out of reach of the mice. And of everyone."),
    } .. errand.miller,
  },
  Def.Room {
    Name = "loft",
    Title = "The Mill Loft",
    Size = { 8, 6, 4 },
    Description = "Light comes between the tiles in long, dusty rods. At the west end, a great rafter crosses the "
      .. "loft well above your head. By the ladder hangs a cord, which calls the miller's boy to put things back.",
    LoadActor(
      "lib/tip.lua",
      'This room has height and distance. "view" draws it. You can "push crate west", and "climb" what is low enough.'
    ),
    Def.Exit {
      Direction = "down",
      To = "mill",
      Aliases = { "ladder" },
      Position = { 7, 0, 3 },
      Shape = { 0.1, 0, 0.1 },
      ["lua:react-pre:enter"] = function(_, actor)
        for _ = 1, MOST_LEVELS do
          local support = space.touching(actor, "down")
          if not support or support.is_room or not actor:act("climb", { direction = "down" }) then
            return
          end
        end
      end,
    },
    Def.Static {
      Name = "rafter",
      Brief = "a rafter",
      Description = "Its top is three metres up. From something two metres high, you could climb onto it.",
      Position = { 0, 2.6, 0 },
      Shape = { 2, 0.4, 2 },
      Mesh = { Colour = "brown" },
    },
    Def.Rigid {
      Name = "crate",
      Brief = "a tall crate",
      Description = "It is two metres high: too much to climb from the floor, and not too much to push.",
      Position = CRATE_AT,
      Shape = { 1, 2, 1 },
      Mass = 60,
      Mesh = { Colour = "yellow" },
    },
    Def.Rigid {
      Name = "sack",
      Brief = "a sack of bran",
      Description = "It is waist high, and would make a step.",
      Position = SACK_AT,
      Mass = 40,
      Mesh = { Colour = "white" },
    },
    Def.Thing {
      Name = "rope",
      Brief = "a coil of rope",
      Description = "It is new hemp, with a grip of striped wool: a bell rope.",
      Position = { 0.2, 3, 0.2 },
      Mesh = { Glyph = "&", Colour = "red" },
    },
    Def.Detail {
      Brief = "the cord",
      Description = "Pull it, if you have pushed yourself into a corner.",
      ["lua:react-post:pull"] = function(self)
        self:emit "The miller's boy comes up, sighs, drags everything back to where it was, and goes down again."
        tidy_loft()
      end,
      -- Whoever finds the loft empty finds it unsolved.
      ["lua:witness:enter-from"] = function(self)
        if not self.room:has "Player" then
          tidy_loft()
        end
      end,
    },
  },
}
