-- The inputs that every world has, and the key schemas that players choose from.

local COMPASS_DIRECTIONS = { "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest" }

-- Adds a binding for each compass direction to `keys`, and returns `keys`.
---@param compass_keys string One key for each direction, clockwise from north, or "-" for none.
---@param keys table<string, string>
---@return table<string, string>
local function add_compass_keys(compass_keys, keys)
  local index = 0
  for key in compass_keys:gmatch "%S+" do
    index = index + 1
    if key ~= "-" then
      keys[key] = COMPASS_DIRECTIONS[index]
    end
  end
  return keys
end

-- For the same keypad key, a terminal sends a digit, a keypad code or an arrow code, depending on Num Lock and its
-- keypad mode.
local NUMPAD_KEYS = { ["5"] = "look", ["0"] = "inventory", ["-"] = "up", ["+"] = "down", center = "look" }
NUMPAD_KEYS.kp5, NUMPAD_KEYS.kp0, NUMPAD_KEYS.kpminus, NUMPAD_KEYS.kpplus = "look", "inventory", "up", "down"
for _, compass_keys in ipairs {
  "8 9 6 3 2 1 4 7",
  "kp8 kp9 kp6 kp3 kp2 kp1 kp4 kp7",
  "up pageup right pagedown down end left home",
} do
  add_compass_keys(compass_keys, NUMPAD_KEYS)
end

return {
  Unrestricted = true,
  Def.Inputs {
    { Name = "north", Line = "north" },
    { Name = "east", Line = "east" },
    { Name = "south", Line = "south" },
    { Name = "west", Line = "west" },
    { Name = "northeast", Of = { "north", "east" }, Line = "northeast" },
    { Name = "southeast", Of = { "south", "east" }, Line = "southeast" },
    { Name = "southwest", Of = { "south", "west" }, Line = "southwest" },
    { Name = "northwest", Of = { "north", "west" }, Line = "northwest" },
    { Name = "up", Line = "up" },
    { Name = "down", Line = "down" },
    { Name = "eastward", Buttons = { "west", "east" } },
    { Name = "northward", Buttons = { "south", "north" } },
    { Name = "upward", Buttons = { "down", "up" } },
    { Name = "move", Axes = { "eastward", "northward" }, Normalise = true },
    { Name = "look", Line = "look" },
    { Name = "inventory", Line = "inventory" },
    { Name = "exits", Line = "exits" },
    { Name = "next", Label = "next choice" },
    { Name = "previous", Label = "previous choice" },
    "confirm",
  },
  Def.Schema { Name = "numpad", Keys = NUMPAD_KEYS },
  Def.Schema {
    Name = "arrows",
    Keys = add_compass_keys(
      "up - right - down - left -",
      { ["<"] = "up", [">"] = "down", tab = "next", space = "confirm" }
    ),
  },
  Def.Schema {
    Name = "wasd",
    Keys = add_compass_keys("w e d c s z a q", { r = "up", f = "down", l = "look", i = "inventory", x = "exits" }),
  },
  Def.Schema {
    Name = "vi",
    Keys = add_compass_keys("k u l n j b h y", { ["<"] = "up", [">"] = "down", [":"] = "look", i = "inventory" }),
  },
  Def.Schema {
    Name = "gamepad",
    Keys = add_compass_keys(
      "pad_up - pad_right - pad_down - pad_left -",
      add_compass_keys("lstick_up - lstick_right - lstick_down - lstick_left -", {
        rstick_up = "up",
        rstick_down = "down",
        pad_a = "confirm",
        pad_lb = "previous",
        pad_rb = "next",
        pad_back = "inventory",
        pad_start = "look",
      })
    ),
  },
  Def.Kind {
    Name = "Being",
    -- Runs the Line of an input. It uses `perform`, so that a zone's input cannot run a command that only a player may
    -- type.
    ---@type CommandScript
    TypeInputCommand = function(self, params)
      local _, refusal = self:perform(params.line)
      if refusal then
        self:tell(refusal)
      end
    end,
  },
  Def.Kind {
    Name = "States",
    Base = "Entity",
    Help = [[
Def.States gives beings named states, and the inputs and words that lead from one to another: menus, dialogue, combos.
With a Start, it applies to the being that holds it, or to all in its room. Otherwise a script calls enter_state.]],
    Attributes = { Manual = "boolean", Start = "word", States = "states" },
    Required = { "States" },
  },
}
