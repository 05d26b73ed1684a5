"""usage: soak.py [MINUTES]

Soak test: 200 players move, chat, mail and reconnect while an admin edits and reloads the world.
Prints memory use, file sizes and the descriptor count 20 times during the run (default: 10 minutes).
"""

import os
import random
import sys
import time

from harness import Player, Server, create_game_directory
from player_group import ROOM_COUNT, TYPICAL_COMMANDS, WORLD_SOURCE, PlayerGroup

PLAYER_COUNT = 200
# The edit history reaches its small limit early, so any later growth indicates a leak.
SETTINGS = ["zone.history_bytes=32KiB", "backup.every=2m"]


def choose_command(rng: random.Random) -> str:
    recipient, words = f"Player{rng.randrange(PLAYER_COUNT)}", "word " * rng.randrange(1, 30)
    rare_commands = [f"tell {recipient} {words}", f"mail {recipient} {words}", f"describe me as {words}", "who", "help"]
    rare_commands += ["mail delete 1"] * 3
    roll = rng.random()
    return f"chat {words}" if roll < 0.005 else rng.choice(rare_commands if roll < 0.15 else TYPICAL_COMMANDS)


def run_builder_commands(admin: Player, round_index: int) -> None:
    room = round_index % ROOM_COUNT + 1
    admin.run_commands(
        f"@script stone{room} lua:react-post:take = wait(1) self.taken = {round_index}",
        f"@unwire bell{room} all",
        f"@wire bell{room} ring -> stone{room} kill times 1 delay 1d" if round_index % 50 == 49 else "@status",
        f'@eval error "deliberate error {round_index}"',
    )


def main() -> None:
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    with create_game_directory({"keep/main.lua": WORLD_SOURCE}) as directory, Server(directory, *SETTINGS) as server:
        admin = server.connect_admin()
        group = PlayerGroup(server.port, admin, PLAYER_COUNT)
        print("| Seconds | Commands | Reconnections | Memory, MiB | Database, MiB | WAL, MiB | Descriptors |")
        print("|--:" * 7 + "|")
        start_time, command_count, round_count = time.monotonic(), 0, 0
        for sample in range(1, 21):
            while time.monotonic() < start_time + sample * minutes * 3:
                command_count += len(group.run_load(1, 0.5, choose_command))
                round_count += 1
                for _ in range(5):
                    group.reconnect(group.rng.randrange(PLAYER_COUNT))
                run_builder_commands(admin, round_count)
                if round_count % 10 == 0:
                    (directory / "world/keep/main.lua").write_text(
                        WORLD_SOURCE.replace("silent", f"silent {round_count}")
                    )
                    admin.expect("reloaded", "@reload")
            sizes = [f"{(directory / name).stat().st_size / 2**20:.2f}" for name in ("game.db", "game.db-wal")]
            descriptor_count = len(os.listdir(f"/proc/{server.process.pid}/fd"))
            row = [
                round(time.monotonic() - start_time),
                command_count,
                5 * round_count,
                f"{server.read_resident_mib():.1f}",
                *sizes,
                descriptor_count,
            ]
            print("| " + " | ".join(map(str, row)) + " |", flush=True)
        if group.dropped_count:
            raise SystemExit(f"{group.dropped_count} players were dropped.")


if __name__ == "__main__":
    main()
