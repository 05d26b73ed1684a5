"""Simulates many players on one thread. Each sends commands at a fixed interval, and their latency is recorded."""

import heapq
import random
import resource
import selectors
import socket
import time
from collections.abc import Callable

from harness import Player

DONE_MARKER = b"You think: done"
ROOM_COUNT = 100
REPLY_TIMEOUT_SECONDS = 30
WORLD_SOURCE = f"""
local rooms = {{ Def.Thing {{ Name = "spark", Brief = "a spark", Template = true }} }}
for i = 1, {ROOM_COUNT} do
  rooms[#rooms + 1] = Def.Room {{
    Name = "r" .. i, Title = "Room " .. i, Start = i == 1,
    Exits = {{ east = "r" .. i % {ROOM_COUNT} + 1, west = "r" .. (i - 2) % {ROOM_COUNT} + 1 }},
    Def.Thing {{ Name = "stone" .. i, Brief = "a stone" }},
    Def.Thing {{ Name = "bell" .. i, Brief = "a bell", Fixed = true, ["lua:react-post:ring"] = function(self)
      self.rung = (self.rung or 0) + 1
      local spark = spawn("spark", self.location)
      wait(2)
      spark:destroy()
      self:emit("The bell falls silent.")
    end }},
  }}
end
return rooms
"""
TYPICAL_COMMANDS = [
    "look",
    "east",
    "west",
    "say Good day to you all.",
    "get stone",
    "drop stone",
    "ring bell",
    "inventory",
    "smile",
]


class SimulatedPlayer:
    def __init__(self, connection: Player, name: str) -> None:
        self.socket, self.name = connection.socket, name
        self.send_time: float | None = None
        self.tail = b""  # The end of the previous read, in case DONE_MARKER spans two reads.


class PlayerGroup:
    def __init__(self, port: int, admin: Player, player_count: int) -> None:
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
        self.port, self.rng, self.selector = port, random.Random(1), selectors.DefaultSelector()
        self.dropped_count = 0
        self.players: list[SimulatedPlayer] = []
        for index in range(player_count):
            self.players.append(self.log_in(f"Player{index}", "create"))
            admin.run_commands(f'@eval find_player("Player{index}"):move(find "r{index % ROOM_COUNT + 1}")')

    def log_in(self, name: str, login_command: str) -> SimulatedPlayer:
        player = SimulatedPlayer(Player(self.port, name, login_command), name)
        self.selector.register(player.socket, selectors.EVENT_READ, player)
        return player

    def reconnect(self, index: int) -> None:
        player = self.players[index]
        self.selector.unregister(player.socket)
        player.socket.close()
        self.players[index] = self.log_in(player.name, "connect")

    def handle_readable(self, player: SimulatedPlayer, latencies: list[float]) -> None:
        try:
            chunk = player.socket.recv(1 << 16)
        except ConnectionError:
            chunk = b""
        if not chunk:
            self.dropped_count += 1
            self.selector.unregister(player.socket)
        elif player.send_time is not None and DONE_MARKER in player.tail + chunk:
            latencies.append(time.perf_counter() - player.send_time)
            player.send_time = None
        player.tail = (player.tail + chunk)[1 - len(DONE_MARKER) :]

    def run_load(
        self,
        seconds: float,
        interval_seconds: float = 1,
        choose_command: Callable[[random.Random], str] = lambda rng: rng.choice(TYPICAL_COMMANDS),
    ) -> list[float]:
        """For `seconds`, each player sends a command every `interval_seconds`. Returns sorted latencies in seconds."""
        latencies: list[float] = []
        start_time = time.perf_counter()
        end_time = start_time + seconds
        schedule = sorted(
            (start_time + self.rng.random() * interval_seconds, index) for index in range(len(self.players))
        )
        while (now := time.perf_counter()) < end_time or self.is_awaiting_replies(now - end_time):
            while schedule[0][0] <= min(now, end_time):
                due_time, index = schedule[0]
                heapq.heapreplace(schedule, (due_time + interval_seconds, index))
                player = self.players[index]
                if player.send_time is None:
                    player.send_time = time.perf_counter()
                    player.socket.sendall(f"{choose_command(self.rng)}\r\nthink done\r\n".encode())
            for key, _ in self.selector.select(max(min(schedule[0][0] - now, 0.01), 0.001)):
                self.handle_readable(key.data, latencies)
        return sorted(latencies)

    def is_awaiting_replies(self, overtime_seconds: float) -> bool:
        return overtime_seconds < REPLY_TIMEOUT_SECONDS and any(player.send_time is not None for player in self.players)


def connect(port: int, receive_buffer: int = 0) -> socket.socket:
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", port))
    return connection
