-- The central zone of the world that wide.py measures. benchmark_world.py generates lib/size.lua and the other zones.
local size = LoadActor("../lib/size.lua")

local COLOURS = { "red", "green", "blue", "black", "white", "grey", "brown", "pink" }
local NOUNS = { "vase", "book", "spoon", "sock", "brick", "comb", "plate" }

---@param count integer
---@param make_item fun(number: integer): any
---@return table
local function make_list(count, make_item)
  local result = {}
  for number = 1, count do
    result[number] = make_item(number)
  end
  return result
end

---@param prefix string
---@param count integer
---@return table<string, integer>
local function make_numbered_table(prefix, count)
  local result = {}
  for number = 1, count do
    result[prefix .. number] = number
  end
  return result
end

local function do_nothing() end

local hall = Def.Room({
  Name = "hall",
  Title = "The Hall",
  Description = "Banners hang from the rafters.",
  Exits = { east = "annex", west = "z1/r1" },
  Def.Door({ Name = "gate", Brief = "a gate", Direction = "north", To = "annex", Key = "key" }),
  Def.Thing({ Name = "key", Brief = "an iron key" }),
  Def.Thing({ Name = "cap", Brief = "a felt cap", Wearable = "head" }),
  Def.Thing({ Name = "sword", Brief = "a sword", Wieldable = true }),
  Def.Thing({ Name = "torch", Brief = "a torch", Lightable = true }),
  Def.Thing({ Name = "coins", Brief = "a gold coin", Quantity = 1000 }),
  Def.Thing({ Name = "loaf", Brief = "a loaf", Edible = true, Bites = 1000000 }),
  Def.Thing({ Name = "fountain", Brief = "a fountain", Drinkable = true, Fixed = true }),
  Def.Thing({ Name = "chest", Brief = "a chest", Container = true, Closed = false, Fixed = true }),
  Def.Thing({ Name = "bench", Brief = "a bench", Surface = true, Heavy = true }),
  Def.Thing({
    Name = "heirloom",
    Prototype = "ancestor" .. size.prototypes,
    ["lua:react-post:take"] = function()
      inherited()
    end,
  }),
  Def.Thing({
    Name = "ledger",
    Brief = "a ledger",
    Fixed = true,
    Props = make_numbered_table("field", size.properties),
  }),
  Def.Thing({
    Name = "lamp",
    Brief = "a lamp",
    Fixed = true,
    Groups = { "lights" },
    Props = { heat = 0 },
    GlowCommand = do_nothing,
    NewsMessageCommand = do_nothing,
    ["lua:react-post:rub"] = function()
      local ledger = find("ledger")
      ledger.entries.name7 = ledger.entries.name7 + 1
    end,
  }),
  Def.Thing({
    Name = "lever",
    Brief = "a lever",
    Fixed = true,
    Wires = make_list(size.wires, function(number)
      local output, target = ({ "name", "prefix", "group" })[number], ({ "lamp", "lam*", "@lights" })[number]
      return { Output = output or "stare", Target = target or "lamp", Input = "glow", Parameter = number }
    end),
  }),
  Def.Being({
    Name = "gnome",
    Brief = "a gnome",
    MaxHealth = 1000000000,
    Def.States({
      Name = "moods",
      Manual = true,
      States = { calm = { { Input = "jab", To = "cross" } }, cross = { { Input = "jab", To = "calm" } } },
    }),
  }),
  Def.States({ Name = "sparring", Start = "ready", States = { ready = { { Input = "jab", Command = do_nothing } } } }),
  Def.Counter({ Name = "tally" }),
  Def.Hurt({ Name = "embers", Only = "things", Every = "1d", Damage = 1 }),
  make_list(size.things, function(number)
    return Def.Thing({ Prototype = "trinket" .. number % 56 + 1, Name = "clutter" .. number })
  end),
})

local yard = Def.Room({
  Name = "yard",
  Title = "The Yard",
  Size = { 40, 5, 40 },
  Exits = { north = "hall" },
  Def.Static({ Name = "block", Brief = "a block", Position = { 18, 0, 2 } }),
  Def.Rigid({ Name = "barrel", Brief = "a barrel", Position = { 22, 0, 3 } }),
  Def.Being({ Name = "dummy", Brief = "a dummy", Position = { 15, 0, 2 } }),
  make_list(size.things, function(number)
    return Def.Rigid({
      Name = "crate" .. number,
      Brief = "a crate",
      Position = { number % 25 * 1.5, 0, 8 + math.floor(number / 25) * 1.5 },
    })
  end),
})

return {
  hall,
  yard,
  Def.Room({ Name = "annex", Title = "The Annex", Exits = { west = "hall", east = "yard" } }),
  Def.Room({ Name = "store", Title = "The Store" }),
  Def.Inputs({ "jab" }),
  Def.Thing({ Name = "pebble", Brief = "a pebble", Template = true }),
  make_list(56, function(number)
    local brief = ("a %s %s"):format(COLOURS[number % 8 + 1], NOUNS[number % 7 + 1])
    return Def.Thing({ Name = "trinket" .. number, Brief = brief, Template = true })
  end),
  make_list(size.prototypes, function(number)
    return Def.Thing({
      Name = "ancestor" .. number,
      Template = true,
      Prototype = number > 1 and "ancestor" .. number - 1 or nil,
      Brief = number == 1 and "an heirloom" or nil,
      Props = make_numbered_table("trait" .. number .. "_", 5),
      ["lua:react-post:take"] = do_nothing,
    })
  end),
  make_list(size.verbs, function(number)
    return Def.Verb({ Name = "custom" .. number, Roles = { "what" }, Message = "{actor} {~verb} {what}." })
  end),
}
