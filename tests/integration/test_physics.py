"""Physics on the real clock: replay of a recording, and recovery from SIGKILL during a fall."""

from harness import ServerTest, wait_until

WORLD_SOURCE = """
local room = { Name = "shaft", Title = "Shaft", Start = true, Size = { 8, 60, 8 }, Entry = { 7, 0, 7 },
  Def.Rigid { Name = "weight", Brief = "a weight", Position = { 5, 0, 1 } } }
for i = 1, 10 do
  room[#room + 1] = Def.Rigid { Name = "box" .. i, Brief = "a box", Position = { 1 + i / 50, i - 1, 1 }, Bounce = 0.3 }
end
return Def.Room(room)
"""
LIFT_BOXES_COMMAND = '@eval for i = 1, 10 do find("box" .. i).position[2] = 1.2 * i end'
IS_STACKED_COMMAND = (
    '@eval for i = 1, 10 do local box = find("box" .. i) '
    "if box.velocity or box.position[2] ~= i - 1 then return false end end return true"
)


class Physics(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)

    def test_stack_of_ten_boxes_comes_to_rest_and_replays_identically(self):
        recording = self.directory / "game.rec"
        server = self.start_server({"record.file": recording})
        ann = server.connect_admin("Ann")
        ann.send_lines(LIFT_BOXES_COMMAND)
        ann.expect("lands on the box")
        wait_until(lambda: "=> true" in ann.run_commands("view", IS_STACKED_COMMAND), "the stack to come to rest")
        server.stop()
        self.assertIn("Identical", self.run_expecting_success("replay", recording))

        self.write_world_file("keep/hall.lua", WORLD_SOURCE.replace("Start = true", "Start = true, Gravity = 5"))
        self.assertIn("It changes", self.run_expecting_failure(["replay", recording, "--world", self.world]))

    def test_fall_resumes_after_crash_no_higher_than_last_reported_position(self):
        server = self.start_server()
        ann = server.connect_admin("Ann")
        ann.run_commands('@eval find("weight").position[2] = 20')
        has_fallen_command = '@eval return find("weight").position[2] < 19'
        wait_until(lambda: "=> true" in ann.run_commands(has_fallen_command), "the weight to fall")
        server.kill()
        ann = self.start_server().connect_player("Ann", "connect")
        self.assertIn("=> true", ann.run_commands(has_fallen_command))
        has_landed_command = '@eval return find("weight").position[2] == 0'
        wait_until(lambda: "=> true" in ann.run_commands(has_landed_command), "the weight to land")
