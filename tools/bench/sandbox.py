"""Measures the cost of a script call, the latency caused by runaway scripts, and the cost of pending timers."""

import time

from harness import HALL_TEMPLATE, Player, measure_wall_seconds, print_result, serve_world

RUNAWAY_SCRIPTS = {
    "endless loop": "while true do end",
    "endless loop of pcalls": "while true do pcall(function() while true do end end) end",
    "endless recursion": "local function f() return 1 + f() end f()",
    "backtracking pattern": '("a"):rep(40):find(("a*"):rep(20) .. "b")',
    "growing table": "local t = {} for i = 1, 1e9 do t[i] = { i } end",
    "doubling string": 'local s = "x" while true do s = s .. s end',
    "comparing long strings": 'local s = ("x"):rep(1e6) local a, b = s .. s, s .. s while a <= b do end',
    "endless spawning": 'while true do spawn("pebble", self.room) end',
    "endless output": 'while true do self:tell(("x"):rep(1000)) end',
    "endless actions": 'while true do self:perform("look") end',
}
WITNESS_SCRIPTS = {
    "reads an unchanged property": "return self.heard >= 0",
    "reads a field that differs on each object": "return self.id > 0",
    "adds one to a property": "self.heard = self.heard + 1",
}
PEBBLE_SOURCE = 'Def.Thing { Name = "pebble", Brief = "a pebble", Template = true }'
WITNESS_COUNT, COMMAND_COUNT = 1000, 200


def measure_runaway_scripts() -> None:
    with serve_world(f"return {{ {HALL_TEMPLATE % ''}, {PEBBLE_SOURCE} }}", "script.failures=1000") as server:
        admin, other_player = server.connect_admin(), Player(server.port, "Other")
        for name, code in RUNAWAY_SCRIPTS.items():
            latencies = []
            for _ in range(5):
                admin.send_lines(f"@eval {code}")
                latencies.append(measure_wall_seconds(other_player.run_commands))
                admin.expect("Script error")
            print_result(f"Another player waits, at worst: {name}", 1000 * max(latencies), "ms")


def measure_script_calls() -> None:
    def measure_commands(script: str) -> float:
        gnome = f'Def.Being {{ Name = "gnome", Brief = "a gnome", Template = true, {script} }}'
        verb = 'Def.Verb { Name = "drone", ToActor = "You drone." }'
        with serve_world(f"return {{ {HALL_TEMPLATE % ''}, {gnome}, {verb} }}") as server:
            admin = server.connect_admin()
            admin.expect("=> nil", f'@eval for _ = 1, {WITNESS_COUNT} do spawn("gnome", self.room) end')
            # Measure with an ordinary player: the scripts that a builder's command runs are recorded for @why.
            player = Player(server.port, "Player")
            return server.measure_cpu_seconds(lambda: player.expect("You drone.", *["drone"] * COMMAND_COUNT), 9)

    baseline_seconds = measure_commands("")
    for description, body in WITNESS_SCRIPTS.items():
        extra_seconds = (
            measure_commands(f'Props = {{ heard = 0 }}, ["lua:witness:drone"] = function(self) {body} end')
            - baseline_seconds
        )
        print_result(
            f"A script that {description}, dispatch included",
            1e9 * extra_seconds / (WITNESS_COUNT * COMMAND_COUNT),
            "ns",
        )


def measure_idle_timers() -> None:
    with serve_world(f"return {HALL_TEMPLATE % ''}") as server:
        admin = server.connect_admin()
        for _ in range(200):
            admin.expect("=> nil", '@eval for i = 1, 500 do after("1d", function() self.rung = i end) end')
        time.sleep(8)  # Lets idle compaction finish before the measurement.
        print_result(
            "CPU in 5 s with 100,000 timers pending", 1000 * server.measure_cpu_seconds(lambda: time.sleep(5), 1), "ms"
        )


if __name__ == "__main__":
    measure_script_calls()
    measure_runaway_scripts()
    measure_idle_timers()
