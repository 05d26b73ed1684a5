return Def.States {
  Name = "talk",
  States = {
    greeting = {
      Prompt = "{self} does not look up from his float. \"If it's about the bell, it wasn't us.\"",
      { Choice = "Who was it, then?", To = "confession" },
      {
        Choice = "How do I work the clock's levers?",
        To = "secret",
        Guard = function(_, params)
          return params.actor:zone_state().muffled
        end,
      },
      { Choice = "Caught anything?", To = "fishing" },
    },
    confession = {
      Prompt = '"It was us. Have you seen the size of our ears? The rat has the pin, and welcome."',
      { Choice = "What would make it bearable?", To = "terms" },
      { Choice = "I shall tell the sexton.", To = "defiance" },
    },
    terms = { Prompt = '"Wool," he says at last. "Give me wool for our ears. Try the pasture, past the orchard."' },
    defiance = { Prompt = '"Do. Speak up, though. She has had forty years of it too."' },
    secret = { Prompt = '"As the day goes, but start at bedtime. Moon, then star, then sun."' },
    fishing = { Prompt = '"Not yet." It is a birdbath.' },
  },
}
