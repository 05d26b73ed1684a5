-- The way in. Each room teaches one or two commands.

---@param stone Object
---@param actor Object
local function peep(stone, actor)
  actor:act("look", { what = stone, prep = "under" })
end

return {
  Def.Room {
    Name = "crossroads",
    Title = "The Carrier's Stop",
    Start = true,
    Outdoors = true,
    Description = "The cart that brought you is already a rattle beyond the hedge. A notice is nailed to the "
      .. "fingerpost, and a lane runs north, downhill, to where a crooked tower stands up out of "
      .. "{if world.calendar.night}a huddle of lit windows{else}the chimney smoke{end}. It is very quiet.",
    Exits = { north = "lane" },
    LoadActor("lib/tip.lua", 'Try "read notice", and then "north". If you are ever stuck, type "hint".'),
    Def.Detail {
      Brief = "the notice",
      Description = "WANTED, a person with two good legs, to find out why the bell has stopped. It has been nine days "
        .. "and nobody knows when to have dinner. Apply to the Sexton, by the churchyard.",
    },
    Def.Detail {
      Brief = "the fingerpost",
      Aliases = { "post", "sign" },
      Description = "One arm says NETHER TOLLING, 1/4. The other three say ELSEWHERE.",
    },
    Def.Detail { Brief = "the crooked tower", Description = "It leans a little, like someone listening." },
    Def.Detail {
      Brief = "the chimneys",
      Aliases = { "smoke", "village" },
      Description = "Every one is going. Nobody dares to let dinner get cold, in case it is now.",
    },
    Def.Detail { Brief = "the cart", Description = "It has gone, and the carrier did not mention coming back." },
    Def.Detail { Brief = "the hedge", Description = "Hawthorn, with a wisp of hay on it at the height of a cart." },
  },
  Def.Room {
    Name = "lane",
    Title = "Hollow Lane",
    Outdoors = true,
    Description = "Centuries of feet have worn the lane so deep that the roots of the trees are level with your hat. "
      .. "One bough has reached over from an orchard, and is dropping things on the public. You can hear water to the "
      .. "north.",
    Exits = { north = "bridge", south = "crossroads" },
    LoadActor(
      "lib/tip.lua",
      'You can "take apple", "look at apple" and "eat apple". "inventory" lists what you carry.'
    ),
    Def.Detail { Brief = "the roots", Aliases = { "trees" }, Description = "They hold the bank up, and know it." },
    Def.Detail { Brief = "the bough", Description = "It will have another ready in a minute or two." },
    Def.Thing {
      Name = "apple",
      Brief = "a russet apple",
      Description = "It is rough as a cat's tongue, and bruised on the side that it landed on.",
      Edible = true,
      Bites = 2,
    },
  },
  Def.Room {
    Name = "bridge",
    Title = "The Packhorse Bridge",
    Outdoors = true,
    Description = "The bridge is one horse wide, with a parapet low enough to clear the panniers. The river slides "
      .. "underneath without a word. At the north end, a gate keeps the village's geese from seeing the world.",
    Exits = { south = "lane" },
    LoadActor("lib/tip.lua", '"open gate", then "n", which is short for north. It can pay to "look under" things.'),
    Def.Door {
      Name = "wicket",
      Brief = "a wicket gate",
      Description = "It is hung so as to shut itself, in its own time.",
      Direction = "north",
      To = "green",
      Wires = { { Output = "opened", Target = "!self", Input = "close", Delay = "1m" } },
    },
    Def.Detail {
      Brief = "the river",
      Aliases = { "water", "trout" },
      Description = "A trout holds still in it, at speed.",
      Drinkable = true,
      ["lua:react-post:throw-where"] = function(self, _, args)
        self:emit(markup "The river carries {what} off toward the ford.", { what = args.what })
        args.what:move(find "ford")
      end,
    },
    Def.Detail { Brief = "the geese", Aliases = { "goose" }, Description = "They are behind the gate, planning." },
    Def.Detail { Brief = "the parapet", Surface = true, Description = "One stone at its foot has come loose." },
    Def.Thing {
      Brief = "a loose stone",
      Description = "It rocks, as if there were something under it.",
      Fixed = true,
      ["lua:react-post:touch"] = peep,
      ["lua:react-pre:take"] = function(self, actor, args)
        if args.what == self then
          peep(self, actor)
          return false
        end
      end,
      Def.Thing {
        Brief = "a red cap",
        Description = "It is a gnome's. The lining has been stuffed with moss, just where the ears would come.",
        Wearable = "head",
        Placement = "under",
      },
    },
  },
}
