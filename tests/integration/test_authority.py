"""A property test of the rules in docs/scripting.md, under "Authority".

The zone "shed" runs seeded random sequences of API calls, waits and moves. No player walks into the vault of the zone
"palace" with a script of the shed, so the rules allow no change to anything in the vault.
"""

import random
import re

from harness import PROJECT_ROOT, TEST_DIRECTORY, ServerTest

SEED_COUNT = 12
TARGET_COUNT = 11  # The length of `targets` in authority_world.lua.
MIN_STEPS_PER_ROUND = 12  # The message Step runs the wand twice and the imp once.
SHED_SOURCE = (TEST_DIRECTORY / "authority_world.lua").read_text()
OPERATIONS = re.findall(r'^  \["([^"]+)"\] = function', SHED_SOURCE, re.M)

# The functions that change no game state, or that any script may call on any object.
READ_ONLY_FUNCTIONS = """
    LoadActor Trace adverbs find find_all find_player indefinite listing markup mentions metric now players plural
    schemas start_room verbs obj:GetChild obj:GetName obj:client obj:contents obj:controller obj:current_state obj:exits
    obj:has obj:input obj:is_dark obj:is_muted obj:isa obj:key_meaning obj:parts obj:render obj:rooms obj:snapshot
    obj:tell obj:toward space.bounds space.draw_list space.map space.overlaps space.project space.touching space.view
""".split()

PALACE_SOURCE = """
local function serialize(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, entry in pairs(value) do parts[#parts + 1] = tostring(key) .. "=" .. serialize(entry) end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Objects of the shed may come and go in the vault itself. All else must be constant.
local function describe_state()
  local vic = find_player "Vic"
  local state = { find("vault"):snapshot().Properties, world.channels or false, world.calendar.year, type(world.worth),
    vic.online, vic.location, vic.marked or false, vic.worth or false, #vic:contents(), vic:controller(),
    vic["lua:act-post:command"] ~= nil, find("king"):controller() }
  for _, object in ipairs(find("vault"):contents()) do
    if object.zone == find("vault").zone then state[#state + 1] = object:snapshot() end
  end
  state[#state + 1] = find("alarm"):snapshot()
  return serialize(state)
end

local shared = { Props = { worth = 1, ledger = { 1 } }, MarkCommand = function(self) self.marked = true end }
return Def.Room { Name = "vault", Title = "Vault", Size = { 20, 4, 20 },
  Def.Rigid { Name = "crown", Brief = "a crown", Position = { 1, 0, 1 } } .. shared,
  Def.Thing { Name = "coin", Brief = "a coin", Quantity = 5 } .. shared,
  Def.Thing { Name = "chest", Brief = "a chest", Fixed = true, Container = true, Closed = true } .. shared,
  Def.Being { Name = "king", Brief = "the king", Position = { 18, 0, 18 } } .. shared,
  Def.Entity { Name = "alarm",
    RecordCommand = function() world.worth = 1 world:zone_state().expected = describe_state() end,
    VerifyCommand = function()
      local expected, actual = world:zone_state().expected, describe_state()
      find_player("Ann"):tell(expected == actual and "Unchanged." or expected .. " became " .. actual)
    end } .. shared }
"""


def make_plan(seed):
    """Returns each operation twice, with random targets, among extra relocations."""
    generator = random.Random(seed)
    relocations = [name for name in OPERATIONS if name.startswith("relocate")]
    names = OPERATIONS * 2 + relocations * 3
    generator.shuffle(names)
    return [(name, generator.randint(1, TARGET_COUNT), generator.randint(1, TARGET_COUNT)) for name in names]


def make_scenario(seed):
    plan = make_plan(seed)
    plan_source = ",".join(f'{{"{name}",{first},{second}}}' for name, first, second in plan)
    lines = [
        f"== Seed {seed}",
        f"Ann> @eval world.plan, world.step_count, world.vault_step_count = {{{plan_source}}}, 0, 0",
    ]
    for _ in range(len(plan) // MIN_STEPS_PER_ROUND + 1):
        lines += ["Bob> rub wand", "Ann> @eval broadcast 'step'", "wait 1s"]
    return lines + [
        "wait 2s",
        "Ann> @eval find('palace/vault/alarm'):playcommand 'verify'",
        "Ann reads Unchanged.",
        "Ann> @eval world.step_count, world.vault_step_count > 0",
        f"Ann reads => {len(plan)}, true",
    ]


class Authority(ServerTest):
    def test_every_function_is_exercised_or_read_only(self):
        functions = set(re.findall(r"^\| `([\w.:]+)\(", (PROJECT_ROOT / "docs/api.md").read_text(), re.M))
        exercised = {name for name in OPERATIONS if not name.startswith(("assign", "relocate"))} | {"wait"}
        self.assertEqual(
            functions,
            exercised | set(READ_ONLY_FUNCTIONS),
            "Add each function to OPERATIONS in authority_world.lua, or to READ_ONLY_FUNCTIONS.",
        )

    def test_random_calls_change_nothing_outside_the_rules(self):
        lines = [
            f"file shed/main.lua\n{SHED_SOURCE}end file",
            f"file palace/main.lua{PALACE_SOURCE}end file",
            'file palace/annex.lua\nreturn Def.Room { Name = "annex", Title = "Annex" }\nend file',
            "Ann joins as admin",
            "Bob joins",
            "Vic joins",
            "Bob> take wand",
            "Ann> @go palace/annex",
            "Ann> @eval find_player('Vic'):move(find 'palace/vault')",
            "wait 1s",
            "Ann> @eval find('palace/vault/alarm'):playcommand 'record'",
        ]
        for seed in range(SEED_COUNT):
            lines += make_scenario(seed)
        (self.directory / "authority.scenario").write_text("\n".join(lines) + "\n")
        self.run_expecting_success("test", "authority.scenario")
