"""Limits on tells: each sender's share of an offline player's waiting tells, and each sender's byte rate."""

from harness import PASSWORD, ServerTest

OFFLINE_MESSAGE = "will read that on returning"
NO_CAPACITY_MESSAGE = "has no room for that tell"
DELAY_MESSAGE = "Your next lines will be delayed."


class WaitingTells(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_server()
        cy = self.server.connect_player("cy")
        cy.send_lines("quit")
        cy.read_until_closed()

    def read_login_output(self):
        """Logs the recipient in and out, and returns the output."""
        cy = self.server.connect()
        cy.send_lines(f"connect cy {PASSWORD}", "quit")
        return cy.read_until_closed().decode(errors="replace")

    def test_sender_over_byte_share_is_refused_and_evicts_nothing(self):
        ann, bob = self.server.connect_admin("ann"), self.server.connect_player("bob")
        ann.run_commands("tell cy first")
        self.assertIn(OFFLINE_MESSAGE, bob.run_commands("tell cy " + "z" * 16340))
        refusal = bob.run_commands("tell cy " + "y" * 900)
        self.assertIn(NO_CAPACITY_MESSAGE, refusal)
        self.assertNotIn("You tell", refusal)
        ann.run_commands('@eval find_player("cy"):tell(("x"):rep(20000))', "tell cy last")
        self.assertRegex(self.read_login_output(), r'(?s)Ann tells you, "first".*"z{16340}".*Ann tells you, "last"')
        self.assertNotIn("tells you", self.read_login_output())
        self.assertIn(OFFLINE_MESSAGE, bob.run_commands("tell cy " + "y" * 900))

    def test_every_accepted_tell_is_delivered_when_all_limits_are_reached(self):
        accepted_counts = []
        for number in range(9):
            output = self.server.connect_player(f"bob{number}").run_commands(*["tell cy " + "z" * 327] * 51)
            accepted_counts.append(output.count(OFFLINE_MESSAGE))
            self.assertEqual(output.count(NO_CAPACITY_MESSAGE), 51 - accepted_counts[-1])
        self.assertEqual(accepted_counts, [50] * 8 + [0])
        self.server.kill()
        self.server = self.start_server()
        self.assertEqual(self.read_login_output().count("tells you"), 400)


class SenderRate(ServerTest):
    def test_senders_of_long_directed_messages_are_delayed(self):
        """At this rate, the first long message delays its sender for longer than the test lasts."""
        server = self.start_server({"limits.rate": "on", "limits.tell_bytes_per_second": 16})
        reader = server.connect_player("reader")
        for number, command in enumerate(["tell reader", "whisper reader", "say to reader"]):
            sender = server.connect_player(f"sender{number}")
            sender.send_lines(f"{command} {'z' * 16000}", *["again"] * 50)
            sender.expect(DELAY_MESSAGE)
            # Each round trip of the reader gives every sender that is not delayed a chance to run a line.
            self.assertEqual(sum(reader.sync().count(b"z" * 16000) for _ in range(5)), 1)

    def test_delayed_lines_run_in_order(self):
        server = self.start_server({"limits.rate": "on", "limits.tell_bytes_per_second": 2500})
        ann, bob = server.connect_player("ann"), server.connect_player("bob")
        self.assertIn(DELAY_MESSAGE, ann.run_commands("tell bob " + "z" * 14000, "tell bob one", "tell bob two"))
        self.assertRegex(bob.sync(), rb'(?s)z{14000}.*"one".*"two"')

    def test_speech_to_a_room_or_channel_is_not_delayed_by_a_client_that_never_reads(self):
        server = self.start_server({"limits.rate": "on", "limits.tell_bytes_per_second": 16})
        server.connect_player("bob", receive_buffer_bytes=4096)
        output = server.connect_player("ann").run_commands(*["say " + "z" * 16000, "chat " + "z" * 1000] * 3)
        self.assertEqual(output.count("You say"), 3)
        self.assertNotIn(DELAY_MESSAGE, output)
