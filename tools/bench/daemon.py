"""Measures the latency of 1,000 active players during a login flood, a non-reading client, @backup and @restart."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from harness import PASSWORD, Player, Server, create_game_directory, measure_wall_seconds, print_result, serve_world
from player_group import WORLD_SOURCE, PlayerGroup, connect

PLAYER_COUNT = 1000
OBJECT_COUNT = 100_000
DURATION_SECONDS = 10


def flood_logins(port: int) -> None:
    """Keeps up to 100 password hashes queued by creating accounts. The server's rate limits must be off."""
    for round_number in range(1000):
        connections = [connect(port) for _ in range(100)]
        for number, connection in enumerate(connections):
            connection.sendall(f"create Flood{round_number}x{number} {PASSWORD}\r\nquit\r\n".encode())
        for connection in connections:
            while connection.recv(1 << 16):
                pass
            connection.close()


def send_without_reading(port: int) -> None:
    """Requests 2 MB of output per second and never reads it. Reconnects whenever the server closes the connection."""
    for number in range(1000):
        with connect(port, receive_buffer=4096) as connection, suppress(OSError):
            connection.sendall(f"create Deaf{number} {PASSWORD}\r\n".encode())
            while True:
                connection.sendall(b"think " + b"word " * 2000 + b"\r\n")
                time.sleep(0.005)


def print_latencies(label: str, latencies: list[float]) -> None:
    for name, quantile in ("p50", 0.5), ("p99", 0.99), ("slowest", 1):
        print_result(f"{label}: {name}", 1000 * latencies[int(quantile * (len(latencies) - 1))], "ms")


def run_load_during(group: PlayerGroup, disturbance: Callable[[int], None]) -> list[float]:
    process = multiprocessing.get_context("spawn").Process(target=disturbance, args=(group.port,), daemon=True)
    process.start()
    latencies = group.run_load(DURATION_SECONDS)
    if not process.is_alive():
        raise SystemExit(f"{disturbance.__name__} ended early.")
    process.kill()
    process.join()
    return latencies


def measure_player_latency() -> None:
    with create_game_directory({"keep/main.lua": WORLD_SOURCE}) as directory:
        (directory / "belfry.conf").write_text("password.cost = min\n")
        with Server(directory, base_settings=["limits.rate=off"]) as server:
            admin = server.connect_admin()
            group = PlayerGroup(server.port, admin, PLAYER_COUNT)
            group.run_load(2)
            print_latencies("Undisturbed", group.run_load(DURATION_SECONDS))
            print_latencies("Beside a client that never reads", run_load_during(group, send_without_reading))
            for command in "@backup", "@restart":
                admin.send_lines(command)
                print_latencies(f"During {command}", group.run_load(DURATION_SECONDS / 2))
            (directory / "belfry.conf").write_text("password.cost = normal\n")
            server.process.send_signal(signal.SIGHUP)
            print_latencies("During a login flood", run_load_during(group, flood_logins))
            print_result("Players dropped", group.dropped_count, "")
        for expected_text in "stopped reading", "and verified", f"Restarted, with {PLAYER_COUNT + 1}", "Flood0x":
            if expected_text not in (directory / "log").read_text():
                raise SystemExit(f"The log lacks {expected_text!r}, so the corresponding measurement is invalid.")


def measure_large_game() -> None:
    spawn_code = 'for i = 1, 500 do local s = spawn("spark") s.mass, s.age, s.owner = i, i + 0.5, self end'
    with serve_world(WORLD_SOURCE) as server:
        admin = server.connect_admin()
        for _ in range(OBJECT_COUNT // 500):
            admin.expect("=> nil", f"@eval {spawn_code}")
        admin.send_lines("@backup")
        print_result(
            f"@backup of {OBJECT_COUNT:,} objects",
            measure_wall_seconds(lambda: read_until(admin, b"and verified")),
            "s",
        )
        admin.send_lines("@restart")
        print_result(
            "@restart of that game: dry run", measure_wall_seconds(lambda: read_until(admin, b"Stay connected")), "s"
        )
        print_result("@restart of that game: pause", measure_wall_seconds(lambda: read_until(admin, b"is back")), "s")


def read_until(player: Player, expected: bytes) -> None:
    output = b""
    while expected not in output:
        if not (byte := player.socket.recv(1)):
            raise SystemExit(f"The server closed the connection after {output!r}")
        output += byte


if __name__ == "__main__":
    measure_player_latency()
    measure_large_game()
