-- The signals that the engine raises. They have no words, so players cannot type them.
return {
  Def.Verb {
    Name = "login",
    Words = {},
    Personal = true,
    Phases = { "post" },
    ToOthers = "{actor} {~join} the game.",
    Glance = true,
  },
  Def.Verb {
    Name = "linkdie",
    Words = {},
    Personal = true,
    Phases = { "post" },
    ToOthers = "{actor} {~fade} from the game.",
  },
  Def.Verb { Name = "start", Words = {}, Personal = true, Phases = { "main" } },
  Def.Verb { Name = "stop", Words = {}, Personal = true, Phases = { "main" } },
}
