"""End-to-end tests of the browser client in Chromium."""

from browser import BrowserTest
from harness import PASSWORD, Server, wait_until
from protocols import DO, GMCP, encode_gmcp, collect_gmcp_messages
from selenium.webdriver.common.keys import Keys

WORLD_SOURCE = """return {
  Def.Room { Name = "hall", Title = "The Hall", Start = true, Exits = { east = "yard" },
    Def.Thing { Name = "lamp", Brief = "a brass lamp" },
    Def.Thing { Name = "bell", Brief = "a bell" } },
  Def.Room { Name = "yard", Title = "The Yard", Size = { 5, 3, 5 }, Exits = { west = "hall" },
    Def.Rigid { Name = "crate", Brief = "a crate", Position = { 2, 0, 2 } } },
}"""
HTML_INJECTION = '<script>document.title="taken"</script><img src=x onerror=alert(1)>'


class BrowserClientTest(BrowserTest):
    def setUp(self):
        super().setUp()
        self.write_world_file("keep/hall.lua", WORLD_SOURCE)
        self.server = self.start_server()
        self.ann = self.server.connect_admin("ann")

    def open_build_mode(self, name):
        """Logs in as Bob, grants him the zone, opens Build mode and selects the object called `name`."""
        self.log_in(self.server, "bob")
        self.assertTrue(self.page.execute_script("return document.getElementById('mode-tabs').hidden"))
        self.ann.run_commands("@role bob builder", "@grant bob keep")
        self.page.click_element("#mode-tabs button", "Build")
        self.page.click_element("#object-tree .entry", name)
        self.page.wait_for_element("#inspector h1", name)

    def select_inspector_tab(self, name):
        self.page.click_element("#inspector > .tabs button", name)

    def save_script(self, source):
        self.page.wait_for_element("#code .CodeMirror")
        self.page.execute_script("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", source)
        self.page.click_element("#script-editor button.primary")

    def test_player_logs_in_and_moves_by_command_exit_button_and_map(self):
        page = self.page
        page.submit_login_form(self.server.ports["web"], "ann", "connect", "not-the-password")
        page.wait_for_element("#login-error", "That is not the password.")
        self.log_in(self.server, "bob")
        page.wait_for_element("#vitals", "20/20 hp")
        page.click_element("#scrollback .link", "brass lamp")
        page.click_element("#action-menu button", "take")
        page.wait_for_element("#inventory", "a brass lamp")
        page.click_element("#exits button", "east")
        page.wait_for_element("#room-name", "The Yard")
        page.hover_over_canvas("#view", 0, 10, "crate").click().perform()
        page.click_element("#action-menu button", "look at crate")
        page.hover_over_canvas("#map", -23, 0, "The Hall").click().perform()
        page.wait_for_element("#room-name", "The Hall")
        page.submit_command("east")
        page.wait_for_element("#room-contents", "a crate")
        self.assertEqual(self.ann.sync().count(b"Bob leaves east"), 2)

    def test_command_line_completes_words_and_recalls_history(self):
        self.log_in(self.server, "bob")
        command = self.page.wait_for_element("#command")
        command.send_keys("exa", Keys.TAB, "bra", Keys.TAB)
        self.assertEqual(command.get_property("value"), "examine brass ")
        command.send_keys("\nthink so\nhalf", Keys.UP, Keys.UP)
        self.assertEqual(command.get_property("value"), "examine brass ")
        command.send_keys(Keys.DOWN, Keys.DOWN)
        self.assertEqual(command.get_property("value"), "half")

    def test_chat_pane_sends_chat_and_shows_tells(self):
        self.log_in(self.server, "bob")
        self.page.wait_for_element("#chat-input").send_keys("hello\n")
        self.ann.expect("[chat] Bob: hello")
        self.ann.run_commands("tell bob psst")
        self.page.wait_for_element("#chat-log", 'Ann tells you, "psst"')

    def test_key_mode_and_gamepad_run_bound_commands(self):
        self.log_in(self.server, "bob")
        self.page.submit_command("bind g = get lamp")
        self.page.submit_command("bind pad_y = drop lamp")
        self.page.click_element("#key-mode-toggle")
        self.page.wait_for_element("#key-mode-toggle[aria-pressed=true]")
        self.page.wait_for_element("#command").send_keys("g")
        self.page.wait_for_element("#inventory", "lamp")
        self.page.click_element("#exits button", "east")
        self.page.wait_for_element("#room-name", "The Yard")
        self.page.wait_for_element("#command").send_keys(Keys.ESCAPE)
        self.page.wait_for_element("#key-mode-toggle[aria-pressed=false]")
        gamepads = "[{ axes: [], buttons: [0, 0, 0, 1].map((value) => ({ value })) }]"
        self.page.execute_script(
            f"navigator.getGamepads = () => {gamepads}; dispatchEvent(new Event('gamepadconnected'))"
        )
        self.page.wait_for_element("#room-contents", "lamp")

    def test_client_reconnects_after_server_crash_but_not_after_login_elsewhere(self):
        self.log_in(self.server, "bob")
        self.server.kill()
        self.page.wait_for_element("#connection-status", "Reconnecting")
        # The closed connections still hold the old ports, so the kernel cannot have assigned them to another test.
        arguments = [
            argument
            for argument in self.build_serve_arguments({"web.port": self.server.ports["web"]})
            if argument != "--port=0"
        ]
        restarted_server = Server(self, [*arguments, f"--port={self.server.port}"])
        self.page.wait_for_output("Welcome back")
        restarted_server.connect_player("bob", "connect")
        self.page.wait_for_element("#login-error", "connected from somewhere else")

    def test_phone_layout_fits_every_pane_and_supports_screen_readers(self):
        self.page.set_viewport(360, 700)
        self.log_in(self.server, "bob")
        for pane, selector in ("room", "#map"), ("chat", "#chat-input"), ("output", "#command"):
            self.page.click_element(f"#pane-tabs [value={pane}]")
            bounds = self.page.wait_for_element(selector).rect
            self.assertTrue(
                0 <= bounds["x"] < bounds["x"] + bounds["width"] <= 360 and bounds["y"] + bounds["height"] <= 700,
                bounds,
            )
        self.page.wait_for_element("#enable-screen-reader").send_keys(Keys.ENTER)
        self.page.wait_for_output("Your screenreader is on.")
        accessibility_nodes = self.page.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        controls = [
            node for node in accessibility_nodes if node.get("role", {}).get("value") in ("button", "textbox", "log")
        ]
        self.assertGreater(len(controls), 5)
        self.assertEqual([node for node in controls if not node["name"]["value"]], [])

    def test_game_text_is_never_parsed_as_html(self):
        self.open_build_mode("lamp")
        self.ann.run_commands(
            f"@set lamp brief = {HTML_INJECTION}",
            f"@set here title = {HTML_INJECTION}",
            f"@describe here = {HTML_INJECTION}",
        )
        self.page.submit_command("@find lamp")
        for selector in "#object-tree", "#inspector > .row", "#property-editor":
            self.page.wait_for_element(selector, HTML_INJECTION)
        self.select_inspector_tab("History")
        self.page.wait_for_element("#history ins", HTML_INJECTION)
        self.page.click_element("#mode-tabs button", "Play")
        self.ann.run_commands(f"say {HTML_INJECTION}", f"chat {HTML_INJECTION}")
        self.page.submit_command("look")
        self.page.wait_for_output(f'Ann says, "{HTML_INJECTION}"')
        for selector in "#chat-log", "#room-contents", "#room-name", "#scrollback .bold":
            self.page.wait_for_element(selector, HTML_INJECTION)
        self.assertEqual((self.page.count_elements("body script, img[src=x]"), self.page.driver.title), (0, "Belfry"))

    def test_script_editor_reports_errors_and_conflicts_and_history_undoes_saves(self):
        page = self.page
        self.open_build_mode("lamp")
        self.select_inspector_tab("History")
        page.wait_for_element("#history", "No builder has changed this.")
        self.select_inspector_tab("Scripts")
        page.wait_for_element("#script-editor input").send_keys("react:take\n")
        self.save_script('-- hot\nreturn false, "Too hot." +* 1\n-- end')
        page.wait_for_element("#code .error-line", "Too hot")
        page.wait_for_element("#code .error-message", "*")
        self.save_script('-- hot\nreturn false, "Too hot."')
        page.wait_for_element("#result-message", "Saved")
        self.assertEqual(page.count_elements("#code .error-message"), 0)
        self.assertIn("Too hot.", self.ann.run_commands("take lamp"))

        self.assertIn("-- hot", self.ann.run_commands('@script lamp lua:react:take = return false, "Too cold."'))
        self.ann.run_commands('@script lamp lua:react:take = return false, "Too cold."')
        self.save_script('-- hot\nreturn false, "Too wet."')
        page.wait_for_element("#code .error-message", "Ann")
        self.assertIn("Too cold.", self.ann.run_commands("take lamp"))
        page.click_element("#code .error-message button")
        page.wait_for_element("#result-message", "Saved")
        self.select_inspector_tab("History")
        page.wait_for_element("#history del", "Too cold.")
        page.wait_for_element("#history ins", "Too wet.")
        page.click_element("#history button", "Undo")
        page.wait_for_element("#result-message", "Undid")
        self.assertIn("Too cold.", self.ann.run_commands("take lamp"))
        self.assertRegex(self.server.read_log(), r"audit: Bob .*Saved lua:react:take")

    def test_builder_panels_set_property_add_wire_trace_and_drag_body(self):
        page = self.page
        self.open_build_mode("lamp")
        page.wait_for_element("#property-brief").send_keys(Keys.END, " of sorts\n")
        page.wait_for_element("#result-message", "Saved")
        self.assertIn("a brass lamp of sorts", self.ann.run_commands("look"))
        self.select_inspector_tab("Wires")
        page.wait_for_element("#wire-editor input").send_keys("take -> bell kill\n")
        page.wait_for_element("#wire-graph .edge", "take -> bell kill")
        page.click_element("#wire-graph .node", "bell")
        page.wait_for_element("#inspector h1", "bell")
        page.click_element("#object-tree .entry", "hall")
        page.wait_for_element("#inspector h1", "hall")
        page.click_element("#trace-pane button", "This")
        page.submit_command("take lamp")
        page.wait_for_element("#trace-log", "bell")

        page.submit_command("east")
        self.select_inspector_tab("Room")
        page.hover_over_canvas("#room-editor canvas", 0, 20, "crate").click_and_hold().move_by_offset(
            64, 0
        ).release().perform()
        page.wait_for_element("#result-message", "position")
        wait_until(
            lambda: "3, 0, 2" in self.ann.run_commands("@examine keep/yard/crate").replace(".0", ""),
            "the crate to move",
        )

    def test_builder_rpc_rejects_clients_without_zone_grant(self):
        self.ann.run_commands("@set lamp secret = swordfish")
        anonymous_client, player, builder = (
            self.server.connect(),
            self.server.connect_player("bob"),
            self.server.connect_player("cat"),
        )
        self.ann.run_commands("@role cat builder")
        parameters = {"object": "keep/hall/lamp", "name": "secret", "text": "lamp", "number": 1, "x": 1, "y": 1}
        methods = "examine contents read history change wires set revert undo wire unwire drag search zones".split()
        for client in anonymous_client, player, builder:
            client.send(
                DO + GMCP + b"".join(encode_gmcp("Belfry.Build", {"call": method, **parameters}) for method in methods)
            )
        for replies in collect_gmcp_messages(anonymous_client, f"create dan {PASSWORD}"), collect_gmcp_messages(player):
            self.assertEqual([reply["note"] for _, reply in replies], ["That is for builders."] * len(methods))
        *rejected, (_, search), _ = collect_gmcp_messages(builder)
        self.assertEqual(([reply["ok"] for _, reply in rejected], search["result"]), ([False] * 12, []))
        self.assertIn("swordfish", self.ann.run_commands("@examine lamp", "@mortal"))
        self.ann.send(DO + GMCP + encode_gmcp("Belfry.Build", {"call": "read", **parameters}))
        self.assertIn("ordinary player", collect_gmcp_messages(self.ann)[0][1]["note"])
