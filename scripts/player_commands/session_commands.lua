-- The commands that concern the player's session and character settings.

local MAX_LISTED_PLAYER_COUNT = 500

---@return string
local function format_online_players()
  local online, names = players(), {}
  for index = 1, math.min(#online, MAX_LISTED_PLAYER_COUNT) do
    names[index] = online[index].name
  end
  table.sort(names)
  names[#names + 1] = #online > MAX_LISTED_PLAYER_COUNT and #online - MAX_LISTED_PLAYER_COUNT .. " more" or nil
  return ("%d %s online: %s."):format(#online, #online == 1 and "player" or "players", listing(names))
end

local PRONOUNS = { he = true, she = true, they = true, it = true }

return {
  Unrestricted = true,
  Def.Verb {
    Name = "who",
    Personal = true,
    ToActor = format_online_players,
    Group = "Company",
    Usage = "who",
    Help = "List the players who are online.",
  },
  Def.Verb {
    Name = "pronouns",
    Personal = true,
    Roles = { { Name = "choice", Kind = "text", Optional = true } },
    ---@type VerbScript
    Effect = function(actor, args)
      local choice = args.choice and args.choice:lower():match "%a+"
      if args.choice and not PRONOUNS[choice or ""] then
        return false, "You can choose he, she, they or it."
      end
      actor.pronouns = choice or actor.pronouns
    end,
    ---@type VerbScript
    ToActor = function(actor)
      return "Others read: " .. world:render(markup "{actor:they} {~take} {actor:their} time.", { actor = actor })
    end,
    Group = "Settings",
    Usage = "pronouns he|she|they|it",
    Help = "Choose how others read of you.",
  },
  Def.Verb {
    Name = "describe",
    Personal = true,
    Roles = { { Name = "description", Kind = "text" } },
    ---@type VerbScript
    Effect = function(actor, args)
      if actor:is_muted() then
        return false, "You can't change that while you are muted."
      end
      local text = args.description .. " "
      text = text:match "^[Mm]e as (.*)" or text:match "^[Mm]e (.*)" or text
      if text == "" then
        return false, "Type: describe me as TEXT"
      end
      actor.description = text:sub(1, -2)
    end,
    ToActor = "Those who look at you will read: {actor.description}",
    Group = "Settings",
    Usage = "describe me as TEXT",
    Help = "Say what others see when they look at you.",
  },
  Def.Verb {
    Name = "quit",
    Words = { "quit", "logout" },
    Personal = true,
    Phases = { "post" },
    ---@type VerbScript
    Effect = function(actor)
      actor:disconnect()
    end,
    ToActor = "Goodbye. Everything is saved.",
    ToOthers = "{actor} {~leave} the game.",
    Group = "Settings",
    Usage = "quit",
    Help = "Leave the game. You will come back to where you were, with all that you carry.",
  },
  Def.Verb {
    Name = "password",
    Personal = true,
    Roles = { { Name = "ignored", Kind = "text", Optional = true } },
    ToActor = "To change your password, type just @password. It then asks, and hides what you type.",
    Group = "Settings",
    Usage = "password",
    Help = "To change your password, type @password.",
  },
  Def.Verb {
    Name = "save",
    Personal = true,
    ToActor = "Everything is saved as it happens.",
    Group = "Settings",
    Usage = "save",
    Help = "There is no need: everything is saved as it happens.",
  },
}
