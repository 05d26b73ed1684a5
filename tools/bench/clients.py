"""Measures the cost of each client type: memory while idle, and CPU time to send it output."""

import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial

from harness import PASSWORD, Server, encode_gmcp_subscription, print_scaling_heading, print_scaling_row, serve_world

PLAYER_COUNT, ROUND_COUNT, GRID_SIDE = 20, 10, 9
ENABLE_COMPRESSION = b"\xff\xfd\x56"
MUDLET_PACKAGES, BROWSER_PACKAGES = ["Char 1", "Room 1", "Comm 1"], ["Char 1", "Room 1", "Comm 1", "Belfry 1"]
WEBSOCKET_HANDSHAKE = b"GET /socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
WEBSOCKET_HANDSHAKE += b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"

# The grid of rooms exercises the map, and the hall of crates exercises the view.
WORLD_SOURCE = f"""local rooms, hall = {{}}, {{ Name = "hall", Title = "Hall", Size = {{ 20, 4, 20 }} }}
for x = 1, {GRID_SIDE} do for z = 1, {GRID_SIDE} do
  local function get_room_name(east, south)
    local is_inside = east >= 1 and east <= {GRID_SIDE} and south >= 1 and south <= {GRID_SIDE}
    return is_inside and "r" .. east .. "_" .. south or nil
  end
  local exits = {{ east = get_room_name(x + 1, z), west = get_room_name(x - 1, z),
    south = get_room_name(x, z + 1), north = get_room_name(x, z - 1) }}
  rooms[#rooms + 1] = Def.Room {{ Name = get_room_name(x, z), Title = "A Street",
    Start = x + z == 2 or nil, Exits = exits }}
end end
for i = 1, 19 do hall[i] = Def.Rigid {{ Name = "crate" .. i, Brief = "a crate", Position = {{ i, 0, 0 }} }} end
rooms[#rooms + 1] = Def.Room(hall)
return rooms"""


def connect_telnet(negotiation: bytes, server: Server, login: bytes) -> socket.socket:
    client = socket.create_connection(("127.0.0.1", server.port))
    client.sendall(negotiation + login)
    return client


def connect_tls(server: Server, login: bytes) -> socket.socket:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    client = context.wrap_socket(socket.create_connection(("127.0.0.1", server.ports["tls"])))
    client.sendall(login)
    return client


def connect_websocket(server: Server, login: bytes) -> socket.socket:
    client = socket.create_connection(("127.0.0.1", server.ports["web"]))
    payload = encode_gmcp_subscription(BROWSER_PACKAGES) + login
    client.sendall(WEBSOCKET_HANDSHAKE + bytes([0x82, 0x80 | len(payload), 0, 0, 0, 0]) + payload)
    return client


def measure_client_costs(
    player_count: int, connect: Callable[[Server, bytes], socket.socket], *settings: str
) -> dict[str, float]:
    """Returns costs per player, by label. The clients never read: the kernel buffers all of their output."""
    with serve_world(WORLD_SOURCE, *settings) as server:
        ann = server.connect_admin()
        clients = [connect(server, f"create first {PASSWORD}\r\n".encode())]

        def wait_for_logins() -> None:
            while f"{len(clients) + 1} players" not in ann.run_commands("who"):
                time.sleep(0.001)

        def measure_us_per_player(lines: list[str]) -> float:
            seconds = server.measure_cpu_seconds(
                lambda: [ann.run_commands(line) for line in lines], 3, game_thread_only=True
            )
            return 1e6 * seconds / len(lines) / player_count

        wait_for_logins()
        time.sleep(1)  # Lets the server compact the rows written at startup and release their memory.
        initial_mib = server.read_resident_mib()
        clients += [
            connect(server, f"create player{number} {PASSWORD}\r\n".encode()) for number in range(player_count - 1)
        ]
        wait_for_logins()
        costs = {
            "µs to hear a line": measure_us_per_player(
                [f"say The bell has rung {n} times." for n in range(ROUND_COUNT)]
            )
        }
        costs["KiB"] = (server.read_resident_mib() - initial_mib) * 1024 / (player_count - 1)
        costs["µs to hear 2 KB"] = measure_us_per_player(
            ["say " + " ".join(map(str, range(n, n + 500))) for n in range(ROUND_COUNT)]
        )
        move_all_template = "@eval for _, player in ipairs(players()) do player:move(find '%s') end"
        ann.run_commands(*(move_all_template % f"r{x}_{z}" for x in range(1, GRID_SIDE) for z in range(1, GRID_SIDE)))
        costs["µs to be moved, among 64 explored rooms"] = measure_us_per_player(
            [move_all_template % "r5_4", move_all_template % "r5_5"]
        )
        ann.run_commands(move_all_template % "hall")
        costs["µs to see a body move"] = measure_us_per_player(
            [f"@eval self.position = {{ {n}, 0, 5 }}" for n in range(3)]
        )
        return costs


def measure_client_types() -> None:
    print_scaling_heading(f"For each player in a room of {PLAYER_COUNT}", str(10 * PLAYER_COUNT))
    with tempfile.NamedTemporaryFile() as pem:
        openssl_command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -"
        )
        subprocess.run(openssl_command.split(), stdout=pem, stderr=subprocess.DEVNULL, check=True)
        connectors: dict[str, Callable[[Server, bytes], socket.socket]] = {
            "Plain": partial(connect_telnet, b""),
            "GMCP": partial(connect_telnet, encode_gmcp_subscription(MUDLET_PACKAGES)),
            "Compressed": partial(connect_telnet, ENABLE_COMPRESSION),
            "TLS": connect_tls,
            "Browser": connect_websocket,
        }
        for client_type, connect in connectors.items():
            settings = [f"tls.certificate={pem.name}"] * (connect is connect_tls) + ["chain.milliseconds=5000"]
            baseline_costs, scaled_costs = (
                measure_client_costs(player_count, connect, *settings)
                for player_count in (PLAYER_COUNT, 10 * PLAYER_COUNT)
            )
            for name, value in baseline_costs.items():
                print_scaling_row(f"{client_type}: {name}", value, scaled_costs[name])


if __name__ == "__main__":
    measure_client_types()
