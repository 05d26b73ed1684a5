"""The backup and account subcommands. test_durability.py covers restoring a backup made under load."""

import resource
import sqlite3
from contextlib import closing

from harness import PASSWORD, WELCOME_MESSAGE, ServerTest


class Backup(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_server({"backup.every": "off"})
        self.ann = self.server.connect_admin("Ann")

    def list_files(self, pattern="*.db*"):
        return sorted(path.name for path in self.directory.glob(pattern))

    def test_backup_is_one_file_with_mode_0600_that_can_be_served(self):
        self.ann.run_commands("@eval world.lesson = 42")
        self.assertIn("verified", self.run_expecting_success("backup", "--db=game.db", "it's a copy.db", umask=0))
        self.database = self.directory / "it's a copy.db"
        self.assertEqual(self.list_files("it*"), [self.database.name])
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.directory.glob("*.db*")}, {0o600})
        self.assertIn(
            "=> 42", self.start_server(world=False).connect_player("Ann", "connect").run_commands("@eval world.lesson")
        )

    def test_backup_of_stopped_or_crashed_game_leaves_source_unchanged(self):
        for stop_method, backup_name in ("kill", "a"), ("stop", "b"):
            getattr(self.server, stop_method)()
            before = self.list_files(), self.database.read_bytes()
            self.run_expecting_success("backup", "--db=game.db", backup_name)
            self.assertEqual((self.list_files(), self.database.read_bytes()), before)
            self.assertIn("admin", self.run_expecting_success("account", "list", "--db", backup_name))
            self.server = self.start_server({"backup.every": "off"})

    def test_failed_backup_leaves_no_file(self):
        self.server.stop()
        (self.directory / "notes.db").write_text("Dear diary,\n" * 100)
        before = self.list_files()
        for arguments, message in [
            (["--db=game.db", "game.db"], "exists already"),
            (["--db=gone.db", "out.db"], "There is no database at gone.db"),
            (["--db=notes.db", "out.db"], "not a Belfry database"),
            (["--db=game.db", "gone/out.db"], "No such file"),
        ]:
            self.assertIn(message, self.run_expecting_failure(["backup", *arguments]))
        arguments = ["backup", "--db=game.db", "out.db"]
        with closing(sqlite3.connect(self.database)) as database:
            database.executescript("UPDATE objects SET location = id; CREATE TABLE big AS SELECT zeroblob(99999)")
        self.assertIn("game.db is damaged", self.run_expecting_failure(arguments))
        file_size_limit = (50_000, 50_000)
        self.assertIn(
            "Cannot copy",
            self.run_expecting_failure(
                arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, file_size_limit)
            ),
        )
        self.assertEqual(self.list_files(), before)

    def test_rotation_keeps_newest_backups_and_unrelated_files(self):
        unrelated_names = ["game-2001.db", "game-20010101T000000Z.db.gz", "other-20010101T000000Z.db"]
        old_names = ["game-20010101T000000Z.db", "game-20020101T000000Z.db", "game-20030101T000000Z.db.partial-abcdef"]
        (self.directory / "kept").mkdir()
        for name in unrelated_names + old_names:
            (self.directory / "kept" / name).touch()
        output = self.run_expecting_success("backup", "--db=game.db", "--set=backup.folder=kept", "--set=backup.keep=2")
        new_name = output.partition("kept/")[2].partition(",")[0]
        self.assertEqual(self.list_files("kept/*"), sorted([*unrelated_names, old_names[1], new_name]))


class Account(ServerTest):
    def run_account(self, *arguments, **options):
        return self.run_expecting_success("account", "--db=game.db", "--set=password.cost=min", *arguments, **options)

    def test_account_command_sets_role_and_password_and_removes_bans(self):
        server = self.start_server()
        server.connect_player("Bob")
        server.connect_admin("Ann").run_commands("@ban Bob", "@ban 127.0.0.2")
        self.assertIn("another server is using it", self.run_expecting_failure(["account", "--db=game.db", "list"]))
        server.kill()
        self.assertRegex(self.run_account("list"), r"Bob +player\nAnn +admin\n127.0.0.2: banned by Ann\nBob: banned")
        self.assertIn("audit: ", self.run_account("role", "bob", "ADMIN"))
        output = self.run_account("password", "bob", input="\ufeff crème brûlée \r\n")
        self.assertIn("Bob has a new password", output)
        self.assertNotIn("crème", output)
        self.run_account("unban", "bob")
        self.run_account("unban", "::ffff:127.0.0.2")
        bob = self.start_server().connect(source_address="127.0.0.2")
        bob.send_lines(f"connect Bob {PASSWORD}", "connect Bob crème brûlée")
        bob.expect("not the password")
        bob.expect(WELCOME_MESSAGE)
        bob.sync()
        self.assertIn("=> 2", bob.run_commands("@eval 1 + 1"))

    def test_invalid_account_commands_fail_and_keep_password(self):
        self.assertIn("no database", self.run_expecting_failure(["account", "--db=game.db", "list"]))
        server = self.start_server()
        server.connect_player("Ann")
        server.stop()
        for arguments, status, message in [
            ("role Ann king", 1, "A role is"),
            ("role Zed admin", 1, "No one is called Zed"),
            ("password Ann", 1, "8 to 200"),
            ("password Ann on-the-command-line", 2, "Usage"),
            ("unban Ann", 1, "no such ban"),
        ]:
            self.assertIn(
                message, self.run_expecting_failure(["account", "--db=game.db", *arguments.split()], status, input="")
            )
        self.start_server().connect_player("Ann", "connect")
