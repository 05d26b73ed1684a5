"""Measures compaction latency, startup time and memory with a million objects."""

import time

from harness import HALL_TEMPLATE, Player, Server, create_game_directory, measure_wall_seconds, print_result

BATCH_SIZE = 500


def measure_million_objects() -> None:
    stone = 'Def.Thing { Name = "stone", Brief = "a stone", Template = true }'
    spawn_code = f'for i = 1, {BATCH_SIZE} do local s = spawn("stone") s.mass, s.age, s.owner = i, i + 0.5, self end'
    with create_game_directory({"keep/main.lua": f"return {{ {HALL_TEMPLATE % ''}, {stone} }}"}) as directory:
        with Server(directory, "zone.objects=2000000") as server:
            admin, other_player = server.connect_admin(), Player(server.port, "Other")
            latencies = []
            for _ in range(1_000_000 // BATCH_SIZE):
                admin.expect("=> nil", f"@eval {spawn_code}")
            # The change log is still being compacted into the tables, which is the only deferred storage work.
            for _ in range(1000):
                latencies.append(measure_wall_seconds(other_player.run_commands))
                time.sleep(0.01)
            print_result("Longest wait while a million objects are compacted", 1000 * max(latencies), "ms")
        with Server(directory, "zone.objects=2000000") as server:
            print_result("Boot with a million objects of three properties", server.boot_seconds, "s")
            print_result("Resident memory with a million objects", server.read_resident_mib(), "MiB")


if __name__ == "__main__":
    measure_million_objects()
