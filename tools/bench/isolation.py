"""Measures a bystander's wait while 32 players run expensive commands and a builder runs expensive scripts."""

import argparse
import multiprocessing
import random
import selectors
import socket
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import NamedTuple

from harness import Player, Server, measure_wall_seconds, print_result, serve_world
from sandbox import RUNAWAY_SCRIPTS

PLAYER_COUNT, PEBBLE_COUNT = 32, 3000
DONE_LINE, DONE_OUTPUT = "think done", b"You think: done"

WORLD_SOURCE = """return {
  Def.Room { Name = "hall", Title = "Hall", Start = true, Exits = { east = "study", west = "yard", north = "hall" } },
  Def.Room { Name = "yard", Title = "Yard", Def.Thing { Name = "wand", Brief = "a wand" } },
  Def.Room { Name = "study", Title = "Study", Def.Thing { Name = "pen", Brief = "a pen" } },
  Def.Thing { Name = "pebble", Brief = "a pebble", Template = true },
}"""

# Each player defines these aliases, of limits.line_commands commands each.
ALIASES = {
    "hoard": ";".join(["take all;drop all"] * 25),
    "survey": ";".join(["look;examine 2999.pebble;take xyzzy;map;help"] * 10),
}
TAKE_LINES = ["hoard"]
MIXED_LINES = ["hoard", "survey", "50n", "say " + "word " * 3000, "take " + ", ".join(["pebble"] * 32), "x" * 16000]
RUN_SCRIPT_TEMPLATE = "@script wand lua:react-post:touch = %s\r\ntouch wand"
RUNAWAY_LINES = [RUN_SCRIPT_TEMPLATE % code.replace("self:", "actor:") for code in RUNAWAY_SCRIPTS.values()]
TIMER_SCRIPTS = [
    "local function fork() after(0.05, fork) after(0.05, fork) end fork()",
    "for _ = 1, 100 do after(0.05, function() while true do for _ = 1, 2e5 do end wait(0.05) end end) end",
]
TIMER_LINES = [RUN_SCRIPT_TEMPLATE % code for code in TIMER_SCRIPTS]


class Workload(NamedTuple):
    label: str
    player_lines: Sequence[str] = ()  # Each player sends these in rotation.
    builder_lines: Sequence[str] = ()  # The builder sends these in rotation.
    setup_lines: Sequence[str] = ()  # The builder sends these once.


WORKLOADS = [
    Workload("Undisturbed"),
    Workload("Aliases of take all and drop all", player_lines=TAKE_LINES),
    Workload("Mixed expensive commands", player_lines=MIXED_LINES),
    Workload("A timer that sets two timers", setup_lines=TIMER_LINES[:1]),
    Workload("Runaway scripts", builder_lines=RUNAWAY_LINES),
    Workload("All of these", MIXED_LINES, RUNAWAY_LINES, TIMER_LINES),
]


class LoadClient:
    """Sends `lines` in rotation, each when the previous one has finished, and discards the output."""

    def __init__(self, client_socket: socket.socket, lines: Sequence[str], first_index: int) -> None:
        self.socket, self.lines, self.index, self.tail = client_socket, lines, first_index, b""

    def send_next_line(self) -> None:
        self.socket.sendall(f"{self.lines[self.index % len(self.lines)]}\r\n{DONE_LINE}\r\n".encode())
        self.index += 1

    def receive_output(self) -> None:
        if not (chunk := self.socket.recv(1 << 20)):
            raise SystemExit("The server closed a connection of the load.")
        output = self.tail + chunk
        self.tail = output[1 - len(DONE_OUTPUT) :]
        if DONE_OUTPUT in output:
            self.send_next_line()


def run_load(clients: list[LoadClient], stop_pipe: Connection, timeout_seconds: float) -> None:
    """Runs `clients` until `stop_pipe` is readable, or for `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    with selectors.DefaultSelector() as selector:
        selector.register(stop_pipe, selectors.EVENT_READ)
        for client in clients:
            selector.register(client.socket, selectors.EVENT_READ, client)
            if client.lines:
                client.send_next_line()
        while time.monotonic() < deadline:
            for key, _ in selector.select(1):
                if key.data is None:
                    return
                key.data.receive_output()
    raise SystemExit(f"The load was not stopped within {timeout_seconds} s.")


def create_load_clients(server: Server, workload: Workload) -> list[LoadClient]:
    admin = server.connect_admin()
    builder = Player(server.port, "Builder")
    builder.run_commands("west")
    admin.run_commands("@role Builder builder", "@grant Builder keep")
    for _ in range(PEBBLE_COUNT // 100):
        admin.expect("=> nil", '@eval for _ = 1, 100 do spawn("pebble", self.room) end')
    admin.socket.close()
    players = [Player(server.port, f"Player{index}") for index in range(PLAYER_COUNT)]
    for player in players:
        player.run_commands(*(f"alias {name} = {commands}" for name, commands in ALIASES.items()))
        player.expect("hoard", "alias")
    for line in workload.builder_lines:
        builder.expect("Saved", line)
    for line in workload.setup_lines:
        if "Saved" not in (output := builder.run_commands(line)) or "Script error" in output:
            raise SystemExit(f"{line!r} failed: {output[-500:]!r}")
    clients = [LoadClient(player.socket, workload.player_lines, index) for index, player in enumerate(players)]
    return [*clients, LoadClient(builder.socket, workload.builder_lines, 0)]


def measure_waits(workload: Workload, duration_seconds: float) -> list[float]:
    """Returns the sorted waits, in seconds, of a player in another room whose commands each need a commit."""
    with serve_world(WORLD_SOURCE, "script.failures=1000000") as server:
        bystander = Player(server.port, "Bystander")
        bystander.expect("Study", "east")
        stop_reader, stop_writer = multiprocessing.Pipe(duplex=False)
        # The load has its own process, so that reading its output cannot delay the bystander's measurement.
        load = multiprocessing.get_context("fork").Process(
            target=run_load,
            args=(create_load_clients(server, workload), stop_reader, duration_seconds + 120),
            daemon=True,
        )
        load.start()
        waits: list[float] = []
        deadline, rng = time.monotonic() + duration_seconds, random.Random(1)
        while not waits or time.monotonic() < deadline:
            time.sleep(rng.uniform(0.002, 0.02))
            verb = "drop" if len(waits) % 2 else "take"
            waits.append(measure_wall_seconds(lambda: bystander.expect(f"You {verb}", f"{verb} pen")))
        stop_writer.send(None)
        load.join()
        if load.exitcode:
            raise SystemExit(f"The load of {workload.label!r} failed, so its measurement is invalid.")
    return sorted(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="the duration of each workload (default: 10)")
    duration_seconds = parser.parse_args().seconds
    for workload in WORKLOADS:
        waits = measure_waits(workload, duration_seconds)
        for name, quantile in ("median", 0.5), ("p99", 0.99), ("longest", 1):
            print_result(f"{workload.label}: {name}", 1000 * waits[int(quantile * (len(waits) - 1))], "ms")


if __name__ == "__main__":
    main()
