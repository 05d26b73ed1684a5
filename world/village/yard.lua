-- Inputs, a combo, and a dummy that plays back what it has seen.
local answering = LoadActor "lib/answering.lua"

---@param text string
---@return CommandScript
local function showing(text)
  local message = markup(text)
  return function(self, params)
    self:emit(message, { actor = params.actor })
  end
end

---@type CommandScript
local function backstroke(self, params)
  local fighter = params.actor
  self:emit(markup "{bold}{actor} {~sway} back, {~surge} in, and {~land} a ringing backstroke!{/}", { actor = fighter })
  if fighter.is_player and not fighter:has "stave" then
    find("sergeant"):say("That's it! Have a stave. Mind who you show it to.", fighter)
    local progress = fighter:zone_state()
    if progress.stave then
      progress.stave:destroy()
    end
    progress.stave = spawn("stave", fighter)
  end
end

return {
  Def.Inputs { "strike", "guard", { Name = "grapple", Of = { "strike", "guard" } } },
  Def.Schema { Name = "wasd", Keys = { f = "strike", g = "guard" } },
  Def.Schema { Name = "gamepad", Keys = { pad_x = "strike", pad_y = "guard" } },
  Def.Room {
    Name = "yard",
    Title = "The Sparring Yard",
    Outdoors = true,
    Description = "The village militia drills here, when he is not busy. The ground is deep in sawdust, the walls are "
      .. "scuffed to the height of a flung hat, and the lessons are painted on a board. The cross is back to the west.",
    Exits = { west = "cross" },
    LoadActor("lib/tip.lua", '"read board". Land the backstroke, and the sergeant will arm you.'),
    Def.Detail {
      Brief = "the board",
      Aliases = { "lessons" },
      Description = "THE JAB: strike\n"
        .. "THE PARRY: guard\n"
        .. "THE HUG: strike+guard\n"
        .. "THE BACKSTROKE: back forward strike, on one line or within four seconds\n"
        .. '"nod to dummy", and it will copy whatever you do in the next ten seconds.\n'
        .. 'After "keys wasd", f strikes and g guards. Facing east, as you came in, the backstroke is a d f. '
        .. "To walk out then, press Enter and type west.",
    },
    Def.Detail { Brief = "the sawdust", Description = "Some of it is the dummy's." },
    Def.Villager {
      Name = "sergeant",
      Brief = "the sergeant",
      Pronouns = "he",
      Pose = "standing at ease, fiercely",
      Description = "He is the militia.",
      ["lua:react-post:say"] = answering({
        {
          "rat",
          "stave",
          "stick",
          "weapon",
          Say = "A stave is the thing for rats, and the backstroke is the price of one. Read the board!",
        },
        { "dummy", Say = "Nod to it, and then mind what you do. It is very impressionable." },
        { "bell", "sexton", Say = "A civil matter. See the sexton." },
      }, "Back, forward, strike! Like ringing a bell, only at somebody."),
    },
    Def.Being {
      Name = "dummy",
      Brief = "a straw dummy",
      Description = "The clockmaker built it. There are cogs among the straw, and its button eyes follow your feet.",
      ["lua:react-post:nod-iob"] = function(self, actor)
        if now() < (self.busy_until or 0) then
          return actor:tell "The dummy is busy."
        end
        self.busy_until = now() + 20
        self:emit(markup "{self} {~whirr}, and {~fix} its buttons on {actor}.")
        actor:start_tape()
        wait "10s"
        self:emit(markup "{self} {~click}, and {~square} up.")
        self:hand_to(actor:stop_tape() or {})
      end,
      TapeEndedCommand = showing "The straw dummy sags on its post.",
    },
    Def.States {
      Name = "sparring",
      Start = "ready",
      States = {
        ready = {
          { Input = "strike", To = "jab" },
          { Input = "guard", To = "parry" },
          { Input = "grapple", To = "hug" },
          { Motion = "back forward strike", Within = 4, To = "backstroke" },
        },
        jab = { Command = showing "{actor} {~jab}.", Lasts = "500ms", Cancels = { "backstroke" } },
        parry = { Command = showing "{actor} {~parry} an imaginary blow.", Lasts = "500ms" },
        hug = { Command = showing "{actor} {~seize} the air, and {~throw} it.", Lasts = 1 },
        backstroke = { Command = backstroke, Lasts = 1 },
      },
    },
  },
}
