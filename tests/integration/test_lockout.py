"""Lockouts after wrong passwords, from known and unknown addresses."""

from harness import NAME_PROMPT, PASSWORD, ServerTest

OWNER_ADDRESS = "127.0.0.1"
GUESSER_ADDRESS = "127.0.0.2"
LOCKOUT_MESSAGE = "Too many wrong passwords for that name."


class Lockout(ServerTest):
    def lock_out(self, server, *addresses):
        """Fails ten logins from each address, so the lockout outlasts the test. Returns a server that enforces it."""
        for address in addresses * 10:
            client = server.connect(source_address=address)
            client.send_lines("connect ann not-the-password")
            client.expect("That is not the password.")
        server.kill()
        return self.start_server({"limits.rate": "on"})

    def assert_locked_out(self, server, address):
        client = server.connect(source_address=address)
        client.expect(NAME_PROMPT)
        client.send_lines(f"connect ann {PASSWORD}", "quit")
        self.assertIn(LOCKOUT_MESSAGE, client.read_until_closed().decode(errors="replace"))

    def test_owner_logs_in_from_known_address_without_resetting_the_lockout_of_others(self):
        server = self.start_server()
        server.connect_player("ann", source_address=OWNER_ADDRESS)
        server = self.lock_out(server, GUESSER_ADDRESS)
        server.connect_player("ann", "connect", source_address=OWNER_ADDRESS)
        self.assert_locked_out(server, GUESSER_ADDRESS)
        self.assert_locked_out(server, "127.0.0.3")

    def test_guessing_from_known_address_locks_only_that_address(self):
        server = self.start_server()
        server.connect_player("ann", source_address=OWNER_ADDRESS)
        server.connect_player("ann", "connect", source_address=GUESSER_ADDRESS)
        server = self.lock_out(server, GUESSER_ADDRESS)
        server.connect_player("ann", "connect", source_address=OWNER_ADDRESS)
        self.assert_locked_out(server, GUESSER_ADDRESS)

    def test_account_keeps_four_known_addresses(self):
        server = self.start_server({"password.cost": "normal"})  # Hashing gives each login a distinct time.
        server.connect_player("ann", source_address="127.0.1.1")
        for number in 2, 3, 4, 1, 5:
            server.connect_player("ann", "connect", source_address=f"127.0.1.{number}")
        server = self.lock_out(server, GUESSER_ADDRESS)
        self.assert_locked_out(server, "127.0.1.2")
        for number in 1, 3, 4, 5:
            server.connect_player("ann", "connect", source_address=f"127.0.1.{number}")

    def test_new_password_ends_every_lockout(self):
        server = self.start_server()
        server.connect_admin("bob")
        server.connect_player("ann", source_address=OWNER_ADDRESS)
        server = self.lock_out(server, OWNER_ADDRESS, GUESSER_ADDRESS)
        admin = server.connect_player("bob", "connect")
        admin.send_lines("@resetpassword ann", PASSWORD, PASSWORD)
        admin.expect("Ann has a new password.")
        for address in OWNER_ADDRESS, GUESSER_ADDRESS:
            server.connect_player("ann", "connect", source_address=address)
