-- The verbs that describe the room, an object, the exits and the actor's inventory.

-- Client mappers parse room descriptions: the title must be alone on the first line, and the exits in this format.
local EXITS = "\nExits: {maybe}{in:exits}{else}none{end}."
local ROOM = markup([[{bold}{in.title}{/}{maybe}
{in.description}{end}{maybe}
You see {in:things}.{end}{maybe}
{in:poses}{end}{maybe}
{in:players} {~be} here.{end}]] .. EXITS)
local BOLD = markup "{bold}"
local DARK_ROOM_AFTER_TITLE = markup("{/}\nIt is too dark to see anything." .. EXITS)

local POSITION = "{if in.size}{maybe} {what:they} {what~be} {what:place}.{end}{end}"
local DESCRIPTION = "{maybe}{what.description}{else}You see nothing special about {what}.{end}" .. POSITION
local SURFACE_CONTENTS = "{maybe}\nOn {what:them} you see {what:on}.{end}"
local THING = markup(
  DESCRIPTION .. "{if what.lightable} {what:they} {~be} {if what.lit}lit{else}not lit{end}.{end}" .. SURFACE_CONTENTS
)
local CLOSED =
  markup("{maybe}{what.description} {what:they}{else}{what}{end} {what~be} closed." .. POSITION .. SURFACE_CONTENTS)
local OPEN =
  markup("{maybe}{what.description} {what:they}{else}{what}{end} {what~be} open." .. POSITION .. SURFACE_CONTENTS)
local CONTENTS = "{maybe}In {what} you see {what:contents}.{else}{what} {~be} empty.{end}"
local CONTAINER = markup("{maybe}{what.description}\n{end}" .. CONTENTS .. POSITION .. SURFACE_CONTENTS)
local EXIT = markup "{maybe}{what.description}{else}That way lies {what.to.title}.{end}"
local EQUIPMENT = [[{maybe}
{what:they} {~be} wearing {what:worn}.{end}{maybe}
{what:they} {~be} wielding {what:wielded}.{end}{maybe}
{what:they} {~be} carrying {what:contents}.{end}]]
local BEING = markup(DESCRIPTION .. EQUIPMENT)
local SELF = markup(
  '{maybe}{what.description}{else}You look much as usual. "describe me as" changes that.{end}' .. POSITION .. EQUIPMENT
)

local PLACEMENT_MESSAGES = {
  under = markup "{maybe}Under {what} you see {what:under}.{else}There is nothing under {what}.{end}",
  behind = markup "{maybe}Behind {what} you see {what:behind}.{else}There is nothing behind {what}.{end}",
  on = markup "{maybe}On {what} you see {what:on}.{else}There is nothing on {what}.{end}",
}

-- Returns the markup that describes args.what, or the room if args.what is nil.
---@type VerbScript
local function select_description(actor, args)
  local what = args.what
  if not what or what.is_room then
    local room = args["in"]
    if room and room.dark and actor:is_dark() then
      return BOLD .. metric("Light", "DarkTitle") .. DARK_ROOM_AFTER_TITLE
    end
    return ROOM
  elseif what.is_being then
    return what == actor and SELF or BEING
  elseif PLACEMENT_MESSAGES[args.prep or ""] then
    return PLACEMENT_MESSAGES[args.prep]
  elseif what.closed then
    return CLOSED
  elseif what.container then
    return CONTAINER
  elseif what.closed == false then
    return OPEN
  end
  return what.is_exit and EXIT or THING
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "look",
    Distant = true,
    Words = { "look", "l" },
    Roles = {
      {
        Name = "what",
        Optional = true,
        Prepositions = { "at", "in", "inside", "into", "on", "under", "behind", "through" },
      },
    },
    Tags = { "sense/sight" },
    ToActor = select_description,
    Group = "Looking",
    Usage = "look [at|in|on|under|behind THING]",
    Help = "Look around you, or at something.",
  },
  Def.Verb {
    Name = "examine",
    Distant = true,
    Words = { "examine", "x", "inspect", "study", "read", "search" },
    Roles = { "what" },
    -- The tag `look` makes a script that computes a description for `look` apply to `examine` too.
    Tags = { "look", "sense/sight" },
    ToActor = select_description,
    ToOthers = "{actor} {~verb} {what:owned}.",
    Group = "Looking",
    Usage = "examine THING",
    Help = "Look closely at something, or read it. Others see you do it.",
  },
  Def.Verb {
    Name = "exits",
    Words = { "exits", "exit" },
    ToActor = EXITS:sub(2),
    Group = "Looking",
    Usage = "exits",
    Help = "List the ways out.",
  },
  Def.Verb {
    Name = "inventory",
    Words = { "inventory", "inv", "i" },
    ToActor = "{maybe}You are wearing {actor:worn}.\n{end}{maybe}You are wielding {actor:wielded}.\n{end}"
      .. "You are carrying {maybe}{actor:contents}{else}nothing{end}.",
    Group = "Looking",
    Usage = "inventory",
    Help = "List what you are carrying.",
  },
}
