-- Private messages between players, and the ignore list.
local consent = LoadActor "../lib/consent.lua"
local movement = LoadActor "../lib/movement.lua"
local recipients = LoadActor "../lib/recipients.lua"

-- The limits on the tells that wait for one offline player. A tell over a limit is refused, so none is ever evicted.
-- The login hook must be able to show them all within script.steps.
local MAX_WAITING_COUNT, MAX_WAITING_BYTES = 400, 128 * 1024
local MAX_WAITING_COUNT_PER_SENDER, MAX_WAITING_BYTES_PER_SENDER = 50, 16 * 1024

local RECEIVED_LINE = markup '{magenta}{speaker.name} tells you, "{said}"{/}'

-- Returns whether the waiting tells of `recipient` stay within the limits if `text` from `sender` is added.
---@param recipient Object
---@param sender Object
---@param text string
---@return boolean
local function has_waiting_capacity(recipient, sender, text)
  local total_count, total_bytes, sender_count, sender_bytes = 1, #text, 1, #text
  for _, tell in ipairs(recipient:zone_state().waiting_tells or {}) do
    local length = tell.length
    total_count, total_bytes = total_count + 1, total_bytes + length
    if tell.speaker == sender then
      sender_count, sender_bytes = sender_count + 1, sender_bytes + length
    end
  end
  return total_count <= MAX_WAITING_COUNT
    and total_bytes <= MAX_WAITING_BYTES
    and sender_count <= MAX_WAITING_COUNT_PER_SENDER
    and sender_bytes <= MAX_WAITING_BYTES_PER_SENDER
end

---@param recipient Object
---@param sender Object
---@param text string
local function add_waiting_tell(recipient, sender, text)
  local state = recipient:zone_state()
  if not state.waiting_tells then
    state.waiting_tells = {}
  end
  -- The length is stored so that has_waiting_capacity need not copy each text into Lua.
  state.waiting_tells[#state.waiting_tells + 1] = { speaker = sender, said = text, length = #text }
  recipient.has_waiting_tells = true
end

-- Sends `line` to `player` as text and as GMCP.
---@param player Object
---@param line string Markup.
---@param roles table
local function deliver_line(player, line, roles)
  player:tell(line, roles)
  player:send_gmcp(
    "Comm.Channel.Text",
    { channel = "tell", talker = roles.speaker.name, text = player:render(line, roles) }
  )
end

-- An ignored sender gets the usual confirmation, so that they cannot detect the ignore.
---@param actor Object
---@param recipient Object
---@param text string
---@return false?, string?
local function send_tell(actor, recipient, text)
  if text == "" then
    return false, "Tell " .. recipient.name .. " what?"
  elseif actor:is_muted() then
    return false, recipients.MUTED_MESSAGE
  elseif not recipient.online and not has_waiting_capacity(recipient, actor, text) then
    return false, recipient.name .. ' is offline, and has no room for that tell, so it was not sent. Try "mail".'
  end
  local roles = { speaker = actor, hearer = recipient, said = text }
  deliver_line(actor, markup '{magenta}You tell {hearer.name}, "{said}"{/}', roles)
  if not recipient.online then
    actor:tell(recipient.name .. " is offline, and will read that on returning.")
  end
  if recipients.is_ignoring(recipient, actor) then
    return
  elseif recipient.online then
    deliver_line(recipient, RECEIVED_LINE, roles)
  else
    add_waiting_tell(recipient, actor, text)
  end
  recipient:zone_state().reply_to = actor
end

local LINE_ROLES = { { Name = "line", Kind = "text" } }

return {
  Unrestricted = true,
  Def.Verb {
    Name = "tell",
    Words = { "tell", "msg" },
    Personal = true,
    Roles = LINE_ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      local recipient, text = recipients.parse_recipient(args.line)
      if not recipient then
        return false, text .. ' To speak to someone here, use "say" or "ask".'
      end
      return send_tell(actor, recipient, text:match '^"(.*)"$' or text)
    end,
    Group = "Company",
    Usage = "tell NAME TEXT",
    Help = "Send a private message to a player, anywhere.",
  },
  Def.Verb {
    Name = "reply",
    Words = { "reply", "r" },
    Personal = true,
    Roles = LINE_ROLES,
    ---@type VerbScript
    Effect = function(actor, args)
      local recipient = actor:zone_state().reply_to
      if not recipient then
        return false, "No one has told you anything yet."
      end
      return send_tell(actor, recipient, args.line)
    end,
    Group = "Company",
    Usage = "reply TEXT",
    Help = "Answer the last player who sent you a private message.",
  },
  Def.Verb {
    Name = "ignore",
    Words = { "ignore", "unignore", "block", "unblock" },
    Personal = true,
    Roles = { { Name = "line", Kind = "text", Optional = true } },
    ---@type VerbScript
    Effect = function(actor, args)
      local preferences = actor:preferences()
      if not preferences.ignoring then
        preferences.ignoring = {}
      end
      if args.line then
        local other, error_message = recipients.parse_recipient(args.line)
        if not other or other == actor then
          return false, other and "You can't ignore yourself." or error_message
        end
        preferences.ignoring[other] = args.word:sub(1, 2) ~= "un" or nil
        if preferences.ignoring[other] then
          consent.set_allowed(actor, other, false)
          if other.leader == actor then
            movement.stop_following(other)
          end
        end
      end
      local names = {}
      for other in pairs(preferences.ignoring) do
        names[#names + 1] = other.name
      end
      actor:tell("You are ignoring " .. (#names > 0 and listing(names) or "no one") .. ".")
    end,
    Group = "Company",
    Usage = "ignore [NAME], unignore NAME",
    Help = "Hide a player's speech, gestures, tells, chat and mail, and refuse their follows and offers.",
  },
  Def.Kind {
    Name = "Player",
    ---@type SignalScript
    ["lua:act-post:login%tells"] = function(self)
      -- The flag avoids creating a zone state for every player who logs in.
      local state = self.has_waiting_tells and self:zone_state()
      if not (state and state.waiting_tells) then
        return
      end
      self:tell "\nWhile you were away:"
      for _, tell in ipairs(state.waiting_tells) do
        self:tell(RECEIVED_LINE, { speaker = tell.speaker, said = tell.said })
      end
      state.waiting_tells, self.has_waiting_tells = nil, nil
    end,
  },
}
