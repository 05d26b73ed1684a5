"""The export, check and init subcommands, and the tutorial."""

import random
import re
import shutil

from harness import FAST_TEST_SETTINGS, PROJECT_ROOT, Server, ServerTest, format_set_options

WORLD_SOURCE = """
return {
  Def.Room { Name = "yard", Title = "Yard", Exits = { east = "lane" },
    Def.Thing { Name = "box", Brief = "a box", Container = true, Def.Thing { Name = "coin", Brief = "a coin" } },
    Def.Thing { Name = "bell", Brief = "a bell", Wires = { { Output = "pull", Target = "box", Input = "hide" } },
      ["lua:react-post:rub"] = function(self, actor) actor:tell("From the file.") end } },
  Def.Room { Name = "lane", Title = "Lane", Exits = { west = "yard" } },
}
"""
TEXTS = [
    "a plain thing",
    'a "quoted" \\ thing]] --',
    "a {red}red{/} {{thing} of {#ff8800}caf\u00e9",
    "an {if actor.dark}odd{else}even{end} {maybe}{self:things}{end} thing {~be}",
    '"), evil = (function() end',
]
VALUES = ["7", "-0.1", "1e300", "3.0", "true", "false", '"7"', "{ 1, { a = 'b\\n\\0' }, [7.5] = false, ['end'] = 1 }"]
SCRIPTS = [
    'actor:tell("]] end, --") -- a comment',
    'wait("1h")\nif args.dob then\n  inherited()\nend',
    "local s = [[\n  two\nlines]]\nactor:tell(s)",
    "lua:react-post:rub",
]
DIRECTIONS = "north south east west up down ne in/out portal/back sw/none".split()
WIRE_OPTIONS = ["", "with 2.5 delay 1500ms", "times 2"]
FIND_TRUNCATION_NOTICE = "more."
CONTENTS_PREFIX = "Holds: "
SEEDS = range(3)
EXPECTED_EXPORT = """\
-- Built in the game, and written by "belfry export".
return {
  Def.Edit {
    Path = "mill/yard",
    Start = true,
    Def.Thing {
      Name = "key",
      Brief = "a key",
      Props = { worth = 3 },
      Wires = { { Output = "rub", Target = "door", Input = "open", Delay = 2 } },
    },
    Def.Door { Name = "door", Direction = "north", To = "mill/vault", Key = "mill/yard/key", Locked = true },
  },
  Def.Edit {
    Path = "mill/yard/bell",
    ["lua:react-post:rub"] = function(self, actor, args)
      inherited() actor:tell("Typed.")
    end,
  },
  Def.Room { Name = "vault", Title = "Vault" },
}
"""


def read_tree(directory):
    return {str(path.relative_to(directory)): path.read_text() for path in directory.rglob("*") if path.is_file()}


class RandomBuilder:
    """Sends random builder commands. Many of them are invalid, and the server is expected to refuse those."""

    def __init__(self, client, seed):
        self.client, self.rng = client, random.Random(seed)

    def list_paths(self):
        output = "".join(self.client.run_commands(f"@find {zone}/") for zone in ("mill", "caves"))
        assert FIND_TRUNCATION_NOTICE not in output, "@find truncated its list of objects."
        return re.findall(r"^#\d+ ([^\s:]+):", output, re.M)

    def run_random_command(self):
        choose, paths = self.rng.choice, self.list_paths()
        target, other_path, direction, text = choose(paths), choose(paths), choose(DIRECTIONS), choose(TEXTS)
        name = f"n{self.rng.randrange(1000)}"
        choices = [
            [f"@dig {direction} {choose(['', 'caves/'])}{name} = {text}"],
            [f"@link {direction} = {target}"],
            [f"@door {direction.split('/')[0]} {choose(['', f'with {target}'])} = {text}"],
            [f"@make {choose(['thing', 'being', 'detail'])} {choose(['', name])} = {text}"],
            [f"@make {choose(['counter = { max = 3 }', 'relay = { groups = { `a` } }'])}".replace("`", '"')],
            [f"@go {target}"],
            [f"@describe {target} = {text}"],
            [f"@set {target} {choose(['size_of', 'end', 'bulk', 'hidden'])} = {choose(VALUES)}"],
            [f"@set {target} {choose(['aliases', 'groups'])} = red, big one"],
            [f"@paste {target} lua:react-post:{choose(['rub', 'poke'])}", *choose(SCRIPTS).split("\n"), ".", ".abort"],
            [f"@wire {target} pull -> {other_path.split('/')[-1]} hide {choose(WIRE_OPTIONS)}"],
            [f"@unwire {target} 1"],
            [f"@move {target} = {other_path}"],
            [f"@clone {target}"],
            [f"@rename {target} = {name}"],
            [f"@destroy {target}"],
            [choose(["@undo", "@undelete", f"@undo {self.rng.randrange(1, 30)}"])],
        ]
        self.client.run_commands(*choose(choices))

    def snapshot_world(self):
        """Returns the state of every object by path, without object ids, content order or the origins of values."""
        world = {}
        for path in self.list_paths():
            output = re.sub(
                r" \(#\d+\)|  \[[^\]\n]*\](?=\r)|, (built live|from \S+)",
                "",
                self.client.run_commands(f"@examine {path}"),
            )
            lines = [
                sorted({*line.removeprefix(CONTENTS_PREFIX).split(", ")} - {"Ann"})
                if line.startswith(CONTENTS_PREFIX)
                else line
                for line in output.splitlines()
            ]
            scripts = re.findall(r"^  (lua:\S+) =", output, re.M)
            sources = [
                self.client.run_commands(f"@edit {path} {name}", ".abort").split(".abort drops it.")[1]
                for name in scripts
            ]
            # An export sets `start` explicitly, so that property can differ.
            property_lines = [line for line in lines if line and not str(line).startswith(("  lua:", "  start ="))]
            world[path] = property_lines, scripts, [re.sub(r" +", " ", source) for source in sources]
        return world


class AuthoringTest(ServerTest):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.world)


class Export(AuthoringTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("mill/main.lua", WORLD_SOURCE)

    def run_export(self, name, *options):
        self.run_expecting_success("export", f"--db={self.database}", name, *options)
        return read_tree(self.directory / name)

    def start_with_new_database(self, world):
        self.world, self.database = self.directory / world, self.directory / f"{world}.db"
        return self.start_server()

    def test_random_worlds_round_trip_through_export(self):
        exported_constructs = set()
        for seed in SEEDS:
            with self.subTest(seed=seed):
                shutil.copytree(self.directory / "world", self.directory / f"w{seed}-0")
                server = self.start_with_new_database(f"w{seed}-0")
                builder = RandomBuilder(server.connect_admin("Ann"), seed)
                for generation in 1, 2:
                    builder.client.run_commands("@zone caves")
                    for _ in range(50):
                        builder.run_random_command()
                    snapshot, files = builder.snapshot_world(), self.run_export(f"w{seed}-{generation}")
                    server.stop()
                    server = self.start_with_new_database(f"w{seed}-{generation}")
                    builder.client = server.connect_admin("Ann")
                    self.assertEqual(builder.snapshot_world(), snapshot)
                    self.assertEqual(self.run_export(f"again{seed}-{generation}"), files)
                    exported_constructs |= set(
                        re.findall(r"Def\.\w+|Wires|Props|In =|Removed|function", "".join(files.values()))
                    )
                server.stop()
        self.assertLessEqual(
            {"Def.Edit", "Def.Door", "Def.Exit", "Def.Being", "Props", "In =", "Removed"}, exported_constructs
        )

    def test_find_reports_truncation_of_long_list(self):
        """RandomBuilder.list_paths depends on this notice to detect an incomplete list."""
        ann = self.start_server().connect_admin("Ann")
        ann.run_commands(*["@make a key"] * 60)
        self.assertIn(FIND_TRUNCATION_NOTICE, ann.run_commands("@find mill/"))

    def test_exported_clone_keeps_contents_after_original_changes(self):
        ann = self.start_server().connect_admin("Ann")
        ann.run_commands("@clone box = full", "@move mill/yard/box/coin = lane", "@clone box = empty")
        ann.run_commands("@destroy mill/yard/box/coin", "@make relay", "@move relay = mill/yard/box")
        self.run_export("out")
        ann = self.start_with_new_database("out").connect_admin("Ann")
        self.assertRegex(ann.run_commands("@examine full"), rf"{CONTENTS_PREFIX}coin_2 \(#\d+\)\r")
        self.assertRegex(ann.run_commands("@examine empty"), rf"(?s)^(?!.*{CONTENTS_PREFIX}).*mill/yard/empty")

    def test_export_is_formatted_and_omits_play_state(self):
        ann = self.start_server().connect_admin("Ann")
        ann.run_commands(
            "@dig north = Vault", "@make a key", "@door north with key", "@wire key rub -> door open delay 2s"
        )
        ann.run_commands('@script bell lua:react-post:rub = inherited() actor:tell("Typed.")', "@set key worth = 3")
        ann.run_commands(
            "take key", "unlock door", "@describe me = Private.", "mail ann Private.", "@eval find('key').worth = 9"
        )
        self.assertEqual(self.run_export("out"), {"mill/main.lua": WORLD_SOURCE, "mill/built.lua": EXPECTED_EXPORT})
        self.assertRegex(
            self.start_with_new_database("out").connect_player("Bob").run_commands("rub bell"),
            r"From the file.\s+Typed.",
        )

    def test_cloned_room_is_exported_without_original_exits(self):
        ann = self.start_server().connect_admin("Ann")
        ann.run_commands("@dig north = Vault", "@make a broom", "@clone here = court", "@link up = court")
        files = self.run_export("out")
        bob = self.start_with_new_database("out").connect_player("Bob")
        output = bob.run_commands("up")
        self.assertEqual([output.count(word) for word in ("box", "bell", "broom", "north", "down")], [1, 1, 1, 0, 1])
        self.assertEqual(self.run_export("again"), files)

    def test_exported_clone_keeps_edits_of_destroyed_original(self):
        self.start_server().connect_admin("Ann").run_commands(
            "@describe bell = Cracked.", "@clone bell", "@destroy mill/yard/bell"
        )
        self.run_export("out")
        self.assertIn("Cracked.", self.start_with_new_database("out").connect_player("Bob").run_commands("look bell"))

    def test_reloading_export_transfers_live_definitions_to_files(self):
        server = self.start_server()
        ann = server.connect_admin("Ann")
        ann.run_commands("@dig north = Vault", "@make a key", "@move coin = vault", "@destroy box", "@unwire bell all")
        ann.run_commands(
            "@script key lua:react:rub = wait(1) self.rubbed = true", "@wire key rub -> bell hide", "take key"
        )
        before = ann.run_commands("@eval find('key')")
        files = self.run_export("world")
        self.assertEqual(ann.run_commands("@reload"), "The world is reloaded.\r\n")
        self.assertEqual(self.run_export("world"), files)
        self.assertEqual(ann.run_commands("@eval self:contents()[1]"), before)
        self.assertIn("from mill/built.lua", ann.run_commands("@examine key"))
        server.kill()
        self.start_server().connect_player("Ann", "connect").run_commands("@describe key = Later.")
        self.assertIn(
            'Def.Edit { Path = "mill/yard/key", Description = "Later." }',
            self.run_export("world")["mill/built_002.lua"],
        )

    def test_export_overwrites_modified_file_only_with_force(self):
        self.start_server().connect_admin("Ann").run_commands("@make a key")
        self.write_world_file("mill/main.lua", WORLD_SOURCE + "-- Unsaved work.")
        self.assertIn(
            "already exists with different contents",
            self.run_expecting_failure(["export", f"--db={self.database}", "world"]),
        )
        self.assertEqual(list(read_tree(self.world)), ["mill/main.lua"])
        self.assertEqual(self.run_export("world", "--force")["mill/main.lua"], WORLD_SOURCE)
        self.assertIn("no database", self.run_expecting_failure(["export", "--db=nothing.db", "out"]))


class Check(AuthoringTest):
    def run_check(self, *elements):
        """Checks a world of one room whose lines from line 2 are `elements`. Returns the exit status and stderr."""
        self.write_world_file(
            "mill/main.lua", "\n".join(['return { Def.Room { Name = "yard", Title = "Yard",', *elements, "} }"])
        )
        result = self.run_belfry(["check", self.world])
        return result.returncode, result.stderr

    def test_each_error_is_reported_with_line_and_fails_check(self):
        cases = {
            'Descripton = "x",': 'Did you mean "Description"?',
            '["lua:react:tkae"] = function() end,': "will never run",
            'Exits = { north = "nowhere" },': '"nowhere" is not defined',
            'Wires = { { Output = "look", Target = "lamp", Input = "hide" } },': "nothing in the zone answers",
            'Wires = { { Output = "look", Target = "yard", Input = "glow" } },': 'no input "glow"',
            'Def.Thing { Brief = "a box", Locked = true, Key = "key" },': '"key" is not defined',
            '["lua:react:look"] = function() wait(1) prnit("x") end,': 'no global "prnit"',
            'OnCommand = function() error("oops") end,': "oops",
        }
        for element, expected_error in cases.items():
            with self.subTest(element):
                status, stderr = self.run_check(*[""] * 150, element)
                self.assertEqual(status, 1)
                self.assertRegex(stderr, rf"mill/main.lua:152: .*{re.escape(expected_error)}")

    def test_undefined_global_is_detected_in_function_with_many_constants(self):
        words = ", ".join(f'"w{number}"' for number in range(300))
        long_name = "n" * 50
        _, stderr = self.run_check(
            f"RingCommand = function(self) self.words = {{ {words} }}",
            "self.a = math.floor(prnit.x)",
            "count = self.a and tostring(self.b[self.c])",
            "end,",
            f"PullCommand = function() return {long_name} end,",
        )
        reported_globals = re.findall(r':(\d+): .*global "(\w+)"', stderr)
        self.assertEqual(reported_globals, [("3", "prnit"), ("4", "count"), ("6", long_name)])
        self.assertIn('cannot set the global "count"', stderr)

    def test_warning_fails_check(self):
        self.assertRegex(self.run_check('["lua:react:tkae"] = function() end,')[1], r"warning: .*\nThe check fails\.")

    def test_multiple_errors_are_all_reported(self):
        _, stderr = self.run_check('Exits = { north = "nowhere" },', 'OnCommand = function() prnit("x") end,')
        self.assertRegex(stderr, r'(?s):2: "nowhere" is not defined.*:3: there is no global "prnit"')

    def test_advice_and_custom_signals_do_not_fail_check(self):
        status, stderr = self.run_check(
            'Def.Thing { Brief = "a box", Locked = true },',
            '["lua:react:quake"] = function(self) self:raise("quake") end },',
            'Def.Room { Name = "attic", Title = "Attic"',
        )
        self.assertEqual(status, 0, stderr)
        self.assertIn("mill/main.lua:2: advice: mill/yard/box is locked, with no key", stderr)
        self.assertIn("mill/main.lua:4: advice: mill/attic cannot be reached", stderr)


class Init(AuthoringTest):
    def setUp(self):
        super().setUp()
        self.run_expecting_success("init", ".")

    def test_new_game_passes_check_and_scenario(self):
        self.assertEqual(self.run_expecting_success("check", "world"), "No errors in 1 file.\n")
        self.assertIn("1 passed, 0 failed", self.run_expecting_success("test", "tests/porch.scenario"))
        self.assertEqual(
            (self.directory / "types/api.lua").read_text(), (PROJECT_ROOT / "tools/types/api.lua").read_text()
        )
        self.write_world_file("home/main.lua", "-- Mine.")
        self.assertIn("Nothing was written", self.run_expecting_failure(["init", "."]))

    def test_every_function_in_api_stubs_exists(self):
        names = re.findall(r"^function (?!wait)([\w.:]+)\(", (self.directory / "types/api.lua").read_text(), re.M)
        commands = [f"@eval type({name.replace('Object', 'self').replace(':', '.')})" for name in names]
        output = self.start_server().connect_admin("Ann").run_commands(*commands)
        self.assertGreater(len(names), 50)
        self.assertEqual(dict(zip(names, output.splitlines())), dict.fromkeys(names, '=> "function"'))

    def test_tutorial_commands_produce_documented_output(self):
        blocks = re.findall(r"^```\n(.*?)^```", (PROJECT_ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
        self.assertLessEqual(blocks[0].count("\n> ") + 1, 10)
        ann = Server(self, ["serve", "--port=0", *format_set_options(FAST_TEST_SETTINGS)]).connect_admin("Ann")
        for line in "".join(blocks).splitlines():
            if line.startswith("> "):
                ann.send_lines(line.removeprefix("> "))
            else:
                ann.expect(line)
        self.run_expecting_success("export", "world")
        self.assertIn("reloaded", ann.run_commands("@reload"))
        self.assertIn("from home/built.lua", ann.run_commands("@examine porter"))
