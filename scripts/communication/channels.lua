-- Chat channels. A world adds channels by listing their names in world.channels.
local recipients = LoadActor "../lib/recipients.lua"

local BUILTIN_CHANNELS = { "chat", "newbie" }
local MAX_HISTORY_LINE_COUNT, MAX_LINE_BYTES = 50, 1000

---@return string[]
local function get_channel_names()
  local names = { table.unpack(BUILTIN_CHANNELS) }
  for _, name in ipairs(world.channels or {}) do
    names[#names + 1] = name
  end
  return names
end

-- Returns the name of the property that is true on a player who has turned `channel` off.
---@param channel string
---@return string
local function get_opt_out_property(channel)
  return "channel_off_" .. channel
end

-- Returns the ring buffer of the recent lines of `channel`. Its field `count` is the number of lines ever sent.
---@param channel string
---@return table
local function get_history(channel)
  local state, key = world:zone_state(), "channel " .. channel
  if not state[key] then
    state[key] = { count = 0 }
  end
  return state[key]
end

---@param actor Object
---@param channel string
local function show_history(actor, channel)
  local history, lines = get_history(channel), {}
  for number = math.max(history.count - MAX_HISTORY_LINE_COUNT + 1, 1), history.count do
    local entry = history[(number - 1) % MAX_HISTORY_LINE_COUNT + 1]
    if not recipients.is_ignoring(actor, entry.speaker) then
      lines[#lines + 1] = ("[%s] %s: %s"):format(channel, entry.speaker.name, entry.text)
    end
  end
  actor:tell(#lines > 0 and table.concat(lines, "\n") or "Nothing has been said on " .. channel .. " yet.")
end

---@param actor Object
---@param channel string
---@param text string?
---@return false?, string?
local function run_channel_command(actor, channel, text)
  local word = text and text:lower()
  if not text or word == "history" then
    show_history(actor, channel)
  elseif word == "on" or word == "off" then
    actor[get_opt_out_property(channel)] = word == "off" or nil
    actor:tell(("The %s channel is %s."):format(channel, word))
  elseif actor[get_opt_out_property(channel)] then
    return false, ('You have turned %s off. Type "channel %s on" first.'):format(channel, channel)
  elseif actor:is_muted() then
    return false, recipients.MUTED_MESSAGE
  elseif #text > MAX_LINE_BYTES then
    return false, ("A line on a channel can be at most %d bytes long."):format(MAX_LINE_BYTES)
  else
    local history = get_history(channel)
    history[history.count % MAX_HISTORY_LINE_COUNT + 1] = { speaker = actor, text = text }
    history.count = history.count + 1
    local roles = { channel = channel, speaker = actor, said = text }
    world:emit(markup "{cyan}[{channel}]{/} {speaker.name}: {said}", roles, get_opt_out_property(channel))
    local line = { channel = channel, talker = actor.name, text = ("[%s] %s: %s"):format(channel, actor.name, text) }
    world:send_gmcp("Comm.Channel.Text", line, actor, get_opt_out_property(channel))
  end
end

local LINE_ROLES = { { Name = "line", Kind = "text", Optional = true } }

local definitions = {
  Def.Verb {
    Name = "channel",
    Words = { "channel", "channels", "history" },
    Personal = true,
    Roles = LINE_ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      local name, text = (args.line or args.word == "history" and "chat" or ""):match "^(%S*)%s*(.*)$"
      local labels = {}
      for index, channel in ipairs(get_channel_names()) do
        if channel:lower() == name:lower() then
          return run_channel_command(actor, channel, text ~= "" and text or nil)
        end
        labels[index] = channel .. (actor[get_opt_out_property(channel)] and " (off)" or "")
      end
      actor:tell((name ~= "" and "There is no such channel. " or "") .. "The channels are " .. listing(labels) .. ".")
    end,
    Group = "Company",
    Usage = "channel [NAME [TEXT|on|off]]",
    Help = "List the channels, read one's history, speak on it, or turn it on or off.",
  },
}

for _, channel in ipairs(BUILTIN_CHANNELS) do
  definitions[#definitions + 1] = Def.Verb {
    Name = channel,
    Personal = true,
    Roles = LINE_ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      return run_channel_command(actor, channel, args.line)
    end,
    Group = "Company",
    Usage = channel .. " [TEXT|on|off]",
    Help = ("Talk to everyone on the %s channel. With no text, read its history."):format(channel),
  }
end

definitions.Unrestricted = true
return definitions
