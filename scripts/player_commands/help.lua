-- The commands that list, describe and search the verbs.

local GROUPS = { "Looking", "Moving", "Things", "Company", "Settings" }
local BOLD, RESET_STYLE = markup "{bold}", markup "{/}"

---@return string[]
local function get_social_words()
  local words = {}
  for index, verb in ipairs(verbs { group = "Socials" }) do
    words[index] = verb.words[1]
  end
  table.sort(words)
  return words
end

---@type table<string, fun(): string>
local TOPICS = {
  things = function()
    return [[You can name things in many ways:
  the red cap, my cap, Bob's cap, the cap in the box, it, him, her, them
  second cap, 2.cap, two caps, 5 coins, caps
  all, all caps, all except the key, the cap and the key]]
  end,
  socials = function()
    return 'A social takes a thing, a manner, a target and speech: wave my cap slowly at Bob "Hello!"\n'
      .. table.concat(get_social_words(), ", ")
  end,
  adverbs = function()
    local words = {}
    for adverb in pairs(adverbs()) do
      words[#words + 1] = adverb
    end
    return "Socials and quoted speech can take one of these:\n" .. table.concat(words, ", ")
  end,
  building = function()
    return 'An admin can make you a builder. Builders\' commands start with @, and "@help" lists them.'
  end,
}

---@return string
local function format_summary()
  local words_by_group, groups = {}, { table.unpack(GROUPS) }
  for _, group in ipairs(GROUPS) do
    words_by_group[group] = {}
  end
  for _, verb in ipairs(verbs { except_group = "Socials" }) do
    local group = verb.group or "Also"
    groups[#groups + 1] = not words_by_group[group] and group or nil
    words_by_group[group] = words_by_group[group] or {}
    table.insert(words_by_group[group], verb.words[1])
  end
  local lines = { "Type a direction to move, such as north or n. The commands are:" }
  for _, group in ipairs(groups) do
    table.sort(words_by_group[group])
    lines[#lines + 1] = BOLD .. group .. ": " .. RESET_STYLE .. table.concat(words_by_group[group], ", ")
  end
  lines[#lines + 1] =
    'Type "help" and a command, or any word to search for. See also: things, socials, adverbs, building.'
  return table.concat(lines, "\n")
end

---@param verb VerbSummary
---@return string
local function format_entry(verb)
  local text = BOLD .. (verb.usage or verb.words[1]) .. RESET_STYLE .. (verb.help and "\n" .. verb.help or "")
  return #verb.words > 1 and text .. "\nYou can type: " .. table.concat(verb.words, ", ") or text
end

-- Returns the entry of the verb that has the word `topic`, or else the entries whose text contains `topic` at the start
-- of a word.
---@param topic string
---@return string
local function search_help(topic)
  local exact_match, matches = verbs({ word = topic })[1], {}
  if exact_match then
    return format_entry(exact_match)
  end
  local pattern = "%W" .. (topic:match "^(...-)s?$" or topic):gsub("%p", "%%%0")
  for _, verb in ipairs(verbs { except_group = "Socials" }) do
    local text = (" %s %s %s %s"):format(verb.name, verb.group or "", verb.usage or "", verb.help or "")
    if text:lower():find(pattern) then
      matches[#matches + 1] = BOLD
        .. (verb.usage or verb.words[1])
        .. RESET_STYLE
        .. (verb.help and "\n  " .. verb.help or "")
    end
  end
  return #matches > 0 and table.concat(matches, "\n")
    or 'There is no help on that. "help" by itself lists the commands.'
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "help",
    Words = { "help", "?", "commands", "hint" },
    Personal = true,
    Roles = { { Name = "topic", Kind = "text", Optional = true } },
    ---@type VerbScript
    ToActor = function(_, args)
      local topic = args.topic and args.topic:sub(1, 40):lower()
      if not topic or topic == "me" then
        return format_summary()
      end
      local format_topic = TOPICS[topic] or TOPICS[topic .. "s"] or topic:sub(1, 1) == "@" and TOPICS.building
      return format_topic and format_topic() or search_help(topic)
    end,
    Group = "Settings",
    Usage = "help [COMMAND or WORD]",
    Help = "List the commands, explain one, or search for a word.",
  },
  Def.Verb {
    Name = "socials",
    Personal = true,
    ToActor = TOPICS.socials,
    Group = "Company",
    Usage = "socials",
    Help = "List the gestures that you can make, such as smile, wave and hug.",
  },
}
