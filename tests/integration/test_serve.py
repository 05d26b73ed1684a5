"""Startup and shutdown of `belfry serve` with valid and invalid command lines, databases and worlds."""

import os
import re
import shutil
import signal
import sqlite3
import time
from contextlib import closing

from harness import BELFRY, DEFAULT_ROOM_SOURCE, Server, ServerTest, wait_until

PAGE_BYTES = 4096


def read_clock_ms():
    return time.time_ns() // 1_000_000


class CommandLine(ServerTest):
    def test_invalid_arguments_are_reported_and_create_no_database(self):
        cases = [
            ("--prot=1", 2, "Unknown option --prot"),
            ("--port=many", 2, "many"),
            ("--port=65536", 2, "must be a port from 1 to 65535"),
            ("--port=-1", 2, "must be a port from 1 to 65535"),
            ("stray", 2, "Usage: belfry serve"),
            ("--set=limits.rat=off", 2, "limits.rate"),
            ("--set=limits.rate=maybe", 2, 'must be "off" or "on"'),
            ("--set=limits.line_bytes", 2, "must be a whole number"),
            ("--bind=nowhere", 2, "must be an IP address"),
            ("--world=missing", 1, "missing"),
        ]
        for argument, status, message in cases:
            with self.subTest(argument):
                self.assertIn(message, self.run_expecting_failure([*self.build_serve_arguments(), argument], status))
                self.assertFalse(self.database.exists())
        self.assertIn('Did you mean "serve"', self.run_expecting_failure(["serev"], 2))

    def test_port_in_use_is_rejected(self):
        server = self.start_server()
        stderr = self.run_expecting_failure(["serve", f"--port={server.port}", "--db=other.db"])
        self.assertRegex(stderr, f"port {server.port}: address already in use.*--port")
        self.assertFalse((self.directory / "other.db").exists())

    def test_default_settings_serve_starter_world_and_log_address(self):
        server = Server(self, ["serve", "--port=0"])
        self.assertIn("You say", server.connect_player("ann").run_commands("say Hello."))
        self.assertIn(f"telnet 127.0.0.1 {server.port}", server.read_log())
        self.assertEqual((self.directory / "belfry.db").stat().st_mode & 0o777, 0o600)

    def test_claim_code_is_printed_until_admin_exists(self):
        server = self.start_server()
        eval_command, eval_result = "@eval 1 + 1", "=> 2"
        self.assertNotIn(eval_result, server.connect_player("ann").run_commands("@claim WRONG", eval_command))
        self.assertIn(eval_result, server.connect_admin("bob").run_commands(eval_command))
        server.kill()
        self.start_server().assert_only_ready_line_printed()

    def test_scripts_run_at_shutdown_see_shutdown_time(self):
        hook = '["lua:witness-post:linkdie"] = function(self) self.logout_time = now() end'
        clock = f'Def.Thing {{ Name = "clock", Brief = "a clock", {hook} }}'
        self.write_world_file("keep/hall.lua", DEFAULT_ROOM_SOURCE.replace("true", f"true, {clock}"))
        server = self.start_server()
        server.connect_admin("ann")
        with server.suspended():
            # Every clock reading that the server has taken so far is at most suspend_time_ms.
            suspend_time_ms = read_clock_ms()
            wait_until(lambda: read_clock_ms() > suspend_time_ms, "the clock to advance")
            server.process.send_signal(signal.SIGTERM)
        self.assertEqual(server.wait_for_exit(), 0)
        ann = self.start_server().connect_player("ann", "connect")
        logout_time = float(ann.run_commands('@eval find("clock").logout_time').removeprefix("=> "))
        self.assertGreater(round(1000 * logout_time), suspend_time_ms)


class Database(ServerTest):
    def create_database(self):
        server = self.start_server()
        server.connect_player("ann")
        server.stop()
        return self.database.read_bytes()

    def execute_sql(self, sql):
        with closing(sqlite3.connect(self.database)) as database:
            database.executescript(sql)

    def assert_rejected_and_unchanged(self, message, **options):
        before = self.database.read_bytes()
        self.assertRegex(self.run_expecting_failure(self.build_serve_arguments(), **options), rf"game\.db.*{message}")
        self.assertEqual(self.database.read_bytes(), before)

    def test_foreign_file_is_rejected(self):
        self.execute_sql("CREATE TABLE recipes (name)")
        self.assert_rejected_and_unchanged("not a Belfry database")
        for text in b"x", b"Dear diary,\n" * 1000:
            self.database.write_bytes(text)
            self.assert_rejected_and_unchanged("not a Belfry database")

    def test_newer_database_format_is_rejected(self):
        self.create_database()
        self.execute_sql("PRAGMA user_version = 999")
        self.assert_rejected_and_unchanged("format 999, from a newer Belfry")

    def test_truncated_database_is_rejected(self):
        original = self.create_database()
        for length in 100, PAGE_BYTES, len(original) // 2, len(original) - PAGE_BYTES, len(original) - 1000:
            with self.subTest(length):
                self.database.write_bytes(original[:length])
                self.assert_rejected_and_unchanged("is damaged")

    def test_database_with_overwritten_page_is_rejected(self):
        self.create_database()
        # The dropped table makes the last page a freelist page.
        self.execute_sql("VACUUM; CREATE TABLE unused (value); DROP TABLE unused")
        original = self.database.read_bytes()
        for offset in range(PAGE_BYTES, len(original), PAGE_BYTES):
            with self.subTest(offset):
                self.database.write_bytes(original[:offset] + b"\xaa" * PAGE_BYTES + original[offset + PAGE_BYTES :])
                self.assert_rejected_and_unchanged("is damaged")

    def test_database_with_inconsistent_rows_is_rejected(self):
        original = self.create_database()
        for sql in [
            "DROP TABLE timers",
            "PRAGMA user_version = -1",
            "UPDATE objects SET location = id",
            "DELETE FROM objects WHERE id = 1",
            "UPDATE objects SET prototype = (SELECT id FROM objects WHERE flags & 16) WHERE id = 2",
            "REPLACE INTO properties SELECT object, 'room', value, payer FROM properties WHERE name = 'body'",
            "INSERT INTO changes VALUES (1, x'ffff')",
            "INSERT INTO changes VALUES (-1, x'ffff')",
            "PRAGMA journal_mode = DELETE; UPDATE properties SET value = x'63'",
        ]:
            with self.subTest(sql):
                self.database.write_bytes(original)
                self.execute_sql(sql)
                self.assert_rejected_and_unchanged("is damaged")

    def test_unwritable_database_or_directory_is_rejected(self):
        self.create_database()
        options = {}
        if os.geteuid() == 0:  # File permissions do not apply to root.
            options = {"user": 65534, "group": 65534, "executable": shutil.copy(BELFRY, self.directory)}
        self.addCleanup(self.directory.chmod, 0o700)
        self.directory.chmod(0o555)
        for mode, message in (0o444, "Permission denied"), (0o666, "its directory are writable"):
            self.database.chmod(mode)
            self.assert_rejected_and_unchanged(message, **options)

    def test_invalid_database_path_is_rejected(self):
        os.mkfifo(self.directory / "pipe")
        for path, message in ("no/game.db", "No such file"), ("world", "Is a directory"), ("pipe", "not a Belfry"):
            self.assertIn(message, self.run_expecting_failure([*self.build_serve_arguments(), f"--db={path}"]))

    def test_database_path_follows_filesystem_semantics(self):
        (self.directory / "link").symlink_to(self.world / "keep")
        for path, file in ("link/../game.db", self.world / "game.db"), (":memory:", self.directory / ":memory:"):
            Server(self, [*self.build_serve_arguments(), f"--db={path}"]).stop()
            self.assertGreater(file.stat().st_size, 0)

    def test_second_server_on_same_database_is_rejected_and_first_continues(self):
        server = self.start_server()
        ann = server.connect_player("ann")
        with server.suspended():  # A running server could change the file during the comparison.
            self.assert_rejected_and_unchanged("another server is using it")
        self.assertIn("You say", ann.run_commands("say Mine."))
        server.connect_player("bob")

    def test_vacuum_into_copy_made_while_serving_can_be_served(self):
        server = self.start_server()
        server.connect_player("ann")
        self.execute_sql(f"VACUUM INTO '{self.directory}/copy.db'")
        server.stop()
        self.database = self.directory / "copy.db"
        self.assertIn("The Hall", self.start_server(world=False).connect_player("ann", "connect").run_commands("look"))


class World(ServerTest):
    def write_invalid_world_files(self):
        self.write_world_file("keep/syntax.lua", "return {\n  Def.Thing { Name = },\n}\n")
        self.write_world_file("keep/field.lua", '\n\nreturn Def.Room { Name = "attic", Titel = "The Attic" }\n')

    def assert_all_errors_reported(self, log):
        self.assertEqual(set(re.findall(r"keep/\w+\.lua:\d+", log)), {"keep/syntax.lua:2", "keep/field.lua:3"})

    def test_invalid_world_fails_first_start(self):
        self.write_invalid_world_files()
        self.assert_all_errors_reported(self.run_expecting_failure(self.build_serve_arguments()))
        for name in "syntax", "field":
            (self.world / "keep" / f"{name}.lua").unlink()
        self.assertIn("The Hall", self.start_server().connect_player("ann").run_commands("look"))

    def test_invalid_world_at_later_start_falls_back_to_stored_copy(self):
        self.start_server().stop()
        self.write_invalid_world_files()
        self.write_world_file("keep/hall.lua", DEFAULT_ROOM_SOURCE.replace("The Hall", "The New Hall"))
        server = self.start_server()
        self.assert_all_errors_reported(server.read_log())
        self.assertIn("the copy that last loaded stays in force", server.read_log())
        self.assertIn("The Hall", server.connect_player("ann").run_commands("look"))

    def test_database_is_served_without_world_directory(self):
        server = self.start_server()
        server.connect_player("ann")
        server.kill()
        shutil.rmtree(self.world)
        self.assertIn("The Hall", self.start_server(world=False).connect_player("ann", "connect").run_commands("look"))

    def test_symlink_loop_in_world_is_rejected(self):
        (self.world / "keep" / "again").symlink_to(self.world)
        self.assertIn("symbolic link cycle", self.run_expecting_failure(self.build_serve_arguments()))
