"""Measures the CPU cost of moving and resting physics bodies."""

import time

from harness import Player, print_result, serve_world

BOX_SOURCE = 'Def.Rigid { Name = "box", Brief = "a box", Template = true }'

WORLD_SOURCE = f"""local all = {{ Def.Room {{ Name = "office", Title = "Office", Start = true }}, {BOX_SOURCE} }}
for i = 1, 100 do
  all[#all + 1] = Def.Room {{ Name = "hall" .. i, Title = "Hall", Size = {{ 1000, 1000, 100 }}, Friction = 0 }}
end
return all"""


def spawn_boxes(admin: Player, hall_number: int, height: float, velocity: str) -> None:
    """Spawns 1,000 boxes in a square grid, half a metre apart. `velocity` is a Lua expression."""
    for first_index in range(0, 1000, 250):
        admin.expect(
            "=> nil",
            f'@eval for i = {first_index}, {first_index + 249} do local box = spawn("box", find("hall{hall_number}")) '
            f"box.position, box.velocity = {{ i % 32 * 1.5, {height}, i // 32 * 1.5 }}, {velocity} end",
        )


def measure_moving_bodies(description: str, height: float, velocity: str) -> None:
    with serve_world(WORLD_SOURCE) as server:
        admin = server.connect_admin()
        spawn_boxes(admin, 1, height, velocity)
        # Physics runs at a fixed 50 ms step, so the elapsed time gives the step count.
        start_time = time.monotonic()
        initial_total_seconds = server.read_cpu_seconds()
        initial_game_seconds = server.read_cpu_seconds(game_thread_only=True)
        time.sleep(5)
        step_count = (time.monotonic() - start_time) / 0.05
        game_seconds = server.read_cpu_seconds(game_thread_only=True) - initial_game_seconds
        total_seconds = server.read_cpu_seconds() - initial_total_seconds
        print_result(f"A step of 1,000 {description} bodies: the game's thread", 1000 * game_seconds / step_count, "ms")
        print_result(f"A step of 1,000 {description} bodies: with the commit", 1000 * total_seconds / step_count, "ms")
        admin.expect("=> true", '@eval return find("hall1"):contents()[1].velocity ~= nil')


def measure_resting_bodies() -> None:
    with serve_world(WORLD_SOURCE) as server:
        admin = server.connect_admin()
        for hall_number in range(1, 101):
            spawn_boxes(admin, hall_number, 0, "nil")
        time.sleep(25)  # Lets idle compaction of 100,000 objects finish before the measurement.
        print_result(
            "CPU in 5 s with 100,000 bodies at rest", 1000 * server.measure_cpu_seconds(lambda: time.sleep(5), 1), "ms"
        )


if __name__ == "__main__":
    measure_moving_bodies("falling", 990, "{ 1, 0, 1 }")
    measure_moving_bodies("sliding", 0, "{ 2, 0, 0 }")
    measure_resting_bodies()
