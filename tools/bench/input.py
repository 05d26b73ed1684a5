"""Measures the cost of recording, replay and idle state machines. Needs mudload, which tools/bench/run builds."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path

from harness import (
    BELFRY,
    HALL_TEMPLATE,
    Player,
    Server,
    create_game_directory,
    print_result,
    read_lua_files,
    run_belfry,
    serve_world,
)

WORLD_FILES = read_lua_files(Path(__file__).resolve().parent / "world")

STATE_MACHINE_SOURCE = """Def.States { Start = "ready", States = { ready = {
  { Input = "jab", Command = function(_, params) params.actor:tell "You jab." end },
  { Motion = "back forward jab", To = "ready" } } } }"""


def measure_command_cpu_us(directory: Path, workload: str, *settings: str) -> float:
    with Server(directory, *settings) as server:
        mudload_command = [str(BELFRY.parent / "mudload"), f"--port={server.port}", f"--pid={server.process.pid}"]
        result = subprocess.run(
            [*mudload_command, f"--workload={workload}", "--seconds=5"], stdout=subprocess.PIPE, check=True
        )
    return float(json.loads(result.stdout)["cpu_us"])


def measure_recording(workload: str, run_count: int) -> None:
    overheads, rates, sizes = [], [], []
    for _ in range(run_count):
        with create_game_directory(WORLD_FILES) as directory:
            baseline_us = measure_command_cpu_us(directory, workload)
        with create_game_directory(WORLD_FILES) as directory:
            overheads.append(
                100
                * (measure_command_cpu_us(directory, workload, f"record.file={directory}/game.rec") / baseline_us - 1)
            )
            seconds, output = run_belfry("replay", directory / "game.rec")
            command_count = int(re.findall(r"(\d+) were commands", output)[0])
            rates.append(command_count / seconds / 1000)
            sizes.append((directory / "game.rec").stat().st_size / command_count)
    print_result(f"{workload}: CPU that recording adds", statistics.median(overheads), "%")
    print_result(f"{workload}: recording's size a command", statistics.median(sizes), "B")
    print_result(f"{workload}: commands replayed a CPU second, boot included", statistics.median(rates), "k")


def measure_idle_state_machines() -> None:
    with serve_world(f'return {{ {HALL_TEMPLATE % STATE_MACHINE_SOURCE}, Def.Inputs {{ "jab" }} }}') as server:
        players = [Player(server.port, f"P{number}") for number in range(200)]
        for player in players:
            player.expect("You jab.", "jab")
        time.sleep(8)  # Lets idle compaction finish before the measurement.
        print_result(
            "CPU in 5 s with 200 idle players in states",
            1000 * server.measure_cpu_seconds(lambda: time.sleep(5), 1),
            "ms",
        )


if __name__ == "__main__":
    measure_recording("ring", 7)
    measure_recording("chat", 3)
    measure_idle_state_machines()
