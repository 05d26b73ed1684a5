"""Shared by the benchmark scripts: a server on 127.0.0.1, player connections, measurement and table output."""

import json
import os
import re
import resource
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

BELFRY = Path(os.environ.get("BELFRY", Path(__file__).resolve().parents[2] / "build" / "belfry")).resolve()
FAST_SETTINGS = ["limits.rate=off", "password.cost=min"]
PASSWORD = "tall-green-kettle"
HALL_TEMPLATE = 'Def.Room { Name = "hall", Title = "Hall", Start = true, %s }'


def encode_gmcp_subscription(packages: list[str]) -> bytes:
    """Returns the bytes that a client sends to enable GMCP and subscribe to `packages`."""
    return b"\xff\xfd\xc9\xff\xfa\xc9Core.Supports.Set %b\xff\xf0" % json.dumps(packages).encode()


class Player:
    def __init__(self, port: int, name: str, login_command: str = "create") -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.run_commands(f"{login_command} {name} {PASSWORD}")

    def send_lines(self, *lines: str) -> None:
        self.socket.sendall("".join(line + "\r\n" for line in lines).encode())

    def run_commands(self, *lines: str) -> str:
        """Sends `lines`, waits until they have run, and returns all output received."""
        self.send_lines(*lines, "think done")
        output, chunk = bytearray(), b""
        while b"You think: done" not in output[-len(chunk) - 32 :]:
            chunk = self.socket.recv(1 << 20)
            if not chunk:
                raise SystemExit(f"The server closed the connection after {output[-500:]!r}")
            output += chunk
        return output.decode(errors="replace")

    def expect(self, expected: str, *lines: str) -> None:
        if expected not in (output := self.run_commands(*lines)):
            raise SystemExit(f"Expected {expected!r}, but received {output[-500:]!r}")


class Server:
    def __init__(self, directory: Path, *settings: str, base_settings: Sequence[str] = FAST_SETTINGS) -> None:
        options = [
            f"--world={directory}/world",
            f"--db={directory}/game.db",
            *(f"--set={setting}" for setting in [*base_settings, *settings]),
        ]
        start_time = time.monotonic()
        with (directory / "log").open("a") as log:
            self.process = subprocess.Popen(
                [BELFRY, "serve", "--port=0", *options], stdout=subprocess.PIPE, stderr=log, text=True, cwd=directory
            )
        self.claim_command = ""
        for line in self.process.stdout or ():
            if claim := re.search(r"@claim \w+", line):
                self.claim_command = claim[0]
            if ready := re.search(r" ready telnet=\S+:(\d+)", line):
                self.port, self.boot_seconds = int(ready[1]), time.monotonic() - start_time
                self.ports = {name: int(port) for name, port in re.findall(r"(\w+)=\S+:(\d+)", line)}
                return
        raise SystemExit(f"The server did not start:\n{(directory / 'log').read_text()[-2000:]}")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            self.process.communicate()

    def connect_admin(self) -> Player:
        player = Player(self.port, "Admin", "create" if self.claim_command else "connect")
        player.run_commands(self.claim_command)
        return player

    def read_cpu_seconds(self, game_thread_only: bool = False) -> float:
        """Returns the CPU time of all threads, or of the game thread, which is the only one that delays commands."""
        # The kernel updates schedstat when a thread stops running, which can be well after its last reply was sent.
        for _ in range(1000):
            time.sleep(0.0005)
            if Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(") ")[2][0] != "R":
                break
        thread_id_pattern = self.process.pid if game_thread_only else "*"
        threads = Path(f"/proc/{self.process.pid}/task").glob(f"{thread_id_pattern}/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def read_resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def measure_cpu_seconds(
        self, action: Callable[[], object], run_count: int = 5, game_thread_only: bool = False
    ) -> float:
        """Calls `action` `run_count` times, and returns the median CPU time that the server used during a call."""
        samples = []
        for _ in range(run_count):
            before = self.read_cpu_seconds(game_thread_only)
            action()
            samples.append(self.read_cpu_seconds(game_thread_only) - before)
        return statistics.median(samples)


def run_belfry(*arguments: object) -> tuple[float, str]:
    """Runs a belfry subcommand that must succeed. Returns its CPU time in seconds and its stdout."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run([BELFRY, *map(str, arguments)], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode:
        raise SystemExit(f"belfry {arguments[0]} failed:\n{(result.stdout + result.stderr)[-2000:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result.stdout


def read_lua_files(directory: Path) -> dict[str, str]:
    return {str(path.relative_to(directory)): path.read_text() for path in directory.rglob("*.lua")}


@contextmanager
def create_game_directory(files: dict[str, str]) -> Iterator[Path]:
    """Creates a temporary directory whose world/ subdirectory contains `files`, a map from path to text."""
    # The system's temporary directory can be in memory, where a commit costs nothing, so use the build directory.
    with tempfile.TemporaryDirectory(dir=BELFRY.parent) as directory:
        for path, text in files.items():
            (Path(directory) / "world" / path).parent.mkdir(parents=True, exist_ok=True)
            (Path(directory) / "world" / path).write_text(text)
        yield Path(directory)


@contextmanager
def serve_world(source: str, *settings: str) -> Iterator[Server]:
    """Serves a new game whose only world file contains `source`."""
    with create_game_directory({"keep/main.lua": source}) as directory, Server(directory, *settings) as server:
        yield server


def measure_wall_seconds(action: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    action()
    return time.perf_counter() - start_time


def print_result(label: str, value: float, unit: str) -> None:
    print(f"| {label:<64} | {value:>9.4g} {unit:<3} |", flush=True)


def print_scaling_heading(label: str, *dimensions: str) -> None:
    print(f"\n| {label:<64} |{'usual':>9} |" + "".join(f"{dimension:>9} | ratio |" for dimension in dimensions))
    print(f"|{'-' * 66}|---------:|" + "---------:|------:|" * len(dimensions))


def print_scaling_row(label: str, baseline: float, *scaled_values: float) -> None:
    """Prints `baseline`, then each of `scaled_values` with its ratio to `baseline`."""

    def format_value(value: float) -> str:
        return f"{value:>9,.0f}" if value >= 100 else f"{value:>9.3g}"

    cells = "".join(f"{format_value(value)} |{value / baseline if baseline else 0:>6.1f} |" for value in scaled_values)
    print(f"| {label[:64]:<64} |{format_value(baseline)} |{cells}", flush=True)
