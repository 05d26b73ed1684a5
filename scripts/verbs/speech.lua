-- The verbs for speech and emotes.
local LISTENER_ROLE = { Name = "iob", Optional = true, Being = true, Prepositions = { "to", "at" } }
local ADVERB_AND_LISTENER = "{if adverb} {adverb}{end}{if iob} to {iob}{end}"

local adverb_list = {}
for adverb in LoadActor("../data/adverbs.lua"):gmatch "%a+" do
  adverb_list[#adverb_list + 1] = adverb
end

return {
  Unrestricted = true,
  Def.Verb {
    Name = "say",
    Distant = true,
    Words = { "say", "'", '"' },
    Roles = { "evoke", LISTENER_ROLE, "adverb" },
    Adverbs = adverb_list,
    Message = "{actor} {~say}" .. ADVERB_AND_LISTENER .. ', "{evoke}"',
    Group = "Company",
    Usage = "say [to SOMEONE] TEXT",
    Help = 'Speak to everyone in the room. With quotes, you can add a manner: say softly to Bob "Hello."',
  },
  Def.Verb {
    Name = "ask",
    Distant = true,
    Words = { "ask", "talk", "speak" },
    Roles = {
      { Name = "iob", Has = "max_health", Prepositions = { "to", "with" } },
      { Name = "evoke", Optional = true },
    },
    Tags = { "say" },
    ---@type VerbScript
    Infer = function(_, args)
      args.evoke = args.evoke or "Hello."
    end,
    ---@type VerbScript
    Message = function(_, args)
      local first_word = args.evoke:match("^(%a+) ")
      local is_topic = first_word == "about" or first_word == "for"
      return is_topic and markup "{actor} {~ask} {iob} {evoke}." or markup '{actor} {~say} to {iob}, "{evoke}"'
    end,
    Group = "Company",
    Usage = "ask SOMEONE about TOPIC",
    Help = "Put a question to someone. It counts as saying it to them.",
  },
  Def.Verb {
    Name = "whisper",
    Secret = true,
    Roles = { { Name = "iob", Being = true, Prepositions = { "to" } }, "evoke", "adverb" },
    Message = "{actor} {~whisper}{if evoke}" .. ADVERB_AND_LISTENER .. ', "{evoke}"{else} something to {iob}.{end}',
    Group = "Company",
    Usage = "whisper to SOMEONE TEXT",
    Help = "Say something that only one other in the room can hear.",
  },
  Def.Verb {
    Name = "shout",
    Distant = true,
    Words = { "shout", "yell", "holler" },
    Roles = { "evoke", LISTENER_ROLE, "adverb" },
    Carries = 20,
    Message = "{actor} {~verb}" .. ADVERB_AND_LISTENER .. ', "{evoke}"',
    Beyond = '{actor:a} {actor~verb}{if from} from {from:side}{end}, "{evoke}"',
    Group = "Company",
    Usage = "shout TEXT",
    Help = "Be heard in the nearest twenty rooms, unless a closed door is in the way.",
  },
  Def.Verb {
    Name = "emote",
    Distant = true,
    Words = { "emote", "pose", "me", ":" },
    Roles = { "evoke", { Name = "iob", Optional = true, Being = true, Prepositions = { "to" } } },
    ---@type VerbScript
    Message = function(actor, args)
      -- The actor sees their own name in place of "you", because the typed text is in the third person.
      local name = world:render(markup "{actor}", { actor = actor })
      return (args.iob and markup "(To {iob}) " or "")
        .. name
        .. (args.evoke:sub(1, 1) == "'" and "" or " ")
        .. args.evoke
    end,
    Group = "Company",
    Usage = "emote TEXT",
    Help = 'Show the room what you are doing: "emote waves." gives your name and "waves."',
  },
  Def.Verb {
    Name = "think",
    Personal = true,
    Roles = { { Name = "thought", Kind = "text" } },
    ToActor = "You think: {thought}",
    Group = "Company",
    Usage = "think TEXT",
    Help = "Say something to yourself alone.",
  },
}
