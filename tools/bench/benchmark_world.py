"""Generates the world that wide.py measures, at the baseline size or with one dimension ten times as large."""

import re
import select
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Player, Server, create_game_directory, encode_gmcp_subscription, read_lua_files

WorldSize = dict[str, int]

# For each dimension (a value of wide.py's --scenes), the counts that it scales and their baseline values.
DIMENSIONS: dict[str, WorldSize] = {
    "world": {"zones": 10, "verbs": 50, "accounts": 200, "timers": 1000, "changes": 200, "bans": 20},
    "room": {"things": 50, "players": 20},
    "data": {"prototypes": 6, "properties": 100, "entries": 1000, "wires": 25, "aliases": 19, "letters": 9},
}
BASELINE_SIZE = {name: count for dimension in DIMENSIONS.values() for name, count in dimension.items()}

# The limits are raised because one script calls an API function thousands of times.
SETTINGS = [
    "script.steps=1000000000",
    "chain.steps=1000000000",
    "chain.milliseconds=5000",
    "file.milliseconds=60000",
    "script.memory_bytes=256MiB",
]
GRID_SIDE = 10  # Rooms along each side of a zone.

ROOM_TEMPLATE = """  Def.Room {{ Name = "r{number}", Title = "Street {number}", Description = "{text}",
    Exits = {{ {exits} }},
    Def.Thing {{ Name = "stone{number}", Brief = "a stone", ["lua:react:take"] = function(self) self.taken = 1 end }},
    Def.Thing {{ Brief = "a weed" }}, Def.Detail {{ Brief = "a gutter" }}, Def.Being {{ Brief = "a pigeon" }} }},
"""


def scale_tenfold(dimension: str) -> WorldSize:
    return BASELINE_SIZE | {name: 10 * count for name, count in DIMENSIONS[dimension].items()}


def generate_zone_source(zone: int, zone_count: int, edition: int = 0, extra_source: str = "") -> str:
    """Returns the world file of a zone: a square grid of rooms whose south edge leads to the next zone."""
    rooms = []
    for number in range(GRID_SIDE * GRID_SIDE):
        south, next_zone = number + GRID_SIDE, zone % zone_count + 1
        exits = {
            "east": f"r{number + 1}" if (number + 1) % GRID_SIDE else "",
            "west": f"r{number - 1}" * bool(number % GRID_SIDE),
        }
        exits["south"] = f"r{south}" if south < GRID_SIDE * GRID_SIDE else f"z{next_zone}/r{number % GRID_SIDE}"
        exits["north"] = f"r{number - GRID_SIDE}" * (number >= GRID_SIDE)
        exit_list = ", ".join(f'{direction} = "{room}"' for direction, room in exits.items() if room)
        rooms.append(
            ROOM_TEMPLATE.format(number=number, text=f"Edition {edition}. " + "Dust lies thick. " * 15, exits=exit_list)
        )
    return "return {\n" + "".join(rooms) + extra_source + "}"


class BenchmarkGame:
    """A running game with its players logged in.

    Ann, Bob, Admin and the P<number> players are in the hall. Cy is in the yard, which has physics. Di is in a street.
    Ed is a builder of zone z3.
    """

    def __init__(self, directory: Path, server: Server, size: WorldSize) -> None:
        self.directory, self.server, self.size = directory, server, size
        self.boot_cpu_seconds = server.read_cpu_seconds()
        self.admin = server.connect_admin()
        self.players = {"Admin": self.admin}
        self.admin.run_commands("@go keep/hall")
        self.zone_reference = "#" + re.findall(r"=> (\d+)", self.admin.run_commands('@eval find("z3/r1").zone.id'))[0]
        locations = {"Ann": "keep/hall", "Bob": "keep/hall", "Cy": "keep/yard", "Di": "z1/r55", "Ed": "z3/r99"}
        for name, location in (locations | {f"P{number}": "keep/hall" for number in range(size["players"])}).items():
            self.players[name] = Player(server.port, name)
            self.run_lua(f'find_player("{name}"):move(find "{location}")')
        for number in range(size["accounts"]):
            Player(server.port, f"Away{number}").socket.close()
            if number % 50 == 0:
                self.discard_output()
        self.populate()
        self.admin.socket.sendall(encode_gmcp_subscription(["Belfry.Built 1"]))

    def run_lua(self, code: str) -> None:
        self.admin.expect("=> nil", f"@eval {code}")

    def populate(self) -> None:
        size = self.size
        self.run_lua(f'for i = 1, {size["things"]} do spawn("trinket" .. i % 56 + 1, find_player "Ann") end')
        self.run_lua(f'for i = 1, {size["things"]} do spawn("pebble", find "store") end')
        self.run_lua(f'for i = 1, {size["timers"]} do after("1d", function() self.rung = i end) end')
        self.run_lua(
            f'local t, list = {{}}, {{}} for i = 1, {size["entries"]} do t["name" .. i], list[i] = i, i end '
            'find("ledger").entries, find("ledger").list = t, list'
        )
        self.run_lua(
            f'local di = find_player "Di" for z = {size["zones"]}, 1, -1 do for r = 0, {GRID_SIDE * GRID_SIDE - 1} do '
            'di:move(find("z" .. z .. "/r" .. r)) end end di:move(find "z1/r55")'
        )
        self.admin.run_commands(*(f"@set lamp edition = {number}" for number in range(size["changes"])))
        self.admin.run_commands("@role Ed builder", "@grant Ed z3")
        self.admin.run_commands(*(f"@ban 10.0.{number}.0/24" for number in range(size["bans"])))
        self.players["Ann"].run_commands(
            "take key", *(f"alias a{number} = think {number}" for number in range(size["aliases"]))
        )
        for number in range(size["letters"]):
            self.players[f"P{number % 10}"].expect("is sent", "mail Ann " + "Come soon. " * 30)

    def discard_output(self) -> None:
        """Reads and discards the output that is waiting on every player's socket."""
        while readable := select.select([player.socket for player in self.players.values()], [], [], 0)[0]:
            if not all(connection.recv(1 << 20) for connection in readable):
                raise SystemExit("The server closed a connection.")

    def rewrite_zone(self, edition: int, extra_source: str) -> None:
        (self.directory / "world/z2/main.lua").write_text(
            generate_zone_source(2, self.size["zones"], edition, extra_source)
        )


@contextmanager
def create_world_directory(size: WorldSize, extra_world: Path | None = None) -> Iterator[Path]:
    """Creates a game directory for a world of `size`. The zones in `extra_world`, if given, are copied into it."""
    files = read_lua_files(Path(__file__).resolve().parent / "feature_world")
    files["lib/size.lua"] = "return { %s }" % ", ".join(f"{name} = {count}" for name, count in size.items())
    files |= {f"z{zone}/main.lua": generate_zone_source(zone, size["zones"]) for zone in range(1, size["zones"] + 1)}
    with create_game_directory(files) as directory:
        if extra_world:
            shutil.copytree(extra_world, directory / "world", dirs_exist_ok=True)
        yield directory


@contextmanager
def start_benchmark_game(size: WorldSize, extra_world: Path | None = None) -> Iterator[BenchmarkGame]:
    with create_world_directory(size, extra_world) as directory, Server(directory, *SETTINGS) as server:
        yield BenchmarkGame(directory, server, size)
