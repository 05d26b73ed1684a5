-- The commands that bind keys and switch key mode.
local shortcuts = LoadActor "../lib/shortcuts.lua"

local RESERVED_KEYS = { enter = true, kpenter = true, escape = true, ["?"] = true }
local DEFAULT_SCHEMAS = "arrows numpad"

-- Returns the key that `text` names, or nil. A single character is case-sensitive; a longer name is not.
---@param actor Object
---@param text string?
---@return string?
local function parse_key_name(actor, text)
  local key = text and (actor:key_meaning(text) and text or text:lower())
  return key and actor:key_meaning(key) and key or nil
end

local INVALID_KEY_MESSAGE = "A key is one character, or a name such as up, space, tab, f1, kp8, pad_a or lstick_left."

---@param actor Object
---@param ... string Schemas to list after those that `actor` has selected.
---@return string
local function format_schemas(actor, ...)
  local names = {}
  for name in table.concat({ actor:controls().schemas or DEFAULT_SCHEMAS, ... }, " "):gmatch "%S+" do
    names[#names + 1] = name
  end
  return listing(names)
end

---@param actor Object
---@return string
local function format_bindings(actor)
  local seen, keys_by_binding = {}, {}
  local function add_keys(keys)
    for key in pairs(keys) do
      local binding = not seen[key] and actor:key_meaning(key) or ""
      seen[key] = true
      if binding ~= "" then
        keys_by_binding[binding] = (keys_by_binding[binding] and keys_by_binding[binding] .. " " or "") .. key
      end
    end
  end
  add_keys(shortcuts.get_entries(actor, "bindings"))
  for _, keys in pairs(schemas()) do
    add_keys(keys)
  end
  local lines = { ("Your keys, from %s:"):format(format_schemas(actor, "gamepad")) }
  local line_format = actor:client().screen_reader and "For %s, press any of: %s" or "  %-16s %s"
  for binding, keys in pairs(keys_by_binding) do
    lines[#lines + 1] = line_format:format(binding, keys)
  end
  return table.concat(lines, "\n")
end

---@type VerbScript
local function set_key_mode(actor, args)
  local choice, controls = (args.rest or "on"):lower(), actor:controls()
  local selected_schemas, seen = {}, {}
  for name in ((choice == "on" or choice == "off") and "" or choice):gmatch "[^%s,]+" do
    if not schemas()[name] then
      local names = {}
      for schema_name in pairs(schemas()) do
        names[#names + 1] = schema_name
      end
      return false, ('Type "keys", "keys off", or "keys" and any of %s.'):format(listing(names))
    end
    selected_schemas[#selected_schemas + 1] = not seen[name] and name or nil
    seen[name] = true
  end
  controls.schemas = #selected_schemas > 0 and table.concat(selected_schemas, " ") or controls.schemas
  controls.key_mode = choice ~= "off" or nil
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "bind",
    Personal = true,
    Roles = shortcuts.ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      local text, commands = shortcuts.parse_assignment(args.rest)
      local key = parse_key_name(actor, text)
      if text and not key then
        return false, INVALID_KEY_MESSAGE
      elseif key and RESERVED_KEYS[key] then
        return false, "Enter, Escape and ? keep their meanings, so that there is always a way out of key mode."
      elseif key and commands then
        return shortcuts.store_entry(shortcuts.get_entries(actor, "bindings"), key, commands)
      end
    end,
    ---@type VerbScript
    ToActor = function(actor, args)
      local key = parse_key_name(actor, (shortcuts.parse_assignment(args.rest)))
      local binding = key and actor:key_meaning(key)
      return not key and format_bindings(actor)
        or binding == "" and ("Nothing is bound to %s."):format(key)
        or ("%s = %s"):format(key, binding)
    end,
    Group = "Settings",
    Usage = "bind [KEY [= INPUT or COMMANDS]]",
    Help = 'List your keys, or bind one: bind g = get all. "keys" turns on key mode; a gamepad works without it.',
  },
  Def.Verb {
    Name = "unbind",
    Personal = true,
    Roles = { { Name = "rest", Kind = "text" } },
    ---@type VerbScript
    Effect = function(actor, args)
      local key, bindings = parse_key_name(actor, args.rest), shortcuts.get_entries(actor, "bindings")
      if args.rest:lower() == "all" then
        actor:controls().bindings = nil
      elseif not key then
        return false, INVALID_KEY_MESSAGE
      elseif bindings[key] then
        bindings[key] = nil
      elseif actor:key_meaning(key) == "" then
        return false, ("Nothing is bound to %s."):format(key)
      else
        return shortcuts.store_entry(bindings, key, "")
      end
    end,
    ---@type VerbScript
    ToActor = function(actor, args)
      local key = parse_key_name(actor, args.rest)
      local binding = key and actor:key_meaning(key)
      return not key and "Your keys are as their schemas have them."
        or ("%s now does %s."):format(key, binding == "" and "nothing" or "what its schema says: " .. binding)
    end,
    Group = "Settings",
    Usage = "unbind KEY|all",
    Help = "Remove your own binding of a key, or if you have none, turn the key off.",
  },
  Def.Verb {
    Name = "keys",
    Personal = true,
    Roles = shortcuts.ROLES,
    Effect = set_key_mode,
    ---@type VerbScript
    ToActor = function(actor)
      return actor:controls().key_mode
          and ("Key mode is on, with %s. ? lists the keys, Enter lets you type a line, and Escape ends it."):format(
            format_schemas(actor)
          )
        or "Key mode is off."
    end,
    Group = "Settings",
    Usage = "keys [off | SCHEMA...]",
    Help = "Play with single keys. Use any of arrows, numpad, wasd and vi together: keys wasd arrows",
  },
}
