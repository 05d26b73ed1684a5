"""Records the daemon's events, and replays the recording in another process."""

import random
import re
import sqlite3
import stat
from contextlib import closing

from harness import PASSWORD, SCRIPT_ERROR_MESSAGE, TEST_DIRECTORY, ServerTest

WORLD_SOURCE = (TEST_DIRECTORY / "replay_world.lua").read_text()
GONG_VERB_TEMPLATE = (
    'return Def.Verb { Name = "gong", Effect = function(actor) actor.gongs = %d end, ToActor = "%s" }\n'
)
TRUNCATED_NOTICE = "is truncated"
RANDOM_COMMANDS = [
    *["north", "south", "east", "west", "forward", "back", "1e1w", "look", "again", "wander", "xyzzy"],
    *["take cap", "1", "2", "drop all", "ask oracle why", "jab", "duck jab", "roll", "roll", "fail"],
    *["say hello", "tell P3 psst", "give cap to P5", "yes", "hug P7", "inventory", "map", "who"],
]


class RecordingTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.recording = self.directory / "game.rec"

    def start_recording_server(self, settings=None):
        return self.start_server({"record.file": self.recording, **(settings or {})})

    def run_replay(self, *options):
        return self.run_expecting_success("replay", self.recording, *options)

    def run_failing_replay(self, *options):
        return self.run_expecting_failure(["replay", self.recording, *options])


class RandomLoad(RecordingTest):
    def run_random_commands(self, server, players, rng):
        for round_index in range(50):
            for player in players:
                player.send_lines(*rng.choices(RANDOM_COMMANDS, k=50))
            for player in players:
                player.sync()
            index = rng.randrange(1, len(players))
            players[index].close()
            players[index] = server.connect_player(f"P{index}", "connect")
            key_mode_player = players[rng.randrange(len(players))]
            key_mode_player.send_lines("keys")
            key_mode_player.expect("Key mode is on")
            key_mode_player.send(b"\x1b[Cjk\x1b[D\r")
            key_mode_player.expect("> ")
            key_mode_player.send_lines("keys off")
            key_mode_player.expect("Key mode is off")
            if round_index % 20 == 0:
                players[0].run_commands("@resume", "spin", "allocate")
                players[0].run_commands(
                    "@profile", "@errors", "@timers", "@zones", "@examine oracle", "@why", "@status"
                )
            if round_index == 20:
                self.write_world_file("keep/hall.lua", WORLD_SOURCE.replace("jabs.", "jabs twice."))
                self.assertIn("reloaded", players[0].run_commands("@reload"))
            if round_index == 40:
                self.assertIn("Bong.", players[9].run_commands("gong"))

    def test_fifty_thousand_random_commands_replay_and_edit_reports_first_difference(self):
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)
        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (1, "Bong."))
        # With these limits only the watchdog can stop `spin`, and no other command comes near the time limit.
        server = self.start_recording_server(
            {"chain.milliseconds": 200, "script.steps": 10**8, "chain.steps": 10**8}
        )
        players = [server.connect_admin("P0"), *(server.connect_player(f"P{number}") for number in range(1, 20))]
        for player in players:
            player.run_commands("alias wander = north; roll; south")
        self.run_random_commands(server, players, random.Random(7))
        server.stop()
        for failure in [
            SCRIPT_ERROR_MESSAGE,
            "deliberate failure",
            "chain exceeded chain.milliseconds",
            "exceeded script.memory_bytes",
        ]:
            self.assertIn(failure, server.read_log())

        summary = self.run_replay()
        self.assertGreater(int(re.search(r"Identical: .* (\d+) were commands", summary)[1]), 50000)
        self.assertGreaterEqual(int(re.search(r"stopped a script (\d+) times", summary)[1]), 6)
        self.assertNotIn(TRUNCATED_NOTICE, summary)

        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (1, "Bing."))
        self.assertRegex(
            self.run_failing_replay("--world", self.world),
            r'when P9 typed "gong"\. It changes what P9 reads:\n- Bong\.\n\+ Bing\.\n$',
        )


class Recordings(RecordingTest):
    def record_short_session(self):
        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (1, "Bong."))
        server = self.start_recording_server()
        server.connect_admin("Ann").run_commands("gong", "say one", "say two")
        return server

    def test_recording_contains_no_password_or_hash(self):
        server = self.start_server()
        server.connect_player("Old")
        server.stop()
        server = self.start_recording_server()
        claim_code = server.claim_command.split()[1]
        ann = server.connect_admin("Ann")
        server.connect_player("Old", "connect")
        bob = server.connect()
        bob.send_lines("secretasname", "secretasanswer", "conect Ann secret-misspelt", "connect secretfirst Ann")
        bob.send_lines("connect Ann secret-wrong", "create secret-swapped Bob", "create secretunused no", "Bob", "y")
        bob.send_lines("secret1", "secret-first", "secret-other", "secret-chosen", "secret-chosen")
        bob.expect("Welcome, Bob")
        bob.run_commands("connect Bob secret-chosen", " Password secret-guess", "@password secret-inline")
        self.assertIn("nothing to repeat", bob.run_commands("Bob", "secret-chosen", "secret of two words", "!"))
        bob.send(b"@password secret-latin-\xe4\r\n")
        bob.run_commands("alias connect say", "CONNECT bob secret-chosen", "create Bob secret-chosen", "!")
        self.assertIn(
            "already logged in", ann.run_commands("@edit here description", "connect Ann secret-pasted", ".abort")
        )
        bob.send_lines("@password", "secret-chosen", "secret-changed", "secret-changed")
        bob.expect("new password")
        ann.run_commands("@register Cy secret-inline", "@resetpassword Bob secret-inline")
        ann.run_commands("@pasword secret-misspelt", "@passwd secret-misspelt", "@resetpass Bob secret-abbreviated")
        ann.send_lines("@register Cy", "secret-given", "secret-given")
        ann.expect("can now log in")
        ann.run_commands("say ordinary-input")
        server.stop()

        with closing(sqlite3.connect(self.database)) as database:
            hashes = [row[0] for row in database.execute("SELECT value FROM properties WHERE name = 'password'")]
        self.assertEqual(len(hashes), 4)
        recorded = self.recording.read_bytes()
        self.assertIn(b"ordinary-input", recorded)
        for secret in ["secret", PASSWORD, claim_code, "argon2", *(password_hash[-20:] for password_hash in hashes)]:
            self.assertEqual(re.findall(b".{0,20}%s.{0,20}" % re.escape(secret.encode()), recorded), [])
        self.assertEqual(stat.S_IMODE(self.recording.stat().st_mode), 0o600)
        self.assertIn("Identical", self.run_replay())

    def test_recording_truncated_by_crash_replays_and_can_be_appended_to(self):
        self.record_short_session().kill()
        self.assertRegex(self.run_replay(), rf"Identical: .* 8 were commands[^$]*{TRUNCATED_NOTICE}")
        server = self.start_recording_server()
        ann = server.connect_player("Ann", "connect")
        ann.send_lines("@restart")
        ann.expect("The server is back.")
        ann.run_commands("gong")
        server.stop()
        summary = self.run_replay()
        self.assertIn("started 3 times", summary)
        self.assertNotIn(TRUNCATED_NOTICE, summary)

    def test_table_with_table_keys_is_serialized_deterministically(self):
        server = self.start_recording_server()
        ann = server.connect_admin("Ann")
        ann.run_commands("@eval local t = {} for i = 1, 200 do t[{ i }] = i end after(1000, function() return t end)")
        ann.run_commands("@eval local t, k = {}, {} for i = 1, 200 do k[i] = {} t[k[i]] = i end wait(1000) return k, t")
        self.assertEqual(ann.run_commands("@timers").count("@eval on Ann"), 2)
        server.stop()
        self.assertNotIn(SCRIPT_ERROR_MESSAGE, server.read_log())
        self.assertIn("Identical", self.run_replay())

    def test_replay_is_independent_of_lua_table_layout(self):
        handlers = ", ".join(f"N{n}Command = function() count = {n} end" for n in range(20))
        server = self.start_recording_server()
        ann = server.connect_admin("Ann")
        for size in range(8, 40):
            table_setup = f"local t = {{}} for i = 1, {size} do t['k' .. i] = i end"
            mutation_loop = "for i = 1, 24 do t[i], t['k' .. i] = i, nil t[i - 2] = i % 3 > 0 or nil t['n' .. i] = i"
            ann.run_commands(
                f"@eval {table_setup} local all = '' {mutation_loop} all = all .. #t .. ' ' end return all"
            )
            ann.run_commands(f"@eval {table_setup} t.f, t.t = type, t return pcall(function() self.kept = t end)")
            ann.run_commands(f"@eval {table_setup} t[type], t[{{}}] = 1, 2 return pcall(pairs, t)")
            ann.run_commands(f"@eval local t = {{ 1 }} for i = 1, {size} do t[{{}}] = i end return t")
            self.write_world_file(
                "keep/counter.lua", f"local count return Def.Thing {{ {handlers} }}".replace(", ", ",\n")
            )
            self.assertIn('changes "count"', ann.run_commands("@reload"))
        server.stop()
        self.assertIn("Identical", self.run_replay())

    def test_corrupt_or_foreign_recording_is_rejected_and_unchanged(self):
        self.record_short_session().stop()
        original = self.recording.read_bytes()
        for invalid, expected_error in [
            (original.replace(b"say two", b"say six"), "corrupt"),
            (original.replace(b"recording 1", b"recording 2"), "another version"),
            (b"notes\n", "not a recording"),
        ]:
            self.recording.write_bytes(invalid)
            self.assertIn(expected_error, self.run_failing_replay())
            self.assertIn(
                "Cannot record to",
                self.run_expecting_failure([*self.build_serve_arguments(), f"--record={self.recording}"]),
            )
            self.assertEqual(self.recording.read_bytes(), invalid)

    def test_editor_input_is_recorded_verbatim(self):
        server = self.start_recording_server()
        ann = server.connect_admin("Ann")
        ann.send_lines("@edit here description", "password is the word on the wall", ".save", "look")
        ann.expect("the word on the wall")
        server.stop()
        self.assertIn("Identical", self.run_replay())

    def test_building_session_replays_across_crash(self):
        server = self.start_recording_server()
        ann = server.connect_admin("Ann")
        ann.run_commands("@zone lab", "@dig none lab/lab = Lab", "@go lab/lab", "@set here size = { 6, 9, 6 }")
        ann.run_commands("@dig east = Store", "@door east = a hatch", "@make timer tick = { every = 0.05 }")
        ann.run_commands(
            '@make rigid crate = { brief = "a crate", position = { 1, 7, 1 } }', "@wire crate landed -> hatch open"
        )
        ann.run_commands('@script crate lua:command:shake = wait(0.1) self:emit("Shaken " .. math.random(1000))')
        ann.run_commands(
            "@wire tick timer -> crate shake times 2", "@clone crate", "@destroy tick", "@undelete", "@history"
        )
        server.kill()
        server = self.start_recording_server()
        ann = server.connect_player("Ann", "connect")
        ann.send_lines("@destroy crate_2", "@undo", "@check", "@timers", "@set hatch closed = true")
        ann.send_lines("@set crate position = { 4, 7, 1 }")
        ann.expect("The hatch opens.")
        server.stop()
        self.assertIn("Identical", self.run_replay())

    def test_game_continues_when_recording_reaches_size_limit(self):
        server = self.start_recording_server({"record.bytes": "64KiB"})
        self.assertIn("done", server.connect_player("Ann").run_commands(*["say " + "x" * 1000] * 100, "say done"))
        server.stop()
        self.assertEqual(server.read_log().count("it has reached record.bytes"), 1)
        self.assertLessEqual(self.recording.stat().st_size, 65536)
        self.assertIn(TRUNCATED_NOTICE, self.run_replay())

    def test_replay_reports_edit_that_changes_only_stored_state(self):
        self.record_short_session().stop()
        self.assertIn("Identical, with the edit too", self.run_replay("--world", self.world))
        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (2, "Bong."))
        self.assertRegex(self.run_failing_replay("--world", self.world), r"- Ann \(#\d+\): gongs = 1\n\+ .*gongs = 2")
        self.write_world_file("keep/gong.lua", "return (")
        self.assertIn("keep/gong.lua:1", self.run_failing_replay("--world", self.world))

    def test_player_session_exports_as_scenario_without_private_messages(self):
        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (1, "Bong."))
        server = self.start_recording_server()
        ann, bob = server.connect_player("Ann"), server.connect_player("Bob")
        bob.run_commands("tell Ann private-in", "whisper Ann private-in", "say public")
        ann.run_commands("tell Bob private-out", "whisper Bob private-out", "tel Bob private-out", "reply private-out")
        ann.run_commands("alias x = tell Bob private-out; gong", "x", "bind g = say keyed; tell Bob private-out")
        ann.send_lines("keys")
        ann.expect("Key mode is on")
        ann.send(b"g")
        ann.expect("keyed")
        server.stop()

        text = self.run_replay("--scenario", "Ann")
        self.assertNotIn("private", text)
        self.assertRegex(text, r"Ann> gong\nAnn sees Bong\.\n[^$]*Ann presses g\nAnn sees .*keyed")
        (self.directory / "bug.scenario").write_text(text)
        self.assertIn("1 passed", self.run_expecting_success("test", "--world", self.world, "bug.scenario"))
        self.write_world_file("keep/gong.lua", GONG_VERB_TEMPLATE % (1, "Bing."))
        with self.assertRaisesRegex(AssertionError, 'did not see "Bong."'):
            self.run_expecting_success("test", "--world", self.world, "bug.scenario")
        self.assertIn("No one called Cy", self.run_failing_replay("--scenario", "Cy"))
