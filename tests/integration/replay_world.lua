-- The world for test_replay.py. Its behaviour depends on the clock, random numbers and script failures.
local function make_emote_command(text)
  return function(_, params)
    params.actor:perform("emote " .. text)
  end
end

return {
  Def.Inputs({ "jab", "duck" }),
  Def.Schema({ Name = "arrows", Keys = { j = "jab", k = "duck" } }),
  Def.Room({
    Name = "hall",
    Title = "Hall",
    Start = true,
    Exits = { east = "yard", north = "loft" },
    Def.Thing({ Brief = "a red cap" }),
    Def.Thing({ Brief = "a blue cap" }),
    Def.Being({
      Name = "oracle",
      Brief = "an oracle",
      ["lua:react-post:ask"] = function(self, actor)
        actor:enter_state(self:GetChild("riddle"), "asked")
      end,
      Def.States({
        Name = "riddle",
        States = {
          asked = {
            Prompt = "Well?",
            Lasts = 0.2,
            { Choice = "Yes", To = "asked" },
            { Choice = "No", Leave = true },
          },
        },
      }),
    }),
  }),
  Def.Room({
    Name = "yard",
    Title = "Yard",
    Exits = { west = "hall" },
    Def.States({
      Name = "sparring",
      Start = "ready",
      States = {
        ready = {
          { Input = "jab", To = "busy", Command = make_emote_command("jabs.") },
          { Motion = "duck jab", Command = make_emote_command("hooks.") },
        },
        busy = { Lasts = 0.1 },
      },
    }),
  }),
  Def.Room({ Name = "loft", Title = "Loft", Exits = { south = "hall" } }),
  Def.Verb({
    Name = "roll",
    Effect = function(actor)
      local faces = {}
      for _ = 1, 5 do
        faces["face" .. math.random(6)] = actor
      end
      actor.rolled = faces
      after(math.random() / 4, function()
        for face in pairs(faces) do
          actor:tell(face .. " " .. math.random(100))
        end
      end)
    end,
  }),
  Def.Verb({
    Name = "fail",
    Effect = function(actor)
      actor.failure_score = (actor.failure_score or 0) + math.random(3)
      assert(actor.failure_score % 7 ~= 0, "deliberate failure")
    end,
  }),
  Def.Verb({
    Name = "spin",
    Effect = function(actor)
      local left, right = ("x"):rep(900000), ("x"):rep(899999) .. "x"
      for count = 1, 1e6 do
        actor.spin_result = count % 50 == 0 and math.random(1000) or left < right
        pcall(actor.perform, actor, count % 100 == 0 and "roll" or "")
      end
    end,
  }),
  Def.Verb({
    Name = "allocate",
    Effect = function(actor)
      local strings, prefix = {}, ("x"):rep(50000)
      for count = 1, 1e4 do
        strings[count] = prefix .. count
        actor.allocated_count = #strings
      end
    end,
  }),
}
