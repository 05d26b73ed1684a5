-- Defines a verb for each social in data/socials.lua.
local consent = LoadActor "../lib/consent.lua"
local extensions = LoadActor "../lib/directional_socials.lua"

local TARGET_PREPOSITIONS =
  { "at", "to", "towards", "toward", "for", "over", "about", "near", "on", "around", "behind", "before" }
local USING_ROLE = { Name = "using", Optional = true, Where = "held", Prepositions = { "with", "using" } }
local DIRECTION_ROLE = { Name = "direction", Kind = "direction" }
local SPEECH_ROLE = { Name = "evoke", Quoted = true }

---@param prep string
---@param extra_prepositions string[]?
---@return table
local function make_target_role(prep, extra_prepositions)
  local prepositions = { prep, table.unpack(extra_prepositions or {}) }
  for _, other in ipairs(TARGET_PREPOSITIONS) do
    prepositions[#prepositions + 1] = other ~= prep and other or nil
  end
  return { Name = "iob", Optional = true, Prepositions = prepositions }
end

---@type VerbScript
local function check_tool(actor, args)
  if args.using and args.using.location ~= actor then
    return false, markup "You aren't carrying {using}."
  end
end

-- Treats a direct object that the actor does not hold as the target: "wave Bob" means "wave at Bob".
---@type VerbScript
local function infer_target(actor, args)
  if args.dob and not args.iob and args.dob.location ~= actor then
    args.iob, args.dob = args.dob, nil
  end
end

---@type VerbScript
local function check_display(actor, args)
  if args.dob and args.dob.location ~= actor then
    return false, markup "You aren't carrying {dob}."
  end
  return check_tool(actor, args)
end

---@type VerbScript
local function check_touch(actor, args)
  local target = args.dob
  if target.is_room then
    return false, "Name something that is here."
  elseif target.location and target.location ~= actor and target.location.is_being and not target.is_part then
    return false, markup "You can't get at {dob:owned}."
  elseif args.using and args.using.location ~= actor then
    return check_tool(actor, args)
  elseif
    target.is_being
    and target ~= actor
    and actor.near ~= target
    and target.near ~= actor
    and target.location ~= actor
  then
    return actor:act("approach", { what = target })
  end
end

---@type VerbScript
local function check_intimate(actor, args)
  if not consent.check_or_request(actor, args.dob, args.word or args.verb) then
    return false
  end
  return check_touch(actor, args)
end

-- Requires consent only between two players. A world decides what its own beings may do to players.
---@type VerbScript
local function check_violent(actor, args)
  local needs_consent = actor.is_player and args.dob.is_player and metric("Consent", "ForViolence")
  return (needs_consent and check_intimate or check_touch)(actor, args)
end

-- Returns the verb and roles that "use `thing` [on `target`]" stands for, or nil if no specific verb applies.
---@param thing Object
---@param target Object?
---@return string? verb, table? roles
local function resolve_use_verb(thing, target)
  if target and target.key then
    return target.locked and "unlock" or "lock", { what = target, using = thing }
  elseif target then
    return target.is_being and thing.wieldable and "hit" or nil, { dob = target, using = thing }
  elseif thing.is_exit then
    return thing.closed and "open" or "enter", { what = thing }
  elseif thing.lightable and not thing.lit then
    return "light", { what = thing }
  end
  for _, exit in ipairs(thing.room and thing.room:exits() or {}) do
    if exit.locked and exit.key and not exit.hidden and thing:isa(exit.key) then
      return "unlock", { what = exit, using = thing }
    end
  end
end

---@type VerbScript
local function check_use(actor, args)
  local verb, roles = resolve_use_verb(args.dob, args.iob)
  if verb then
    actor:act(verb, roles)
    return false
  end
  return check_touch(actor, args)
end

local OPTIONAL_DOB_ROLE = { Name = "dob", Optional = true }

-- The grammar of each `form` of social. `default_object` is the message text for a missing direct object.
local FORMS = {
  gesture = { check = check_tool, usage = "%s [%s SOMEONE]" },
  display = {
    dob = { Name = "dob", Optional = true, Where = "held" },
    infer = infer_target,
    check = check_display,
    usage = "%s [THING] [%s SOMEONE]",
  },
  address = { dob = OPTIONAL_DOB_ROLE, check = check_tool, usage = "%s [SOMEONE]", default_object = " everyone" },
  sense = { dob = OPTIONAL_DOB_ROLE, check = check_tool, usage = "%s [THING]", default_object = " the air" },
  touch = { dob = "dob", check = check_touch, usage = "%s THING [with THING]" },
  use = {
    dob = "dob",
    check = check_use,
    usage = "%s THING [%s THING]",
    help_suffix = " It also turns a key, lights a light, swings a weapon or takes a way out.",
  },
  violent = {
    dob = "dob",
    check = check_violent,
    usage = "%s THING [with THING]",
    help_suffix = " Another player may have to allow it.",
  },
  intimate = {
    dob = "dob",
    check = check_intimate,
    usage = "%s SOMEONE",
    help_suffix = " Another player must allow it.",
  },
}

-- Synonyms that are not shown in messages. A social that has one always shows its first word: "hello" shows "greets".
local UNCONJUGATED_WORDS = { hello = true, hi = true, kill = true, fight = true, ["break"] = true, smash = true }

---@param group table
---@param words string[]
---@param phrase string? Markup that replaces the conjugated verb in the message.
---@return table
local function define_social(group, words, phrase)
  local form, prep = FORMS[group.form], group.prep or "at"
  local roles, tags = { form.dob }, { "social" }
  local extension = extensions[words[1]] or {}
  local target = make_target_role(prep, extension.prepositions)
  for _, role in ipairs {
    target,
    prep ~= "with" and USING_ROLE,
    "adverb",
    SPEECH_ROLE,
    extension.effect and DIRECTION_ROLE,
  } do
    roles[#roles + 1] = role or nil
  end
  for _, tag in ipairs(group.tags) do
    tags[#tags + 1] = tag ~= words[1] and tag or nil
  end
  for _, word in ipairs(words) do
    phrase = phrase or UNCONJUGATED_WORDS[word] and "{~" .. words[1] .. "}" or nil
  end
  if form.dob and phrase and phrase:match " %a+$" then
    roles[1] = { Name = "dob", Prepositions = { "on", "at", "against" } }
  end
  return Def.Verb {
    Name = words[1],
    Words = words,
    Roles = roles,
    Tags = tags,
    Distant = form.dob ~= "dob",
    Infer = extension.infer or form.infer,
    Check = form.check,
    Effect = extension.effect,
    Message = "{actor} "
      .. (phrase or "{~verb}")
      .. (form.dob and "{if dob} {dob:owned}{else}" .. (form.default_object or "") .. "{end}" or "")
      .. (extension.effect and "{if direction} {direction}{end}" or "")
      .. ("{if adverb} {adverb}{end}{if iob} {maybe}{prep}{else}%s{end} {iob:owned}{end}"):format(prep)
      .. (prep ~= "with" and "{if using} with {using:owned}{end}" or "")
      .. '{if evoke}, "{evoke}"{else}.{end}',
    Group = "Socials",
    Usage = form.usage:format(words[1], prep) .. (extension.effect and " [DIRECTION]" or "") .. ' [ADVERB] ["SPEECH"]',
    Help = (extension.help and extension.help .. " " or "")
      .. 'A social: see "help socials".'
      .. (form.help_suffix or ""),
  }
end

local definitions = {}
for _, group in ipairs(LoadActor "../data/socials.lua") do
  for entry in (group.words or ""):gmatch "%S+" do
    local words = {}
    for word in entry:gmatch "[^/]+" do
      words[#words + 1] = word
    end
    definitions[#definitions + 1] = define_social(group, words)
  end
  for word, phrase in pairs(group.phrases or {}) do
    definitions[#definitions + 1] = define_social(group, { word }, phrase)
  end
end
definitions.Unrestricted = true
return definitions
