-- Helpers for the commands that address a player by name, in any room.
local recipients = { MUTED_MESSAGE = "An admin has muted you." }

-- Splits a line such as "Bob hello there" into the player and the remaining text. If no player has the name, returns
-- nil and an error message.
---@param line string
---@return Object? player
---@return string text_or_error
function recipients.parse_recipient(line)
  local name, rest = line:match "^([^%s,:]*)[%s,:]*(.*)$"
  local player = find_player(name)
  return player, player and rest or 'No player has that name. "who" lists those who are online.'
end

-- Returns whether `being` is a player who ignores `other`. Only the functions of a built-in verb may call this.
---@param being Object
---@param other Object
---@return boolean
function recipients.is_ignoring(being, other)
  return being.is_player and (being:preferences().ignoring or {})[other] == true
end

return recipients
