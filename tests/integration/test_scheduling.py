"""The daemon divides its time between connections and timers. The tests observe the order of work, not its speed."""

from socket import SHUT_WR
from urllib.request import ProxyHandler, build_opener

from harness import FAILING_DISK_ENVIRONMENT, TIMEOUT_SECONDS, ServerTest, wait_until

WORLD_SOURCE = """return {
  Def.Room { Name = "hall", Title = "Hall", Start = true },
  Def.Thing { Name = "pebble", Brief = "a pebble", Template = true },
  Def.Verb { Name = "grind", ToActor = "You grind.", Effect = function() for _ = 1, 200000 do end end },
}"""
PEBBLE_COUNT = 1000


class Scheduling(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)

    def start_server_with_pebbles(self, settings=None):
        server = self.start_server(settings)
        ann = server.connect_admin("Ann")
        ann.run_commands(*[f'@eval for _ = 1, {PEBBLE_COUNT // 4} do spawn("pebble", self.room) end'] * 4)
        return server

    def test_cheap_lines_overtake_fewer_expensive_lines(self):
        server = self.start_server()
        ann, bob = server.connect_player("Ann"), server.connect_player("Bob")
        with server.suspended():
            ann.send_lines(*["grind"] * 500)
            bob.send_lines(*["think"] * 600, "say overtaken")
        ann.expect("overtaken")
        self.assertIn(b"You grind.", ann.sync())

    def test_other_player_runs_between_actions_and_later_lines_wait(self):
        recording = self.directory / "game.rec"
        server = self.start_server_with_pebbles({"record.file": recording})
        bob, cat = server.connect_player("Bob"), server.connect_player("Cat")
        with server.suspended():
            bob.send_lines("take all", "think later")
            cat.send_lines("think first", "say between")
        before, after = bob.expect("between"), bob.expect("You think: later")
        self.assertIn(b"You take", after)
        self.assertEqual((before + after).count(b"You take"), PEBBLE_COUNT)
        server.stop()
        self.assertIn("Identical", self.run_expecting_success("replay", recording))

    def test_pending_work_finishes_after_client_closes_its_sending_side(self):
        bob = self.start_server_with_pebbles().connect_player("Bob")
        bob.send_lines("take all")
        bob.socket.shutdown(SHUT_WR)
        self.assertEqual(bob.read_until_closed().count(b"You take"), PEBBLE_COUNT)

    def test_timer_backlog_waits_for_commit(self):
        server = self.start_server({"zone.turn_steps": 1000, "metrics.port": 9}, env=FAILING_DISK_ENVIRONMENT)
        ann = server.connect_admin("Ann")
        (self.directory / "hold-sync").touch()
        self.addCleanup((self.directory / "hold-sync").unlink, missing_ok=True)
        ann.send_lines('@eval for _ = 1, 50 do after(0.05, function() for _ = 1, 2000 do end Trace "TICK" end) end')
        wait_until(lambda: "Trace: TICK" in server.read_log(), "the first timer")
        # Each request takes the event loop through at least one iteration.
        for _ in range(5):
            url = f"http://127.0.0.1:{server.ports['metrics']}/metrics"
            build_opener(ProxyHandler({})).open(url, timeout=TIMEOUT_SECONDS).close()
        self.assertEqual(server.read_log().count("Trace: TICK"), 1)
        (self.directory / "hold-sync").unlink()
        wait_until(lambda: server.read_log().count("Trace: TICK") == 50, "the remaining timers")
