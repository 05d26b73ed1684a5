"""GMCP messages from the server to clients, and from clients to scripts."""

from harness import PASSWORD, ServerTest
from protocols import DO, DONT, GMCP, SB, SE, collect_gmcp_messages, encode_gmcp, parse_gmcp_messages, subscribe_gmcp

WORLD_SOURCE = """return {
  Def.Room { Name = "hall", Title = "The {red}Hall", Start = true,
    Def.Exit { Direction = "east", To = "yard" },
    Def.Exit { Direction = "down", To = "cellar", Hidden = true },
    Def.Thing { Name = "radio", Brief = "a radio",
      GmcpMessageCommand = function(self, params)
        params.player:send_gmcp("Radio.Heard", { package = params.package, data = params.data })
        if params.package == "Radio.Break" then error "broken" end
      end },
    Def.Thing { Name = "note", Brief = "a note", Hidden = true } },
  Def.Room { Name = "yard", Title = "The Yard", Def.Exit { Direction = "west", To = "hall" } },
  Def.Room { Name = "cellar", Title = "The Cellar", Dark = true, Def.Thing { Name = "rat", Brief = "a rat" } },
}"""


class Gmcp(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)
        self.server = self.start_server()
        self.ann = self.server.connect_admin("ann")

    def test_only_subscribed_packages_are_sent(self):
        self.ann.send(DO + GMCP)
        self.assertEqual(collect_gmcp_messages(self.ann, "east", "chat hello"), [])
        self.assertEqual(
            [package for package, _ in subscribe_gmcp(self.ann, "Room.In", "char.vitals")], ["Char.Vitals"]
        )
        self.ann.send(encode_gmcp("Core.Supports.Add", ["Comm 1"]) + encode_gmcp("Core.Supports.Remove", ["Char"]))
        messages = collect_gmcp_messages(self.ann, '@eval self:playcommand "Hurt"', "west", "chat hello")
        self.assertEqual(self.ann.run_commands("@eval self.health < 20"), "=> true\r\n")
        self.assertEqual([package for package, _ in messages], ["Comm.Channel.Text"])
        self.ann.send(DONT + GMCP)
        self.assertEqual(collect_gmcp_messages(self.ann, "chat hello"), [])

    def test_long_package_list_is_accepted_before_login(self):
        bob = self.server.connect()
        bob.send(DO + GMCP + encode_gmcp("Core.Supports.Set", [f"Other.Package{i} 1" for i in range(20)] + ["Char 1"]))
        messages = dict(collect_gmcp_messages(bob, f"create bob {PASSWORD}"))
        self.assertEqual(
            messages, {"Char.Name": {"name": "Bob", "fullname": "Bob"}, "Char.Vitals": {"hp": 20, "maxhp": 20}}
        )

    def test_vitals_are_sent_in_full_on_change_without_text_output(self):
        bob = self.server.connect_player("bob")
        subscribe_gmcp(bob, "Char.Vitals")
        self.ann.run_commands("@eval players()[2].health = 7")
        bob.expect(SB + GMCP + b'Char.Vitals {"hp":7,"maxhp":20}' + SE)
        self.assertEqual(collect_gmcp_messages(bob, "east", "say hello"), [])

    def test_room_info_is_sent_for_every_move_and_omits_hidden_exits(self):
        [(_, hall)] = subscribe_gmcp(self.ann, "Room")
        self.assertEqual((hall["name"], hall["area"], list(hall["exits"])), ("The Hall", "keep", ["e"]))
        rooms = [room for _, room in collect_gmcp_messages(self.ann, "east", "west", "east")]
        self.assertEqual([room["num"] for room in rooms], [hall["exits"]["e"], hall["num"], hall["exits"]["e"]])
        self.assertEqual(rooms[0]["exits"], {"w": hall["num"]})

    def test_scene_lists_only_visible_objects(self):
        def get_thing_names(messages):
            return [thing["name"] for thing in messages[-1][1]["things"]]

        self.assertEqual(get_thing_names(subscribe_gmcp(self.ann, "Belfry.Scene")), ["a radio", "Ann"])
        self.assertEqual(
            get_thing_names(collect_gmcp_messages(self.ann, "@set radio brief = a red radio")), ["a red radio", "Ann"]
        )
        bob = self.server.connect_player("bob")
        self.assertEqual(get_thing_names(collect_gmcp_messages(self.ann)), ["a red radio", "Ann", "Bob"])
        bob.run_commands("get radio", "east")
        self.assertEqual(get_thing_names(collect_gmcp_messages(self.ann)), ["Ann"])
        self.assertEqual(get_thing_names(collect_gmcp_messages(self.ann, "down")), [])

    def test_broadcast_view_equals_individually_computed_view(self):
        # The yard has no exit down, through which a player could fall before the positions are set.
        self.ann.run_commands("east", "@set here size = { 9, 3, 9 }")
        self.ann.run_commands("@make static wall = { brief = 'a wall', position = { 0, 0, 4 }, shape = { 9, 3, 1 } }")
        viewers = [self.ann, *(self.server.connect_player(name) for name in ("bob", "cat", "dan"))]
        for viewer in viewers[1:]:
            viewer.run_commands("east")
        self.ann.run_commands(
            "@eval for i, p in ipairs(players()) do p.position, p.hidden = { i, 0, 2 * i - 1 }, i == 2 end"
        )
        for viewer in viewers:
            subscribe_gmcp(viewer, "Belfry.View")
        views = [
            collect_gmcp_messages(self.ann, "@set wall position = { 1, 0, 4 }"),
            *map(collect_gmcp_messages, viewers[1:]),
        ]
        self.assertEqual(views, [subscribe_gmcp(viewer, "Belfry.View") for viewer in viewers])
        sprites = [view[3:] for [(_, view)] in views]
        self.assertEqual(
            [[sprite[-1] for sprite in view_sprites if sprite[5] == ord("@")] for view_sprites in sprites],
            [["Ann"], ["Bob"], ["Cat"], ["Dan"]],
        )
        self.assertEqual(
            [any(sprite[6] for sprite in view_sprites) for view_sprites in sprites], [True, True, False, False]
        )

    def test_carried_list_updates_on_take_and_drop(self):
        subscribe_gmcp(self.ann, "Belfry.Carried")
        [(_, [radio])] = collect_gmcp_messages(self.ann, "get radio")
        self.assertEqual((radio["name"], radio["noun"]), ("a radio", "radio"))
        self.assertEqual(collect_gmcp_messages(self.ann, "drop radio"), [("Belfry.Carried", [])])

    def test_channel_messages_respect_channel_membership_and_ignore_list(self):
        bob, cat = self.server.connect_player("bob"), self.server.connect_player("cat")
        for client in bob, cat:
            subscribe_gmcp(client, "Comm.Channel")
        cat.run_commands("chat off")
        self.ann.run_commands('chat "hi" \\ {red}', "tell bob psst")
        lines = [(line["channel"], line["talker"], line["text"]) for _, line in collect_gmcp_messages(bob)]
        self.assertEqual(
            lines, [("chat", "Ann", '[chat] Ann: "hi" \\ {red}'), ("tell", "Ann", 'Ann tells you, "psst"')]
        )
        bob.run_commands("ignore ann")
        self.ann.run_commands("chat again", "tell bob again")
        self.assertEqual(collect_gmcp_messages(bob) + collect_gmcp_messages(cat), [])

    def test_scripts_receive_sanitized_data_and_can_reply(self):
        subscribe_gmcp(self.ann, "Radio")
        self.ann.send(encode_gmcp("Radio.Tune", {"to": [1, 2.5, True], "name": "a\x1b[2J\n\ufdd2b"}))
        data = {"to": [1, 2.5, True], "name": "a[2Jb"}
        self.assertEqual(collect_gmcp_messages(self.ann), [("Radio.Heard", {"package": "Radio.Tune", "data": data})])
        self.ann.send(encode_gmcp("Char.Login.Credentials", {"password": "secret"}) + encode_gmcp("Core.Hello", {}))
        self.assertEqual(collect_gmcp_messages(self.ann), [])

    def test_sparse_table_with_string_key_is_encoded_as_object(self):
        subscribe_gmcp(self.ann, "Radio")
        messages = collect_gmcp_messages(self.ann, '@eval self:send_gmcp("Radio.Dial", { 1, nil, 3, band = "fm" })')
        self.assertEqual(messages, [("Radio.Dial", {"1": 1, "3": 3, "band": "fm"})])

    def test_failed_script_sends_no_message(self):
        subscribe_gmcp(self.ann, "Radio", "Room")
        self.ann.send(encode_gmcp("Radio.Break"))
        self.assertEqual(collect_gmcp_messages(self.ann, '@eval self:act "look"; self:perform "east"; error "no"'), [])
        self.assertEqual([room["name"] for _, room in collect_gmcp_messages(self.ann, "east")], ["The Yard"])

    def test_message_is_withheld_when_commit_fails(self):
        subscribe_gmcp(self.ann, "Char.Vitals")
        self.server.limit_file_size(1)
        self.ann.send_lines("@eval self.health = 3")
        self.assertEqual(parse_gmcp_messages(self.ann.read_until_closed()), [])
        self.assertEqual(self.server.wait_for_exit(), 1)

    def test_invalid_messages_are_rejected_with_reason(self):
        self.ann.send(DO + GMCP + SB + GMCP + b"Radio.Tune {oops" + SE + encode_gmcp("Radio.Tune", "x" * 20_000))
        self.ann.send(encode_gmcp("Radio.Tune", "x" * 200_000) + encode_gmcp("Core.Ping"))
        output = self.ann.sync()
        for reason in b"was not JSON", b"was too long", b"over 131072 bytes", encode_gmcp("Core.Ping"):
            self.assertIn(reason, output)
        self.assertIn("are the server's", self.ann.run_commands('@eval self:send_gmcp("Belfry.Account", {})'))

    def test_recording_replays_gmcp_and_omits_credentials(self):
        self.server.stop()
        recording = self.directory / "recording"
        server = self.start_server({"record.file": recording})
        ann = server.connect_player("ann", "connect")
        subscribe_gmcp(ann, "Char", "Room", "Belfry", "Radio")
        ann.send(encode_gmcp("Char.Login.Credentials", {"password": "swordfish"}) + encode_gmcp("Radio.Tune", [1]))
        ann.send(
            encode_gmcp("Belfry.Build", {"call": "set", "object": "radio", "name": "brief", "text": "a red radio"})
        )
        self.assertTrue(dict(collect_gmcp_messages(ann, "east"))["Belfry.Built"]["ok"])
        server.stop()
        self.assertNotIn(b"swordfish", recording.read_bytes())
        self.assertIn(b"Radio.Tune", recording.read_bytes())
        self.assertIn("Identical", self.run_expecting_success("replay", recording))
