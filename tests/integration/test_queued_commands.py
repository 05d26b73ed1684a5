"""Many players with commands queued at the same time."""

from harness import ServerTest

WORLD_SOURCE = """return {
  Def.Room { Name = "hall", Title = "Hall", Start = true,
    Def.Exit { Name = "flap", Template = true, Direction = "north", To = "tent" },
    Def.Verb { Name = "pitch", ToActor = "Pitched.", Effect = function(actor)
      if world.flap then world.flap:destroy() end
      world.flap = spawn("flap", actor.room)
    end } },
  Def.Room { Name = "tent", Title = "Tent", Exits = { south = "hall" } },
}"""


class QueuedCommands(ServerTest):
    def test_queued_moves_succeed_while_exit_is_repeatedly_replaced(self):
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)
        server = self.start_server()
        players = [server.connect_player(f"walker{index}") for index in range(30)]
        players[0].run_commands("pitch")
        for index, player in enumerate(players):
            player.send_lines(*["north", "south"] * 100 if index % 5 else ["pitch"] * 200)
        for index, player in enumerate(players):
            expected, expected_count = (b"Tent\r\n", 100) if index % 5 else (b"Pitched.", 200)
            self.assertEqual(player.sync().count(expected), expected_count)
