-- The green and the churchyard, and the sexton, who begins and ends the quest.
local answering = LoadActor "lib/answering.lua"

---@param self Object
---@param params table
local function hire(self, params)
  local progress = params.actor:zone_state()
  progress.hired = true
  if not params.actor:has "tower_key" then
    if progress.tower_key then
      progress.tower_key:destroy()
    end
    progress.tower_key = spawn("tower_key", params.actor)
    self:emit(markup "{self} {~unhook} an iron key from her belt, and {~hand} it to {actor}.", { actor = params.actor })
  end
end

local sexton = Def.Villager {
  Name = "sexton",
  Brief = "the sexton",
  Pronouns = "she",
  Pose = "sitting by the fire, with one foot up on a hassock",
  Description = "She has a ringer's forearms, and an ankle the size of a turnip.",
  ["lua:react-post:say"] = answering({
    { "rope", "miller", Say = "The miller has a spare in his loft. It goes on the bell, at the top of the tower." },
    { "pin", "rat", "crypt", Say = "Something has the pin, down in the crypt. Take a light, and a stick." },
    { "gnome", "gnomes", Say = "East of the porch. They have been looking very rested." },
    { "lever", "levers", "hoist", Say = "I pull them without thinking. It is all painted behind the dial." },
  }, function(self, actor)
    local done = actor:zone_state()
    if done.thanked and actor:has "tower_key" then
      self:say("Listen to those clocks. All eleven, in step.", actor)
    else
      actor:enter_state(self:GetChild "talk", done.rung and not done.thanked and "thanks" or "greeting")
    end
  end),
  Def.States {
    Name = "talk",
    States = {
      greeting = {
        Prompt = '{self} looks at your legs, and counts them. "You have come about the bell."',
        { Choice = "What happened to it?", To = "story" },
        { Choice = "What happened to you?", To = "ankle" },
        { Choice = "Just passing.", Leave = true },
      },
      ankle = {
        Prompt = '"I pulled, and the rope came down, and so did I. Forty years without missing an hour, and now I am '
          .. 'a person who sits."',
        { Choice = "And the bell?", To = "story" },
      },
      story = {
        Prompt = "\"Somebody has cut Old Patience's rope, and drawn the pin that holds her clapper. Somebody short. "
          .. 'She needs both before she will speak again."',
        { Choice = "I will see to it.", Words = { "yes" }, To = "orders", Command = hire },
        { Choice = "Another time.", Words = { "no" }, Leave = true },
      },
      orders = {
        Prompt = '"The miller has a spare rope in his loft. I have heard the pin being dragged about in the crypt, so '
          .. 'take a light, and a stick. And have a word with those gnomes."\n'
          .. '{cyan}"hint" will always suggest a next step, and "map" shows where you have been.{/}',
      },
      thanks = {
        Command = function(_, params)
          params.actor:zone_state().thanked = true
          spawn("sash", params.actor)
          find("peal_board"):playcommand("Inscribe", { ringer = params.actor })
        end,
        Prompt = '{self} has been crying, and dares you to mention it. "A shade early on the backstroke," she says, '
          .. "and hangs a ringer's sash over your arm. \"Your name goes on the board. Now, at last, it is dinner "
          .. 'time."\n'
          .. "{yellow}You have given Nether Tolling back its bell.{/}",
      },
    },
  },
}

local old_gnome = Def.Villager {
  Name = "old_gnome",
  Brief = "an old gnome",
  Pronouns = "he",
  Pose = "fishing in the birdbath",
  Description = "His beard is tucked into his boots. His ears would be large on a donkey.",
  LoadActor "lib/gnome_talk.lua",
  ["lua:react-post:say"] = function(self, actor)
    actor:enter_state(self:GetChild "talk", "greeting")
  end,
  ["lua:react-post:offer-to"] = function(self, actor, args)
    if args.what:isa "wool" and self:act("accept", { what = args.what }) then
      args.what:destroy()
      actor:zone_state().muffled = true
      self:emit(markup "{self} {~pack} both ears, and a look of great peace comes over him.")
      self:say("I'LL SEND THE REST UP TO THE LADS. NOW, YOU'LL WANT THE LEVERS.", actor)
      actor:enter_state(self:GetChild "talk", "secret")
    end
  end,
}

return {
  Def.Room {
    Name = "green",
    Title = "The Village Green",
    Outdoors = true,
    Description = "{if world.calendar.night}The geese are asleep round the well, all but one, who is on "
      .. "duty.{else}Geese crop the grass round an old stone well, and stop to watch you go by.{end} The tower stands "
      .. "over the yews to the north. A smell of sugar comes from the east, and the thump of a mill from the west.",
    Exits = { north = "churchyard", east = "market", west = "mill_lane" },
    LoadActor("lib/tip.lua", 'Other players pass through here. "say hello", "wave", or see "who" is about.'),
    LoadActor "lib/lamp.lua",
    Def.Detail {
      Brief = "the stone well",
      Aliases = { "water" },
      Description = "Far down, there is a coin of sky with your head in it. People throw things in for luck.",
      Drinkable = true,
      ["lua:react-post:throw-where"] = function(_, actor, args)
        if args.what:isa "penny" then
          args.what:destroy()
          wait "3s"
          actor:tell "Far below, there is a small splash. You feel very slightly lucky."
        else
          actor:tell "It bounces off the rim. The well takes only money."
        end
      end,
    },
    Def.Detail {
      Brief = "the geese",
      Aliases = { "goose" },
      Description = "They have formed an opinion.",
      ["lua:react-post:say"] = function(self)
        self:emit "The geese give their opinion."
      end,
      ["lua:react-post:touch"] = function(self, actor)
        self:emit(markup "A goose takes hold of {actor:'s} finger, and thinks about keeping it.", { actor = actor })
      end,
    },
    Def.Detail { Brief = "the tower", Description = "It is grey and square, with a clock that says ten to four." },
    Def.Detail { Brief = "the yews", Description = "They keep the churchyard dark, as they were asked to." },
    Def.Detail { Brief = "the grass", Surface = true, Description = "The geese keep it short. Look before you sit." },
    Def.Thing { Brief = "a bench", Description = "It has been sat smooth.", Fixed = true, Surface = true },
  },
  Def.Room {
    Name = "churchyard",
    Title = "The Churchyard",
    Outdoors = true,
    Description = "The church fell down so long ago that nobody misses it, and left its tower and its dead. The "
      .. "headstones lean together under the yews{if world.calendar.night}, lit from below by glow-worms{end}. The "
      .. "path goes north to the porch. To the west, a cottage has its door propped open with a spade.",
    Exits = { north = "porch", south = "green", west = "cottage" },
    Def.Detail {
      Brief = "the headstones",
      Aliases = { "stones", "graves" },
      Description = "Most are ringers'. The nearest says: HE WAS NEVER LATE UNTIL NOW.",
    },
    Def.Detail { Brief = "the yews", Description = "They are older than the tower, and regard it as a fashion." },
    Def.Detail { Brief = "the spade", Aliases = { "cottage", "door" }, Description = "Trade has been slow." },
  },
  Def.Room {
    Name = "cottage",
    Title = "The Sexton's Cottage",
    Description = "One room holds a bed, a fire and eleven clocks. Until nine days ago they were all set by the bell. "
      .. "Since then they have been drifting apart, and the ticking sounds like an argument.",
    Exits = { east = "churchyard" },
    LoadActor("lib/tip.lua", '"talk to sexton", and then type the number of your answer.'),
    Def.Detail { Brief = "the clocks", Description = "It is somewhere between noon and Thursday." },
    Def.Detail {
      Brief = "the hassock",
      Aliases = { "foot", "ankle" },
      Description = "It has been knelt on by better, but never more crossly.",
    },
    Def.Detail { Brief = "the fire", Description = "Yew, mostly. It spits." },
    Def.Detail { Brief = "the bed", Surface = true, Description = "It is made so tightly that it would ring." },
    sexton,
  },
  Def.Room {
    Name = "porch",
    Title = "The Tower Porch",
    Description = "Stone seats face each other under a roof full of swallows' nests. In the dust of the floor, a "
      .. "great many very small boots have gone to and fro between the tower's door and a gap in the wall to the east.",
    Exits = { south = "churchyard" },
    Def.Exit { Direction = "east", To = "garden", Aliases = { "gap", "wall" } },
    Def.Door {
      Name = "tower_door",
      Brief = "an oak door",
      Description = "It is studded with iron, and has a keyhole. Low down, someone has cut a flap in it.",
      BackDescription = "On this side it has a latch, which you can press.",
      Direction = "north",
      To = "ringing_room",
      Locked = true,
      Key = "tower_key",
      Wires = {
        { Output = "opened", Target = "!self", Input = "close", Delay = "5m" },
        { Output = "opened", Target = "!self", Input = "lock", Delay = "5m" },
      },
    },
    Def.Detail {
      Brief = "the stone seat",
      Aliases = { "seats" },
      Surface = true,
      Description = "It is cold in all weathers.",
    },
    Def.Detail { Brief = "the nests", Aliases = { "swallows" }, Description = "The swallows have been sleeping in." },
    Def.Detail {
      Brief = "the bootprints",
      Aliases = { "boots", "dust", "prints" },
      Description = "Some of them are on tiptoe.",
    },
  },
  Def.Room {
    Name = "garden",
    Title = "The Gnomes' Garden",
    Outdoors = true,
    Description = "Behind the wall, everything comes up to your knee: the bean rows, the wheelbarrow, the front doors "
      .. "among the roots of the pear tree. It lies directly under the belfry, and every little window has a crack in "
      .. "it.",
    Exits = { west = "porch" },
    Def.Detail { Brief = "the birdbath", Description = "It holds an inch of water, and a float." },
    Def.Detail {
      Brief = "the pear tree",
      Aliases = { "doors", "windows", "roots" },
      Description = "A curtain twitches between two roots.",
    },
    Def.Detail {
      Brief = "the bean rows",
      Aliases = { "beans" },
      Description = "They are tied up with lengths of bell rope.",
    },
    Def.Detail { Brief = "the wheelbarrow", Description = "There is a small saw in it, with fibres in its teeth." },
    old_gnome,
  },
}
