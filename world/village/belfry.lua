-- Each player mends the bell for themselves, so that one who finishes spoils nothing for the next.

---@param name string
---@return table
local function gnome(name)
  return Def.Being {
    Name = name,
    Brief = "a gnome",
    Description = "He is watching your hands, and has his own ready, next to his ears.",
    ["lua:react-post:say"] = function(self, actor)
      self:say("We only work here. Grandfather does the talking, down in the garden.", actor)
    end,
    -- The first to answer speaks for all three, because returning false ends the chain.
    ["lua:witness:ring"] = function(_, actor)
      return actor:zone_state().muffled == true,
        'Three gnomes fling themselves on the clapper. "Not until you have settled with Grandfather, in the garden!"'
    end,
    ["lua:witness-post:ring"] = function(self)
      self:perform "wince happily"
      return false
    end,
  }
end

---@type SignalScript
local function fit_instead(_, actor, args)
  actor:act("fit", { what = args.what or args.dob })
  return false
end

local bell = Def.Thing {
  Name = "bell",
  Brief = "the great bell",
  Aliases = { "old", "patience", "clapper", "wheel" },
  Description = "She is two tons of green bronze, and hums a little when you breathe. Round her lip run the words I "
    .. "WAIT, THEN I TELL EVERYONE.",
  Fixed = true,
  ["lua:show:look"] = function(_, actor, args)
    local done = actor:zone_state()
    return args.viewer ~= actor and args.text
      or args.text
        .. (done.pin and " Her clapper swings free" or " Her clapper has no pin")
        .. (done.rope and ", and there is a new rope on her wheel." or ", and her wheel has no rope.")
  end,
  ["lua:react-pre:place-where"] = fit_instead,
  ["lua:react-pre:tie-iob"] = fit_instead,
  ["lua:react-pre:pull"] = function(self, actor)
    actor:act("ring", { dob = self })
    return false
  end,
  ["lua:react:ring"] = function(_, actor)
    local done = actor:zone_state()
    if not done.pin then
      return false, "Her clapper has no pin, and only lolls."
    end
    return done.rope == true, "She weighs two tons. You will need a rope."
  end,
  ["lua:react-post:ring"] = function(self, actor)
    actor:zone_state().rung = true
    actor:tell "She leans, and leans, and hangs a moment with her mouth to the sky. Then you hear it with your teeth."
    if now() >= (self.quiet_until or 0) then
      self.quiet_until = now() + 60
      self.zone:emit(
        markup "{yellow}Old Patience speaks, and all over Nether Tolling people put down what they hold.{/}"
      )
    end
  end,
  Def.Verb {
    Name = "fit",
    Words = { "fit", "attach", "hang" },
    Roles = { { Name = "what", Where = "held" }, { Name = "to", Optional = true, Prepositions = { "to", "in" } } },
    Check = function(actor, args)
      if args.what.name ~= "pin" and args.what.name ~= "rope" then
        return false, "The bell has no use for that. She wants her pin, and a rope."
      end
      return actor:has(args.what) ~= nil, markup "You aren't carrying {what}."
    end,
    Effect = function(actor, args)
      actor:zone_state()[args.what.name] = true
      args.what:destroy()
    end,
    Message = "{actor} {~fit} {what} to the great bell.",
    Usage = "fit THING",
    Help = "Give the bell one of her missing parts.",
  },
}

return {
  Def.Room {
    Name = "belfry",
    Title = "The Belfry",
    Description = "Wind comes through the louvres on all four sides, and goes round Old Patience with its hat off. "
      .. "She hangs in her oak frame and fills the room, as a thought fills a head. A hatch opens on the roof, and "
      .. "the sextons have rigged a canvas chute for going down.",
    LoadActor("lib/tip.lua", '"look at bell". You can "fit" what she lacks, and then "ring bell".'),
    Def.Exit { Direction = "up", To = "roof", Aliases = { "hatch" } },
    Def.Exit {
      Direction = "down",
      To = "ringing_room",
      Aliases = { "chute" },
      Description = "It goes all the way to the ringing room, and is said to be quite safe.",
      ["lua:react-pre:slide"] = function(self, actor)
        actor:act("enter", { what = self })
        return false
      end,
    },
    Def.Corner { Name = "top", Next = "bottom", Time = "8s", Wait = "20s" },
    Def.Detail { Brief = "the louvres", Description = "They keep the rain out, and let the hours through." },
    Def.Detail { Brief = "the oak frame", Description = "There are three very small hammocks slung under it." },
    bell,
    gnome "gnome_1",
    gnome "gnome_2",
    gnome "gnome_3",
  },
  Def.Room {
    Name = "roof",
    Title = "On the Leads",
    Outdoors = true,
    Description = "{if world.calendar.night}The stars come right down to the parapet. Below, you can cover every "
      .. "light in the village with one hand.{else}There is the mill, the green, the lane that you came by, all small "
      .. "enough to put back in the box.{end} Beyond the last hedge, the country has not been written yet. The "
      .. "weathercock is pointing at it.",
    Exits = { down = "belfry" },
    Def.Detail {
      Brief = "the weathercock",
      Description = 'Scratched on its tail are the words: ALL THIS WAS TYPED BY SOMEBODY. "help building".',
    },
    Def.Detail { Brief = "the parapet", Aliases = { "leads" }, Description = "Many plumbers have signed it." },
  },
}
