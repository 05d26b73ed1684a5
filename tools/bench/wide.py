"""Measures every feature at the usual size, and with ten times as much world, room contents or data.

Each value is CPU time. Its ratio to the usual size should be near 1, or near 10 if the work is ten times as large.
"""

import argparse
import itertools
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmark_world import BASELINE_SIZE, DIMENSIONS, BenchmarkGame, WorldSize, scale_tenfold, start_benchmark_game
from clients import measure_client_types
from harness import Player, Server, print_scaling_heading, print_scaling_row, run_belfry

FEATURES_PATH = Path(__file__).resolve().parent / "features.txt"
LUA_LOCALS = "hall lamp lever ledger heirloom gnome moods barrel block dummy".split()
BUILD_CALL_TEMPLATE = b"\xff\xfa\xc9Belfry.Build %b\xff\xf0"
MIN_SAMPLE_SECONDS, MAX_REPEAT_COUNT, MAX_LUA_LOOP_COUNT = 0.001, 64, 4096
# Output that marks a failed step, with a command line or call that must produce it.
ERROR_MARKERS = {
    "Script error in": '@eval error "deliberate"',
    '"ok":false': 'build {"call": "examine", "object": "xyzzy"}',
    "Usage: @": "@set",
}

serial_numbers = itertools.count(1)


def is_row(line: str) -> bool:
    return line[:1] not in ("", "#", "[")


def generate_batches(game: BenchmarkGame, steps: list[str], repeat_count: int) -> Iterator[tuple[Player, list[str]]]:
    """Yields (player, lines) for the steps that are command lines, and runs the other steps itself.

    Consecutive lines from one player form one batch.
    """
    sender, lines = game.admin, list[str]()
    for step in steps * repeat_count:
        step = step.replace("$N", str(number := next(serial_numbers)))
        word, _, argument = step.partition(" ")
        player = game.admin if word[0] == "@" else game.players.get(word[:-1], game.players["Ann"])
        if lines and (player is not sender or word in ("write", "alone")):
            yield sender, lines
            lines = []
        if word == "write":
            game.rewrite_zone(number, argument)
        elif word == "login":
            visitor = Player(game.server.port, argument, "connect")
            visitor.send_lines("quit")
            with visitor.socket, visitor.socket.makefile("rb") as stream:
                stream.read()
        elif word == "build":
            game.admin.socket.sendall(BUILD_CALL_TEMPLATE % argument.replace("$ZONE", game.zone_reference).encode())
        else:
            sender = player
            lines.append(argument if word == "alone" or word[-1] == ":" else step)
    yield sender, lines


def run_steps(game: BenchmarkGame, steps: str, repeat_count: int) -> str:
    """Runs `steps`, which are separated by " ; ", and returns the output that their senders received."""
    batches = generate_batches(game, steps.split(" ; "), repeat_count)
    return "".join(player.run_commands(*lines) for player, lines in batches)


def run_row(game: BenchmarkGame, row: str, repeat_count: int) -> None:
    steps, _, expected = row.partition(" => ")
    if row.startswith("lua "):
        declarations = "".join(f'local {name} = find "{name}" ' for name in LUA_LOCALS)
        game.run_lua(f'{declarations} local ann = find_player "Ann" for i = 1, {repeat_count} do {row[4:]} end')
        return
    output = run_steps(game, steps, repeat_count)
    if expected not in output or any(marker in output for marker in ERROR_MARKERS):
        raise SystemExit(f"{row}\nUnexpected output: {output[-700:]}")


def measure_row_seconds(game: BenchmarkGame, row: str, repeat_count: int, run_count: int) -> float:
    game.discard_output()
    return game.server.measure_cpu_seconds(lambda: run_row(game, row, repeat_count), run_count, game_thread_only=True)


def measure_row_costs(games: list[BenchmarkGame], row: str) -> list[float]:
    """Returns the game thread's CPU time for one run of `row` in each game, in microseconds.

    The row is repeated until a sample in the first game takes MIN_SAMPLE_SECONDS, or the repeat limit is reached.
    """
    repeat_count, max_repeat_count = 1, MAX_LUA_LOOP_COUNT if row.startswith("lua ") else MAX_REPEAT_COUNT
    while repeat_count < max_repeat_count and any(
        measure_row_seconds(games[0], row, repeat_count, 1) < MIN_SAMPLE_SECONDS for _ in range(2)
    ):
        repeat_count *= 4
    return [1e6 * measure_row_seconds(game, row, repeat_count, 3) / repeat_count for game in games]


def measure_features(games: dict[str, BenchmarkGame], pattern: str) -> None:
    heading = ""
    for row in FEATURES_PATH.read_text().splitlines():
        if row.startswith("["):
            heading = row.strip("[]")
        elif is_row(row) and re.search(pattern, row):
            if heading:
                print_scaling_heading(f"{heading}, µs", *list(games)[1:])
            heading = ""
            print_scaling_row(
                row.partition(" => ")[0].removeprefix("lua "), *measure_row_costs(list(games.values()), row)
            )


def verify_features() -> None:
    rows = list(filter(is_row, FEATURES_PATH.read_text().splitlines()))
    with start_benchmark_game(BASELINE_SIZE | {"zones": 3, "accounts": 8, "players": 10}) as game:
        for row in rows:
            run_row(game, row, 1)
        for marker, step in ERROR_MARKERS.items():
            if marker not in (output := run_steps(game, step, 1)):
                raise SystemExit(f"ERROR_MARKERS is out of date: expected {marker!r} from {step}, but got {output!r}")
    print(f"All {len(rows)} rows were answered.")


def measure_subcommand_costs(game: BenchmarkGame) -> dict[str, float]:
    """Returns the CPU seconds of each subcommand, by name. Stops the server of `game`."""
    directory, world, database = game.directory, game.directory / "world", f"--db={game.directory}/game.db"
    (directory / "look.scenario").write_text("Ann joins\nAnn> look\nAnn sees Exits\n")
    costs = {"serve, the first time": game.boot_cpu_seconds}
    costs["export"] = run_belfry("export", database, directory / "export")[0]
    costs["backup"] = run_belfry("backup", database, directory / "backup.db")[0]
    game.server.stop()
    with Server(directory, f"record.file={directory}/game.rec") as server:
        costs["serve, again"] = server.read_cpu_seconds()
    commands: list[list[object]] = [
        ["check", world],
        ["test", f"--world={world}", directory / "look.scenario"],
        ["replay", directory / "game.rec"],
        ["account", database, "list"],
        ["signals", f"--world={world}"],
        ["settings"],
        ["init", directory / "new"],
    ]
    for arguments in commands:
        costs[str(arguments[0])] = run_belfry(*arguments)[0]
    return costs


def measure_subcommands(games: dict[str, BenchmarkGame]) -> None:
    print_scaling_heading("Subcommands, ms", *list(games)[1:])
    costs = [measure_subcommand_costs(game) for game in games.values()]
    for name in costs[0]:
        print_scaling_row(f"belfry {name}", *(1000 * game_costs[name] for game_costs in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", help="time only the rows of features.txt that match this regular expression"
    )
    parser.add_argument("--scenes", nargs="*", choices=DIMENSIONS, default=list(DIMENSIONS), help="default: all")
    parser.add_argument("--circle", type=Path, help="a CircleMUD lib/world to import, and add as one more scene")
    parser.add_argument(
        "--try", dest="verify_only", action="store_true", help="run each row once in a small world, without timing"
    )
    options = parser.parse_args()
    if options.verify_only:
        return verify_features()
    sizes: dict[str, WorldSize] = {"usual": BASELINE_SIZE}
    sizes |= {dimension: scale_tenfold(dimension) for dimension in options.scenes}
    with ExitStack() as stack:
        games = {dimension: stack.enter_context(start_benchmark_game(size)) for dimension, size in sizes.items()}
        if options.circle:
            imported = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "world"
            print(f"belfry import circle: {run_belfry('import', 'circle', options.circle, imported)[0]:.2f} s")
            games["imported"] = stack.enter_context(start_benchmark_game(BASELINE_SIZE, imported))
        measure_features(games, options.pattern or "")
        if not options.pattern:
            measure_subcommands(games)
            measure_client_types()


if __name__ == "__main__":
    main()
