-- The world that freeze.py plays in. Each database keeps its own copy, so this may change with the engine.
return {
  Def.Room {
    Name = "hall",
    Title = "The Hall",
    Start = true,
    Exits = { up = "loft" },
    Def.Door { Name = "gate", Brief = "a gate", Direction = "north", To = "yard" },
    Def.Thing {
      Name = "lever",
      Brief = "a lever",
      Fixed = true,
      Wires = { { Output = "pull", Target = "pulls", Input = "add", Times = 2 } },
    },
    Def.Counter { Name = "pulls" },
    Def.Counter { Name = "echoes" },
    Def.Thing { Name = "box", Brief = "a box", Container = true, Def.Thing { Brief = "a coin", Quantity = 10 } },
    Def.Thing {
      Name = "cake",
      Brief = "a cake",
      ["lua:react-post:poke"] = function(self, actor)
        local crumbs = { count = 0 }
        for round = 1, 3 do
          wait(round == 1 and "1h" or 0)
          crumbs.count = crumbs.count + round
        end
        self.crumbs = crumbs.count
        actor:tell(("The cake crumbles into %d pieces."):format(crumbs.count))
      end,
    },
    Def.Thing {
      Name = "kettle",
      Brief = "a kettle",
      Props = { heat = 20 },
      ["lua:react-post:touch"] = function(self)
        self:sleep("1h"):linear(0.1):set("heat", 100):queuecommand "Boil"
        self:every("7300d", "Rust")
      end,
      BoilCommand = function(self)
        self.boiled_at = self.heat
      end,
      RustCommand = function(self)
        self.rusty = true
      end,
    },
    Def.Being {
      Name = "baker",
      Brief = "the baker",
      ["lua:react-post:ask"] = function(self, actor)
        actor:enter_state(self:GetChild "chat", "hello")
      end,
      Def.States {
        Name = "chat",
        States = {
          hello = { Prompt = "What will it be?", { Words = { "loaf" }, To = "paid" } },
          paid = { Prompt = "One loaf." },
        },
      },
    },
  },
  Def.Room { Name = "yard", Title = "The Yard" },
  Def.Room {
    Name = "loft",
    Title = "The Loft",
    Size = { 10, 5, 6 },
    Exits = { down = "hall" },
    Def.Rigid { Name = "crate", Brief = "a crate", Position = { 2, 0, 0 }, Mass = 10 },
  },
}
