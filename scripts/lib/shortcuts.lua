-- Storage shared by aliases and key bindings. The engine reads the entries from the player's `controls` table.
local shortcuts = { ROLES = { { Name = "rest", Kind = "text", Optional = true } } }

local MAX_ENTRY_COUNT, MAX_COMMANDS_BYTES = 200, 1000

-- Returns the table `name` ("aliases" or "bindings") in the controls of `actor`, and creates it if it is missing.
---@param actor Object
---@param name string
---@return table<string, string>
function shortcuts.get_entries(actor, name)
  local controls = actor:controls()
  if not controls[name] then
    controls[name] = {}
  end
  return controls[name]
end

-- Splits "NAME = COMMANDS" into its two parts. The equals sign is optional, and a missing part is nil.
---@param text string?
---@return string?, string?
function shortcuts.parse_assignment(text)
  local name, rest = (text or ""):match "^(.[^%s=]*)%s*=?%s*(.*)$"
  return name, rest ~= "" and rest or nil
end

-- Sets entries[name] to `commands`. If a limit would be exceeded, returns false and a message.
---@param entries table<string, string>
---@param name string
---@param commands string
---@return false?, string?
function shortcuts.store_entry(entries, name, commands)
  local other_count = 0
  for other_name in pairs(entries) do
    other_count = other_count + (other_name ~= name and 1 or 0)
  end
  if other_count >= MAX_ENTRY_COUNT then
    return false, ("You can keep %d of those. Remove one first."):format(MAX_ENTRY_COUNT)
  elseif #commands > MAX_COMMANDS_BYTES then
    return false, ("That is over %d characters long."):format(MAX_COMMANDS_BYTES)
  end
  entries[name] = commands
end

return shortcuts
