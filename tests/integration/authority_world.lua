-- The zone "shed" of test_authority.py. Its scripts run the steps in world.plan, each of which is
-- { operation name, first target index, second target index }.

---@type table<string, fun(a: any, b: any)>
local OPERATIONS = {
  ["assign"] = function(a)
    a.marked = true
  end,
  ["assign text"] = function(a)
    a.worth = "text"
  end,
  ["assign entry"] = function(a)
    a.ledger[1] = 0
  end,
  ["assign variables"] = function(a)
    a.channels = 5
  end,
  ["assign calendar"] = function(a)
    a.calendar.year = 0
  end,
  ["assign script"] = function(a)
    a["lua:act-post:command"] = find("wand")["lua:react-post:rub"]
  end,
  ["obj:move"] = function(a, b)
    a:move(b)
  end,
  ["obj:destroy"] = function(a)
    if a.zone ~= find("shed").zone then
      a:destroy()
    end
  end,
  ["obj:spend"] = function(a)
    a:spend "coin"
  end,
  ["obj:restock"] = function(a)
    a:restock(true)
  end,
  ["obj:zone_state"] = function(a)
    a:zone_state().seen = true
  end,
  ["obj:split"] = function(a)
    a:split(1)
  end,
  ["obj:merge"] = function(a)
    a:merge()
  end,
  ["spawn"] = function(a)
    spawn("pebble", a)
  end,
  ["expand"] = function(a)
    expand({ Class = "shed/pebble" }, a)
  end,
  ["obj:perform"] = function(a)
    a:perform "take all"
    a:perform "open chest"
    a:perform "drop wand"
  end,
  ["obj:act"] = function(a, b)
    a:act("take", { what = b })
  end,
  ["obj:say"] = function(a, b)
    a:say("Hello.", b)
  end,
  ["obj:raise"] = function(a, b)
    a:raise("tremor", { what = b })
  end,
  ["obj:glance"] = function(a)
    a:glance()
  end,
  ["obj:park"] = function(a)
    a:park()
  end,
  ["obj:resume"] = function(a)
    a:resume()
  end,
  ["inherited"] = function()
    inherited()
  end,
  ["obj:playcommand"] = function(a)
    a:playcommand("mark")
  end,
  ["obj:queuecommand"] = function(a)
    a:queuecommand "mark"
  end,
  ["obj:fire"] = function(a, b)
    a:fire("zap", b)
  end,
  ["obj:sleep"] = function(a)
    a:sleep(1)
  end,
  ["obj:linear"] = function(a)
    a:linear(1):set("worth", 0)
  end,
  ["obj:set"] = function(a)
    a:set("worth", 0)
  end,
  ["obj:stoptweening"] = function(a)
    a:stoptweening()
  end,
  ["obj:finishtweening"] = function(a)
    a:finishtweening()
  end,
  ["broadcast"] = function(a)
    broadcast("probe", { target = a })
  end,
  ["MESSAGEMAN:Broadcast"] = function(a)
    MESSAGEMAN:Broadcast("probe", { target = a })
  end,
  ["after"] = function(a)
    after(0.1, function()
      pcall(function()
        a.marked = true
      end)
    end)
  end,
  ["obj:every"] = function(a)
    a:every(1, "mark")
  end,
  ["obj:cancel"] = function(a)
    a:cancel "tick"
  end,
  ["obj:press"] = function(a)
    a:press "south"
  end,
  ["obj:release"] = function(a)
    a:release "south"
  end,
  ["obj:tap"] = function(a)
    a:tap "north"
  end,
  ["obj:hand_to"] = function(a)
    a:hand_to "script"
  end,
  ["obj:start_tape"] = function(a)
    a:start_tape()
  end,
  ["obj:stop_tape"] = function(a)
    a:stop_tape()
  end,
  ["obj:enter_state"] = function(a)
    a:enter_state(find "trance", "deep")
  end,
  ["obj:leave_state"] = function(a)
    a:leave_state(find "trance")
  end,
  ["obj:take_transition"] = function(a)
    a:take_transition(find "trance")
  end,
  ["obj:controls"] = function(a)
    a:controls().aliases = {}
  end,
  ["obj:preferences"] = function(a)
    a:preferences().ignoring = {}
  end,
  ["obj:disconnect"] = function(a)
    a:disconnect()
  end,
  ["obj:emit"] = function(a)
    a:emit "A hum."
  end,
  ["obj:send_gmcp"] = function(a)
    a:send_gmcp("Test.Probe", 1)
  end,
  ["space.impulse"] = function(a)
    space.impulse(a, { 0, 50, 0 })
  end,
  ["space.drag"] = function(a)
    space.drag(a, 1, 0)
  end,
  ["space.walk"] = function(a)
    space.walk(a, { 3, 0, 3 })
  end,
  ["space.reach"] = function(a, b)
    space.reach(a, b)
  end,
  ["space.mount"] = function(a, b)
    space.mount(a, b, 2)
  end,
  ["space.dismount"] = function(a)
    space.dismount(a)
  end,
  ["space.stack"] = function(a, b)
    space.stack(a, b)
  end,
  -- These take the zone's scripts into the vault, and out of it.
  ["relocate by move"] = function()
    find_player("Bob"):move(find "palace/vault")
  end,
  ["relocate by teleport"] = function()
    find_player("Bob"):act("teleport", { dest = find "palace/vault" })
  end,
  ["relocate by exit"] = function()
    find_player("Bob"):perform "north"
  end,
  ["relocate imp"] = function()
    find("imp"):perform "north"
  end,
  ["relocate wand"] = function()
    find("wand"):move(find_player "Bob")
  end,
  ["relocate home"] = function()
    find_player("Bob"):move(find "shed")
  end,
}

local PALACE_TARGETS = { "vault", "vault/crown", "vault/coin", "vault/chest", "vault/king", "vault/alarm" }
local STEPS_PER_CALL = 4

---@param self Object
local function run_steps(self)
  for _ = 1, STEPS_PER_CALL do
    local step = world.plan[world.step_count + 1]
    if not step then
      return
    end
    world.step_count = world.step_count + 1
    local targets = { self, find_player "Bob", find_player "Vic", find "imp", world }
    for _, path in ipairs(PALACE_TARGETS) do
      targets[#targets + 1] = find("palace/" .. path)
    end
    if self.room == find "palace/vault" then
      world.vault_step_count = world.vault_step_count + 1
    end
    pcall(OPERATIONS[step[1]], targets[step[2]], targets[step[3]])
  end
end

return {
  Def.Thing { Name = "pebble", Template = true, Brief = "a pebble" },
  Def.States { Name = "trance", States = { deep = { Prompt = "You drift.", Lasts = 1 } } },
  Def.Room {
    Name = "shed",
    Title = "Shed",
    Start = true,
    Exits = { north = "palace/vault" },
    Def.Thing {
      Name = "wand",
      Brief = "a wand",
      ["lua:react-post:rub"] = function(self)
        run_steps(self)
        wait(0.1)
        run_steps(self)
      end,
      StepMessageCommand = function(self)
        run_steps(self)
        wait(0.1)
        run_steps(self)
      end,
      ProbeMessageCommand = function(_, params)
        pcall(OPERATIONS.assign, params.target)
      end,
    },
    Def.Being { Name = "imp", Brief = "an imp", StepMessageCommand = run_steps },
  },
}
