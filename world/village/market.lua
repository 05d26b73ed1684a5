local answering = LoadActor "lib/answering.lua"
local errand = LoadActor "lib/errand.lua"

local SLATE = "LANTERN, 3 pennies.\nWHISTLE, 2 pennies.\nROPE, sold out.\nCREDIT, sold out."

local GOSSIP = {
  "The miller put that rope up on the rafter himself. Stood on a crate. Stood on a sack to get on the crate.",
  "There's a rat under the tower as big as a spaniel. Don't go at him with your hands.",
  "They painted the back of the clock, you know. Nobody paints the back of a thing without a reason.",
  "Keep off the weir. It's quick, I'll give it that, if the ford is where you wanted to be.",
}

return {
  Def.Room {
    Name = "market",
    Title = "Market Street",
    Outdoors = true,
    Description = "The upper floors lean so close that the neighbours share a washing line. With no bell to open and "
      .. "shut by, the shops have simply stayed open. The bakery is to the north and the chandler's to the south, and "
      .. "the cobbles go on east to the cross.",
    Exits = { north = "bakery", east = "cross", south = "chandlery", west = "green" },
    LoadActor "lib/lamp.lua",
    Def.Detail { Brief = "the washing line", Description = "The baker's aprons, and the chandler's one shirt." },
    Def.Detail {
      Brief = "the shops",
      Aliases = { "bakery", "floors" },
      Description = "Both have their shutters down, and their owners up.",
    },
    Def.Detail { Brief = "the cobbles", Description = "They came out of the river, and would like to go back." },
  },
  Def.Room {
    Name = "bakery",
    Title = "The Bakery",
    Description = "The oven fills one wall, and its heat fills the rest. The baker has always timed her batches by "
      .. "the bell, and nine days of loaves are ranged along a shelf, from dough to charcoal. Donuts, she can do by "
      .. "ear.",
    Exits = { south = "market" },
    LoadActor("lib/tip.lua", 'The donuts are free. To earn some money, "talk to baker".'),
    Def.Detail { Brief = "the oven", Description = "It has not been cold in sixty years." },
    Def.Detail {
      Brief = "the loaves",
      Aliases = { "loaf", "shelf", "bread", "dough", "charcoal" },
      Description = "The fifth from the left is perfect. She does not know how.",
    },
    Def.Thing {
      Name = "donut",
      Brief = "a glazed donut",
      Aliases = { "doughnut" },
      Description = "It is still warm.",
      Edible = true,
      Bites = 3,
      ["lua:react-post:eat"] = function(_, actor)
        wait "20s"
        actor:tell "You can still taste the sugar."
      end,
    },
    Def.Villager {
      Name = "baker",
      Brief = "the baker",
      Pronouns = "she",
      Pose = "kneading dough",
      Description = "She is floured to the elbows, and keeps glancing at where the sound of the bell should be.",
      ["lua:witness-post:eat"] = function(self, actor)
        self:act("beam", { iob = actor })
      end,
      ["lua:witness-post:enter-from"] = errand.baker["lua:witness-post:enter-from"],
      ["lua:react-post:say"] = answering({
        { "bell", "sexton", Say = "I can't bake without it. The sexton is the one to see." },
        {
          "donut",
          "donuts",
          "doughnut",
          "bun",
          "buns",
          "bread",
          "loaves",
          Say = "Have a donut. I wouldn't risk the loaves.",
        },
      }, errand.baker["lua:react-post:say"]),
    },
  },
  Def.Room {
    Name = "chandlery",
    Title = "The Chandler's",
    Description = "Everything here hangs from the ceiling, so that you shop with bent knees. It smells of tallow and "
      .. "tarred string. Very little turns out to be for sale, and what is has been chalked on a slate.",
    Exits = { north = "market" },
    LoadActor("lib/tip.lua", '"read slate", and "buy" what you can afford.'),
    Def.Detail { Brief = "the slate", Aliases = { "prices" }, Description = SLATE },
    Def.Detail {
      Brief = "the stock",
      Aliases = { "lanterns", "whistles" },
      Description = "Lanterns of tin and whistles of clay, at the prices on the slate.",
    },
    Def.Verb { Name = "list", ToActor = SLATE, Usage = "list", Help = "See what is for sale." },
    Def.Detail {
      Brief = "the ceiling",
      Description = "Candles, funnels, a mousetrap and one snowshoe. He is fond of them.",
    },
    LoadActor "lib/chandler.lua" .. Def.Villager {
      Pronouns = "he",
      Pose = "trimming a wick",
      Description = "He is long and pale, and has come to resemble his stock.",
      ["lua:react-post:offer-to"] = "lua:react-post:say",
      ["lua:react-post:say"] = answering({
        { "rope", Say = "The miller had the last. He keeps it in his loft." },
        { "money", "penny", "pennies", "credit", "work", Say = "The baker has work, I hear." },
        { "bell", "sexton", Say = "I used to shut at six. I think about it often." },
      }, "Read the slate, and say which. Buy lantern, people usually say."),
    },
  },
  Def.Room {
    Name = "cross",
    Title = "The Market Cross",
    Outdoors = true,
    Description = "Five worn steps go up to a stump of pillar, to which someone has hopefully tied a sundial. "
      .. "{if world.calendar.night}Lamplight and bad singing spill{else}A smell of yesterday's beer drifts{end} from "
      .. "the inn to the north. From a yard to the east comes the sound of straw being taught a lesson.",
    Exits = { east = "yard", west = "market" },
    Def.Exit { Direction = "north", To = "inn", Aliases = { "inn", "pub" } },
    Def.Detail {
      Brief = "the sundial",
      Aliases = { "pillar" },
      Description = "{if world.calendar.night}It has stopped.{else}It says {world.calendar.hour} o'clock, or would if "
        .. "it were the right way up.{end}",
    },
    Def.Detail { Brief = "the steps", Surface = true, Description = "Butter was sold here once. Tread with care." },
    LoadActor "lib/watchman.lua" .. {
      Pronouns = "he",
      Description = "His work is to call the hours. He has walked up and down for nine days with his mouth ready.",
      ["lua:react-post:say"] = answering({
        {
          "bell",
          "tower",
          "time",
          "hour",
          "hours",
          Say = "Nine days. I had got as far as ten to four. Ask the sexton.",
        },
        { "sexton", Say = "North of the green, and then west. She won't have gone far." },
        { "gnome", "gnomes", Say = "I have had my eye on them. It means stooping." },
        { "goose", "geese", Say = "I don't interfere with them, and they let me use the green." },
      }, "Something o'clock, and all's well."),
    },
  },
  Def.Room {
    Name = "inn",
    Title = "The Ring o' Bells",
    Description = "The beams are low, black and padded, at the places where people have found them. Nobody has been "
      .. "able to call closing time since the bell stopped, and the company on the settle has begun to grow beards.",
    Exits = { south = "cross" },
    LoadActor("lib/tip.lua", 'Try "sit on settle", "talk to landlady", or "toast the company warmly".'),
    Def.Detail { Brief = "the settle", Surface = true, Description = "There is room for one more. There always is." },
    Def.Detail {
      Brief = "the company",
      Aliases = { "beards" },
      Description = "They are only staying for the one.",
      ["lua:react-post:say"] = function(self)
        self:emit "The company agrees, at length, and suggests that you ask the landlady."
      end,
    },
    Def.Detail { Brief = "the tankard", Description = "She has nearly worn through it." },
    Def.Detail { Brief = "the beams", Description = "Each has the name of a regular on it." },
    Def.Thing {
      Brief = "a mug of cider",
      Description = "It is cloudy, with bright intervals.",
      Drinkable = true,
      Sips = 3,
    },
    Def.Villager {
      Name = "landlady",
      Brief = "the landlady",
      Pronouns = "she",
      Pose = "drying a tankard that is already dry",
      Description = "She would give a good deal to go to bed.",
      Props = { told = 0 },
      ["lua:react-post:say"] = answering({
        { "rope", "miller", "mill", "crate", Say = GOSSIP[1] },
        { "rat", "pin", "crypt", Say = GOSSIP[2] },
        { "clock", "lever", "levers", Say = GOSSIP[3] },
        { "weir", "ford", "river", Say = GOSSIP[4] },
        {
          "bell",
          "sexton",
          "time",
          Say = "See the sexton, by the churchyard. Get it rung, and I can put this lot out.",
        },
        { "cider", "beer", "drink", Say = "Take the mug. I can't charge until I know what day it is." },
      }, function(self, actor)
        self.told = self.told % #GOSSIP + 1
        self:say(GOSSIP[self.told], actor)
      end),
    },
  },
}
