-- Stored mail between players.
local recipients = LoadActor "../lib/recipients.lua"

local MAX_LETTER_COUNT = 100
local MAX_LETTER_COUNT_PER_SENDER = 20 -- Prevents one sender from filling a mailbox.
local MAX_LETTER_BYTES = 4000
local PREVIEW_CHARACTER_COUNT = 40

---@param player Object
---@return table[]
local function get_mailbox(player)
  local state = player:zone_state()
  if not state.mail then
    state.mail = {}
  end
  return state.mail
end

---@param sent_at_seconds number
---@return string
local function format_age(sent_at_seconds)
  local minutes = math.floor((now() - sent_at_seconds) / 60)
  local count, unit = minutes, "minute"
  if minutes >= 24 * 60 then
    count, unit = math.floor(minutes / (24 * 60)), "day"
  elseif minutes >= 60 then
    count, unit = math.floor(minutes / 60), "hour"
  end
  return count == 0 and "just now" or ("%d %s ago"):format(count, count == 1 and unit or plural(unit))
end

---@param actor Object
local function list_letters(actor)
  local lines = {}
  for number, letter in ipairs(get_mailbox(actor)) do
    local preview_end_offset = utf8.offset(letter.text, PREVIEW_CHARACTER_COUNT + 1)
    local preview = preview_end_offset
        and preview_end_offset <= #letter.text
        and letter.text:sub(1, preview_end_offset - 1) .. "..."
      or letter.text
    lines[number] = ("%2d. %s%s, %s: %s"):format(
      number,
      letter.read and "" or "(new) ",
      letter.from.name,
      format_age(letter.sent),
      preview
    )
  end
  actor:tell(#lines > 0 and table.concat(lines, "\n") or "You have no mail. To send some: mail NAME TEXT")
end

---@param actor Object
---@param line string
---@return false?, string?
local function send_letter(actor, line)
  if actor:is_muted() then
    return false, recipients.MUTED_MESSAGE
  end
  local recipient, text = recipients.parse_recipient(line)
  if not recipient then
    return false, text
  elseif text == "" then
    return false, ('Put the letter after the name: "mail %s Meet me at noon."'):format(recipient.name)
  elseif #text > MAX_LETTER_BYTES then
    return false, ("A letter can be at most %d bytes long."):format(MAX_LETTER_BYTES)
  end
  local letters, sender_letter_count = get_mailbox(recipient), 0
  for _, letter in ipairs(letters) do
    sender_letter_count = sender_letter_count + (letter.from == actor and 1 or 0)
  end
  if #letters >= MAX_LETTER_COUNT or sender_letter_count >= MAX_LETTER_COUNT_PER_SENDER then
    return false, recipient.name .. " has no room for more mail from you until some is deleted."
  end
  actor:tell("Your letter to " .. recipient.name .. " is sent.")
  if not recipients.is_ignoring(recipient, actor) then
    letters[#letters + 1] = { from = actor, text = text, sent = now() }
    recipient.has_had_mail = true
    if recipient.online then
      recipient:tell(('You have mail from %s. Type "mail %d" to read it.'):format(actor.name, #letters))
    end
  end
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "mail",
    Personal = true,
    Roles = { { Name = "line", Kind = "text", Optional = true } },
    ---@type VerbScript
    Effect = function(actor, args)
      if not args.line then
        return list_letters(actor)
      end
      local action, digits = args.line:lower():match "^(%a*)%s*(%d+)$"
      if action ~= "" and action ~= "read" and action ~= "delete" or find_player(args.line) then
        return send_letter(actor, args.line)
      end
      local letters, number = get_mailbox(actor), tonumber(digits)
      local letter = letters[number]
      if not letter then
        return false, 'You have no letter with that number. "mail" lists them.'
      elseif action == "delete" then
        table.remove(letters, number)
        actor:tell("That letter is deleted.")
      else
        letter.read = true
        actor:tell(("From %s, %s:\n%s"):format(letter.from.name, format_age(letter.sent), letter.text))
      end
    end,
    Group = "Company",
    Usage = "mail [NAME TEXT | NUMBER | delete NUMBER]",
    Help = "List your letters, send one, read one or delete one. Mail waits for players who are offline.",
  },
  Def.Kind {
    Name = "Player",
    ---@type SignalScript
    ["lua:act-post:login%mail"] = function(self)
      if not self.has_had_mail then
        return
      end
      local unread_count = 0
      for _, letter in ipairs(get_mailbox(self)) do
        unread_count = unread_count + (letter.read and 0 or 1)
      end
      if unread_count > 0 then
        self:tell(
          ('You have %d unread %s. Type "mail".'):format(unread_count, unread_count == 1 and "letter" or "letters")
        )
      end
    end,
  },
}
