-- The commands that define aliases and repeat a line. The engine expands both before it parses a line.
local shortcuts = LoadActor "../lib/shortcuts.lua"

local MAX_NAME_BYTES = 40
local RESERVED_NAMES = { alias = true, unalias = true, again = true, ["!"] = true }

return {
  Unrestricted = true,
  Def.Verb {
    Name = "alias",
    Words = { "alias", "aliases" },
    Personal = true,
    Roles = shortcuts.ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      local name, commands = shortcuts.parse_assignment(args.rest)
      if not name or not commands then
        return
      elseif #name > MAX_NAME_BYTES or RESERVED_NAMES[name:lower()] or name:find "[\128-\255]" then
        return false, "An alias needs another name: one word, of up to 40 plain letters, digits or signs."
      end
      return shortcuts.store_entry(shortcuts.get_entries(actor, "aliases"), name:lower(), commands)
    end,
    ---@type VerbScript
    ToActor = function(actor, args)
      local requested_name, lines = shortcuts.parse_assignment(args.rest), {}
      for name, commands in pairs(shortcuts.get_entries(actor, "aliases")) do
        lines[#lines + 1] = (not requested_name or name == requested_name:lower()) and name .. " = " .. commands or nil
      end
      return #lines > 0 and table.concat(lines, "\n")
        or (requested_name and "You have no such alias." or "You have no aliases.") .. " Type: alias NAME = COMMANDS"
    end,
    Group = "Settings",
    Usage = "alias [NAME [= COMMANDS]]",
    Help = "Make a word stand for commands, with ; between them: alias gg = get $1; give $1 to $2\n"
      .. "$1 to $9 are the words typed after it, and $* is all of them. Without those, they go on the end.",
  },
  Def.Verb {
    Name = "unalias",
    Personal = true,
    Roles = { { Name = "rest", Kind = "text" } },
    ---@type VerbScript
    Effect = function(actor, args)
      local aliases, name = shortcuts.get_entries(actor, "aliases"), args.rest:lower()
      if not aliases[name] then
        return false, 'You have no such alias. "alias" lists them.'
      end
      aliases[name] = nil
    end,
    ToActor = "That alias is gone.",
    Group = "Settings",
    Usage = "unalias NAME",
    Help = "Remove an alias.",
  },
  Def.Verb {
    Name = "again",
    Words = { "again", "!" },
    Personal = true,
    ToActor = "There is nothing to repeat.",
    Group = "Settings",
    Usage = "again",
    Help = "Repeat the last line that you typed.",
  },
}
