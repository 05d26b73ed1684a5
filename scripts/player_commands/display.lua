-- The commands that set how output is formatted for a player.

local TRUE_COLOUR_COUNT = 16777216
local COLOUR_COUNTS = { ["16"] = 16, ["256"] = 256, ["true"] = TRUE_COLOUR_COUNT }

-- Defines a verb that shows or sets the preference `name`.
---@param name string
---@param words string[]
---@param choices string[] The values besides "off" and "auto": "on", "NUMBER", or keys of COLOUR_COUNTS.
---@param help string
---@param range integer[]? The minimum and maximum of NUMBER.
---@return table
local function define_preference_verb(name, words, choices, help, range)
  local usage = ("%s %s|off|auto"):format(name, table.concat(choices, "|"))
  return Def.Verb {
    Name = name,
    Words = words,
    Personal = true,
    Roles = { { Name = "choice", Kind = "text", Optional = true } },
    ---@type VerbScript
    Effect = function(actor, args)
      local choice = args.choice and args.choice:lower()
      local number = math.tointeger(tonumber(choice or "") or 0.5)
      if choice == "auto" then
        actor:preferences()[name] = nil
      elseif choice == "off" or choice == "on" and not range then
        actor:preferences()[name] = choice == "on"
      elseif name == "colour" and COLOUR_COUNTS[choice or ""] then
        actor:preferences()[name] = COLOUR_COUNTS[choice]
      elseif range and number and number >= range[1] and number <= range[2] then
        actor:preferences()[name] = number
      elseif choice then
        return false,
          "Type: " .. usage .. (range and (", with a number from %d to %d."):format(range[1], range[2]) or "")
      end
    end,
    ---@type VerbScript
    ToActor = function(actor)
      local value = actor:preferences()[name]
      return ("Your %s is %s."):format(
        name,
        value == nil and "left to your client"
          or value == true and "on"
          or value == TRUE_COLOUR_COUNT and "true"
          or value
          or "off"
      )
    end,
    Group = "Settings",
    Usage = usage,
    Help = help,
  }
end

return {
  Unrestricted = true,
  define_preference_verb(
    "colour",
    { "colour", "color" },
    { "on", "16", "256", "true" },
    "Turn colour on or off, or say how many colours your client shows."
  ),
  define_preference_verb(
    "screenreader",
    { "screenreader" },
    { "on" },
    "Get prose in place of tables and pictures, with no wrapping."
  ),
  define_preference_verb(
    "width",
    { "width", "wrap" },
    { "NUMBER" },
    "Set the column at which lines are wrapped.",
    { 20, 500 }
  ),
  define_preference_verb(
    "page",
    { "page" },
    { "NUMBER" },
    "Set how many lines of help, mail or history are shown at a time.",
    { 5, 500 }
  ),
  Def.Verb {
    Name = "more",
    Personal = true,
    ToActor = "There is no more.",
    Group = "Settings",
    Usage = "more",
    Help = "Show the next page of a long answer. An empty line does too.",
  },
}
