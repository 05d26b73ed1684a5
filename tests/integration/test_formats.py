"""A stored database of every format version opens with all its data. formats/freeze.py shows what each contains.

If a test here fails, fix the engine or add a migration. Never regenerate a stored database.
"""

import re
import shutil
import sqlite3
from contextlib import closing

from harness import PASSWORD, SCRIPT_ERROR_MESSAGE, TEST_DIRECTORY, ServerTest, wait_until

STORED_DATABASES = sorted(TEST_DIRECTORY.glob("formats/*.db"))


class Formats(ServerTest):
    def query_value(self, sql):
        with closing(sqlite3.connect(self.database)) as database:
            return database.execute(sql).fetchone()[0]

    def test_every_format_version_has_stored_database(self):
        self.start_server().stop()
        self.assertEqual(
            {int(path.stem) for path in STORED_DATABASES}, {*range(1, self.query_value("PRAGMA user_version") + 1)}
        )

    def test_stored_databases_restore_accounts_timers_and_world(self):
        for path in STORED_DATABASES:
            shutil.copy(path, self.database)
            self.database.chmod(0o600)
            self.assertGreater(self.query_value("SELECT count(*) FROM changes"), 0)
            server = self.start_server(world=False)
            self.assert_accounts_restored(server)
            ann, bob = server.connect_player("Ann", "connect"), server.connect_player("Bob", "connect")
            self.assert_timers_restored(ann, bob)
            self.assert_world_restored(ann, bob)
            self.stop_and_assert_clean_log(server)
            self.assert_distant_wait_resumes()

    def stop_and_assert_clean_log(self, server):
        server.stop()
        log = server.read_log()
        self.assertEqual(set(re.findall(r"^\S+ (\w+): ", log, re.M)), {"info", "audit"}, log)
        self.assertNotIn(SCRIPT_ERROR_MESSAGE, log)

    def assert_distant_wait_resumes(self):
        """Makes the stored wait of 36,000 days overdue, and asserts that its script continues at the next start."""
        with closing(sqlite3.connect(self.database)) as database, database:
            self.assertEqual(database.execute("UPDATE timers SET due = 1 WHERE due > 4e12").rowcount, 1)
        server = self.start_server(world=False)
        ann = server.connect_player("Ann", "connect")
        self.assertEqual(ann.run_commands("@eval world.typed, world.late"), "=> 42, true\r\n")
        self.stop_and_assert_clean_log(server)

    def assert_accounts_restored(self, server):
        server.assert_only_ready_line_printed()
        for line, expected in [
            (f"connect Cat {PASSWORD}", "The cake crumbles into 6 pieces."),
            (f"connect Dan {PASSWORD}", "banned (spam)"),
            (f"create Eve {PASSWORD}", "not taking new players"),
        ]:
            client = server.connect()
            client.send_lines(line)
            client.expect(expected)
        server.connect(source_address="127.9.1.1").expect("banned")
        self.assertRegex(
            server.connect_player("Cat", "connect").run_commands("say hello", "inventory"), "(?s)muted.*three coins"
        )

    def assert_timers_restored(self, ann, bob):
        self.assertIn("=> 42, nil, 6", ann.run_commands('@eval world.typed, world.late, find("cake").crumbs'))
        wait_until(lambda: "=> 100" in ann.run_commands('@eval find("kettle").boiled_at'), "the kettle's queue")
        self.assertIn("=> true", ann.run_commands('@eval find("kettle"):cancel "Rust"'))
        counts_command = '@eval find("pulls").value, find("echoes").value'
        self.assertIn("=> 1, 5", ann.run_commands(counts_command))
        self.assertIn("echoes add", bob.run_commands("pull lever", "pull lever", "@wires lever"))
        self.assertIn("=> 2, 5", ann.run_commands(counts_command))

    def assert_world_restored(self, ann, bob):
        values = "v[1] == 1 << 62, 1 / v[2] < 0, v[3], v[4], v[5], v.me == actor, v.nested[1][1]"
        self.assertRegex(
            ann.run_commands(f"@eval local v = world.values return {values}"),
            r"=> true, true, 2\.5, .?café.?, true, true, .?deep",
        )
        self.assertIn("seven coins", ann.run_commands("peek"))
        self.assertIn("One loaf.", ann.run_commands("ask baker", "loaf"))
        self.assertIn("=> 7", ann.run_commands('@eval find("crate").position[1]'))
        self.assertIn("The key is under the mat.", bob.run_commands("mail 1"))
        self.assertIn("The Yard", bob.run_commands("north"))
        self.assertIn("The Vault", bob.run_commands("south", "east"))
        self.assertIn("Bong 440", bob.run_commands("@go gong", "hit gong"))
        self.assertIn("gong", bob.run_commands("@history"))
        # The newest entry in the stored history added the lever's second wire.
        bob.run_commands("@go lever")
        self.assertEqual(re.findall(r"-> (\w+)", bob.run_commands("@wires lever")), ["pulls", "echoes"])
        bob.run_commands("@undo")
        self.assertEqual(re.findall(r"-> (\w+)", bob.run_commands("@wires lever")), ["pulls"])
