"""Every change that a player was told about survives a kill, a disk error or a shutdown."""

import errno
import json
import random
import re
import select
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import Counter, namedtuple
from contextlib import closing, suppress

from harness import BELFRY, FAILING_DISK_ENVIRONMENT, TEST_DIRECTORY, ServerTest, wait_until

PLAYER_NAMES = ["Ann", "Bob", "Cat", "Dan"]
RETAINED_TRADE_COUNT = 3
Audit = namedtuple("Audit", "trades settled settled_sum gold vault_gold vault_trades room coins ledger")


def parse_trades(output):
    """Returns (player name, trade number) for each trade announced in `output`."""
    return [(name.decode(), int(number)) for name, number in re.findall(rb"traded (\w+) (\d+);", output)]


class Durability(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("keep/hall.lua", (TEST_DIRECTORY / "bank_world.lua").read_text())
        self.observed_counts = Counter()  # For each player, the highest trade number that any client received.
        self.sent_counts = Counter()
        self.server = self.start_server()
        self.players = {name: self.server.connect_player(name) for name in PLAYER_NAMES}

    def record_observed_trades(self, output):
        for name, number in parse_trades(output):
            self.observed_counts[name] = max(self.observed_counts[name], number)

    def stop_and_drain_clients(self):
        if self.server.process.returncode is None:
            self.server.stop()
        for player in self.players.values():
            self.record_observed_trades(player.read_until_closed())
        self.server.clean_up()
        self.players = {}

    def send_trades(self, name, count=1, padding_bytes=10):
        self.sent_counts[name] += count
        self.players[name].send_lines(*[f"trade {padding_bytes}"] * count)

    def inject_disk_fault(self, control_name, value):
        """Atomically creates the control file `control_name` with a size of `value` bytes. See failing_disk.c."""
        (self.directory / "control.tmp").write_bytes(bytes(value))
        (self.directory / "control.tmp").rename(self.directory / control_name)

    def get_audit(self, name):
        output = self.players[name].run_commands("audit")
        return Audit(*json.loads(re.search(r"audit (.*);", output)[1]))

    def restart_and_verify(self, with_fault_injection=False):
        """Restarts the server, and asserts that every observed trade is present and no trade is partly applied."""
        self.stop_and_drain_clients()
        self.server = self.start_server(env=FAILING_DISK_ENVIRONMENT if with_fault_injection else None)
        self.players = {name: self.server.connect_player(name, "connect") for name in PLAYER_NAMES}
        audits = {}
        for name in PLAYER_NAMES:
            wait_until(lambda: (audit := self.get_audit(name)).settled >= audit.trades, f"{name}'s timers")
            audits[name] = self.get_audit(name)
        total_gold = sum(audit.gold for audit in audits.values())
        for name, audit in audits.items():
            count = audit.trades
            self.assertGreaterEqual(count, self.observed_counts[name], f"an observed trade by {name} was lost")
            self.assertLessEqual(count, self.sent_counts[name])
            total, retained = count * (count + 1) // 2, list(range(1, count + 1))[-RETAINED_TRADE_COUNT:]
            room = "odd" if count % 2 else "even"
            self.assertEqual(audit, Audit(count, count, total, total, -total_gold, count, room, retained, retained))
            self.sent_counts[name] = self.observed_counts[name] = count

    def generate_load(self, rng, seconds):
        """Sends trades from random players for `seconds`. A player with 40 unanswered trades is skipped."""
        deadline = time.monotonic() + seconds
        sockets = {player.socket: player for player in self.players.values()}
        while time.monotonic() < deadline:
            name = rng.choice(PLAYER_NAMES)
            if self.sent_counts[name] - self.observed_counts[name] < 40:
                self.send_trades(name, rng.randint(1, 8), rng.choice([0, 100, 5000]))
            for readable in select.select(sockets, [], [], 0.0005)[0]:
                player = sockets[readable]
                self.assertTrue(player.receive())
                lines, _, player.buffer = player.buffer.rpartition(b"\n")
                self.record_observed_trades(lines)

    def test_repeated_kills_under_load_keep_observed_trades_and_atomicity(self):
        rng = random.Random(1)
        interrupted_count = 0
        for _ in range(100):
            self.generate_load(rng, rng.uniform(0.002, 0.12))
            self.server.kill()
            sent_counts = self.sent_counts.copy()
            self.restart_and_verify()
            interrupted_count += self.sent_counts != sent_counts
        self.assertGreater(interrupted_count, 0, "no kill interrupted a pending trade")
        self.assertGreater(min(self.observed_counts[name] for name in PLAYER_NAMES), 0)

    def test_failed_commit_stops_server_and_withholds_output(self):
        self.send_trades("Ann")
        self.assertEqual(parse_trades(self.players["Ann"].expect("settled Ann 1;")), [("Ann", 1)])
        self.server.limit_file_size(self.database.with_name("game.db-wal").stat().st_size + 50_000)
        self.send_trades("Ann", padding_bytes=500_000)
        self.assertEqual(self.server.wait_for_exit(), 1)
        self.assertRegex(self.server.read_log(), r"Cannot write to .*game\.db: .*File too large")
        for player in self.players.values():
            self.assertNotIn(("Ann", 2), parse_trades(player.read_until_closed()))
        self.restart_and_verify()
        self.assertEqual(self.get_audit("Ann").trades, 1)

    def test_full_disk_under_load_loses_no_observed_trade(self):
        self.server.limit_file_size(1_000_000)
        for _ in range(1000):
            try:
                self.send_trades("Ann", padding_bytes=20_000)
            except ConnectionError:
                break
            if not self.players["Ann"].receive():
                break
        self.assertEqual(self.server.wait_for_exit(), 1)
        self.restart_and_verify()
        self.assertGreater(self.get_audit("Ann").trades, 0)

    def test_write_and_sync_errors_are_logged_and_lose_no_observed_trade(self):
        faults = [
            ("fail-write", errno.ENOSPC, "disk is full"),
            ("fail-write", errno.EIO, "Input/output error"),
            ("fail-sync", errno.EIO, "Input/output error"),
        ]
        for control_name, error_number, message in faults:
            self.restart_and_verify(with_fault_injection=True)
            self.send_trades("Ann")
            output = self.players["Ann"].expect(f"settled Ann {self.sent_counts['Ann']};")
            self.assertEqual(parse_trades(output), [("Ann", self.sent_counts["Ann"])])
            self.observed_counts["Ann"] = self.sent_counts["Ann"]
            self.inject_disk_fault(control_name, error_number)
            self.send_trades("Ann")
            self.assertEqual(self.server.wait_for_exit(), 1)
            self.assertRegex(self.server.read_log(), rf"Cannot write to .*game\.db: .*{message}")
            self.assertEqual(parse_trades(self.players["Ann"].read_until_closed()), [])
            (self.directory / control_name).unlink()
        self.restart_and_verify()

    def is_partly_compacted(self, property_name):
        """Returns whether compaction has written some, but not all, of the 1500 `property_name` rows to the tables."""
        for path in self.directory.glob("game.db*"):
            if path.is_file():
                shutil.copy(path, self.directory / path.name.replace("game", "copy"))
        with closing(sqlite3.connect(self.directory / "copy.db")) as copy:
            (row_count,) = copy.execute("SELECT count(*) FROM properties WHERE name = ?", [property_name]).fetchone()
            return 0 < row_count < 1500 and copy.execute("SELECT count(*) FROM changes").fetchone() > (0,)

    def test_kill_during_compaction_loses_no_data(self):
        self.players["Ann"].run_commands(self.server.claim_command)
        mid_compaction_count = 0
        for sync_count in 4, 9, 16:
            self.restart_and_verify(with_fault_injection=True)
            property_name = f"batch{sync_count}"
            spawn_command = f'@eval for _ = 1, 50 do spawn("coin", find "vault").{property_name} = ("x"):rep(2700) end'
            # The change log stays just below the size that triggers compaction.
            self.players["Ann"].run_commands(*[spawn_command] * 30)
            self.inject_disk_fault("kill-sync", sync_count)
            self.send_trades("Bob", padding_bytes=300_000)
            while self.server.process.poll() is None:
                with suppress(ConnectionError):
                    self.send_trades("Cat")
                    self.players["Cat"].receive()
            self.assertEqual(self.server.wait_for_exit(), -signal.SIGKILL)
            (self.directory / "kill-sync").unlink()
            mid_compaction_count += self.is_partly_compacted(property_name)
            self.restart_and_verify()
            count_loop = (
                f'for _, coin in ipairs(find("vault"):contents()) do n = n + (coin.{property_name} and 1 or 0) end'
            )
            self.assertIn("=> 1500", self.players["Ann"].run_commands(f"@eval local n = 0 {count_loop} return n"))
        self.assertGreater(mid_compaction_count, 0, "no kill occurred during compaction")

    def test_change_log_is_compacted_when_idle(self):
        spawn_command = '@eval for _ = 1, 50 do spawn("coin", find "vault").motto = ("x"):rep(2500) end'
        # This is enough data for many idle compaction passes, but too little to trigger compaction by size.
        self.players["Ann"].run_commands(self.server.claim_command, *[spawn_command] * 30)
        with closing(sqlite3.connect(self.database)) as database:
            wait_until(
                lambda: database.execute("SELECT count(*) FROM changes").fetchone() == (0,),
                "the change log to be empty",
            )
            self.assertEqual(
                database.execute("SELECT count(*) FROM properties WHERE name = 'motto'").fetchone(), (1500,)
            )

    def test_backup_made_under_load_restores_consistent_game(self):
        self.generate_load(random.Random(3), 0.05)
        observed_before_backup = self.observed_counts.copy()
        with subprocess.Popen(
            [BELFRY, "backup", "--db=game.db", "saved.db"], cwd=self.directory, stdout=subprocess.DEVNULL
        ) as backup:
            while backup.poll() is None:
                self.generate_load(random.Random(4), 0.02)
        self.assertEqual(backup.returncode, 0)
        self.server.kill()
        self.stop_and_drain_clients()
        for path in self.directory.glob("game.db*"):
            path.unlink()
        shutil.copy(self.directory / "saved.db", self.database)
        self.observed_counts = observed_before_backup
        self.restart_and_verify()

    def test_shutdown_signal_under_load_notifies_players_and_compacts_change_log(self):
        for signal_number in signal.SIGTERM, signal.SIGINT:
            self.generate_load(random.Random(2), 0.05)
            self.server.stop(signal_number)
            for player in self.players.values():
                output = player.read_until_closed()
                self.record_observed_trades(output)
                self.assertIn(b"The server is stopping. Everything is saved.", output)
            self.assertEqual([path.name for path in self.directory.glob("game.db*")], ["game.db"])
            with closing(sqlite3.connect(self.database)) as database:
                self.assertEqual(database.execute("SELECT count(*) FROM changes").fetchone(), (0,))
            self.restart_and_verify()
