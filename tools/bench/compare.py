"""Compares Belfry with the floor, a baseline server that sends the same bytes and does no other work.

The servers alternate. Each run uses a new server process, pinned to one core, with the load generator on another.
Each value is the median of the runs. A missing reply or broadcast line fails the benchmark.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import FAST_SETTINGS

WORLD_DIRECTORY = Path(__file__).resolve().parent / "world"


class Workload(NamedTuple):
    options: str
    labels: dict[str, str] = {"cpu_us": "CPU us a command"}


WORKLOADS = {
    **{name: Workload(f"--workload {name}") for name in ("chat", "ring", "walk", "crowd")},
    **{f"{name}-burst": Workload(f"--workload {name} --burst 8") for name in ("chat", "ring", "walk")},
    "idle": Workload("--workload idle", {"rss_mib": "resident MiB"}),
    "latency": Workload("--workload ring --rate 1000", {"p50_ms": "median ms, ring at 1,000/s", "p99_ms": "p99 ms"}),
}


def pin_to_core(core_index: int, command: list[str]) -> list[str]:
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "--cpu-list", str(cores[core_index % len(cores)]), *command]


def build_server_command(name: str, options: argparse.Namespace, directory: str) -> list[str]:
    if name == "Floor":
        return [str(options.build / "floor")]
    if name == "Peer":
        return shlex.split(options.peer)
    belfry, settings = str(options.build / "belfry"), [f"--set={setting}" for setting in [*FAST_SETTINGS, *options.set]]
    return [belfry, "serve", "--port=0", f"--world={WORLD_DIRECTORY}", f"--db={directory}/bench.db", *settings]


def run_once(name: str, options: argparse.Namespace, load_options: list[str]) -> dict[str, float]:
    mudload = str(options.build / "mudload")
    # The system's temporary directory can be in memory, where a commit costs nothing, so use the build directory.
    with tempfile.TemporaryDirectory(dir=options.build) as directory, open(f"{directory}/log", "w+") as log:
        command = pin_to_core(0, build_server_command(name, options, directory))
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                for line in server.stdout or ():
                    if ready := re.search(r" ready telnet=\S+:(\d+)", line):
                        load_command = [mudload, f"--port={ready[1]}", f"--pid={server.pid}", *load_options]
                        result = subprocess.run(pin_to_core(1, load_command), stdout=subprocess.PIPE)
                        if result.returncode == 0:
                            return dict(json.loads(result.stdout))
                        break
            finally:
                server.kill()
        log.seek(0)
        sys.exit(f"{name} failed {' '.join(load_options)}. End of its log:\n{log.read()[-2000:]}")


def print_row(workload: str, metric: str, *cells: str) -> None:
    print(f"| {workload:<10} | {metric:<26} |", *(f"{cell:>7} |" for cell in cells), flush=True)


def compare_servers(name: str, servers: list[str], options: argparse.Namespace) -> None:
    load_options = [*WORKLOADS[name].options.split(), f"--seconds={options.seconds}"]
    if options.clients:
        load_options.append(f"--clients={options.clients}")
    runs = [[run_once(server, options, load_options) for server in servers] for _ in range(options.runs)]
    for metric, label in WORKLOADS[name].labels.items():
        floor, *others = (statistics.median(run[metric] for run in server_runs) for server_runs in zip(*runs))
        cells = [cell for other in others for cell in (f"{other:.2f}", f"{other / floor:.2f}" if floor else "")]
        print_row(name, label, f"{floor:.2f}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser("tools/bench/run", description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), help="default: all")
    parser.add_argument("--seconds", type=float, default=5, help="duration of each run (default: 5)")
    parser.add_argument("--runs", type=int, default=3, help="runs per server (default: 3)")
    parser.add_argument("--clients", type=int, help="client count (default: set by each workload)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a Belfry setting")
    parser.add_argument(
        "--peer",
        metavar="COMMAND",
        help='another server of the same game, which prints "peer ready telnet=127.0.0.1:PORT" once it listens',
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.runs < 1 or not 0 < options.seconds <= 600:
        parser.error("--runs must be at least 1, and --seconds must be above 0 and at most 600")
    servers = ["Floor", "Belfry", *["Peer"] * bool(options.peer)]
    headings = ["Floor", *(heading for server in servers[1:] for heading in (server, "Ratio"))]
    print_row("Workload", "Figure", *headings)
    print_row("-" * 10, "-" * 26, *["------:"] * len(headings))
    for name in options.workloads:
        compare_servers(name, servers, options)


if __name__ == "__main__":
    main()
