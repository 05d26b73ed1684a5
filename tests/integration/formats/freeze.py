"""Creates formats/VERSION.db for test_formats.py: a database of the current format with every kind of stored data.

Run this once for each new format version, from tests/integration: python3 -m unittest formats/freeze.py
It uses libfaketime to set the clock to 2020, so that the short timers are overdue whenever the database is opened.
"""

import glob
import os
import sqlite3
from contextlib import closing

from harness import TEST_DIRECTORY, ServerTest

SAMPLE_VALUES = "{ 1 << 62, -0.0, 2.5, 'caf\\u{e9}', true, me = actor, nested = { { 'deep' } } }"


class Freeze(ServerTest):
    def run_and_print(self, client, *lines):
        print(client.run_commands(*lines))

    def test_creates_database_of_current_format(self):
        self.write_world_file("keep/hall.lua", (TEST_DIRECTORY / "formats" / "world.lua").read_text())
        (library,) = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
        faketime_variables = {"LD_PRELOAD": library, "FAKETIME": "@2020-01-01 12:00:00"}
        faketime_variables |= {"FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}
        server = self.start_server(env={**os.environ, **faketime_variables})
        ann, bob, cat = server.connect_admin("Ann"), server.connect_player("Bob"), server.connect_player("Cat")
        server.connect_player("Dan")
        self.run_and_print(
            ann, "@role Bob builder", "@grant Bob keep", "@ban Dan spam", "@ban 127.9.0.0/16", "@mute Cat"
        )
        self.run_and_print(ann, f"@eval world.values = {SAMPLE_VALUES}", "@registration closed")
        self.run_and_print(bob, "@dig east = The Vault", "@make gong = a gong", "@set gong note = 440")
        self.run_and_print(bob, "@script gong lua:react-post:hit = actor:tell('Bong ' .. self.note)")
        self.run_and_print(
            ann, "@eval local n = 6 wait '2h' world.typed = n * 7", "@eval wait '36000d' world.late = true"
        )
        self.run_and_print(
            ann,
            '@eval find("crate").position = { 7, 0, 1 }',
            "mail Bob The key is under the mat.",
            "alias peek look in box",
        )
        server.stop()

        # The kill leaves the following changes in the change log, and the players marked as online.
        faketime_variables["FAKETIME"] = "@2020-01-01 12:10:00"
        server = self.start_server(env={**os.environ, **faketime_variables})
        bob, cat = server.connect_player("Bob", "connect"), server.connect_player("Cat", "connect")
        self.run_and_print(
            bob, "@wire lever pull -> echoes add with 5 delay 1h", "pull lever", "open gate", "touch kettle"
        )
        self.run_and_print(cat, "get 3 coins from box", "poke cake")
        server.kill()
        with closing(sqlite3.connect(self.database)) as database:
            (format_version,) = database.execute("PRAGMA user_version").fetchone()
        self.run_expecting_success(
            "backup", f"--db={self.database}", TEST_DIRECTORY / "formats" / f"{format_version}.db"
        )
