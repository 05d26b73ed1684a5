"""A Selenium driver for the browser client in headless Chromium, and the base class of browser tests."""

import os
import shutil

from harness import PASSWORD, ServerTest, wait_until
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

CHROMIUM_FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
CHROMIUM_FLAGS += " --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server"


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in CHROMIUM_FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.ignore_local_proxy_environment_variables()
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.execute_script = self.driver.execute_script

    def set_viewport(self, width, height, scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def submit_login_form(self, port, name, login_command="create", password=PASSWORD):
        self.driver.get(f"http://127.0.0.1:{port}/")
        self.wait_for_element("#name").clear()
        self.wait_for_element("#name").send_keys(name)
        self.wait_for_element("#password").send_keys(password)
        self.wait_for_element(f"#login-form [value={login_command}]").click()

    def wait_for_element(self, selector, text=""):
        """Waits for a visible element that matches `selector` and contains `text`, and returns the first match."""
        script = "return [...document.querySelectorAll(arguments[0])]"
        script += ".find((element) => element.checkVisibility() && element.textContent.includes(arguments[1]))"
        return wait_until(lambda: self.execute_script(script, selector, text), f"{selector} to show {text!r}")

    def click_element(self, selector, text=""):
        def try_click():
            try:
                return not self.wait_for_element(selector, text).click()
            except (ElementClickInterceptedException, ElementNotInteractableException, StaleElementReferenceException):
                return False

        wait_until(try_click, f"a click on {selector}")

    def hover_over_canvas(self, selector, x, y, title):
        """Moves the pointer to (`x`, `y`) from the centre of a canvas, until the canvas's tooltip contains `title`.

        Returns an empty ActionChains for further pointer actions.
        """

        def has_title():
            canvas = self.wait_for_element(selector)
            ActionChains(self.driver, duration=0).move_to_element_with_offset(canvas, x, y).perform()
            return title in canvas.get_property("title")

        wait_until(has_title, f"{selector} to have the tooltip {title!r}")
        return ActionChains(self.driver, duration=0)

    def count_elements(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def submit_command(self, line):
        self.wait_for_element("#command").send_keys(line + "\n")

    def wait_for_output(self, text):
        return self.wait_for_element("#scrollback", text)

    def get_console_errors(self):
        """Returns the script errors, failed loads and Content-Security-Policy violations since the previous call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if "WebSocket" not in entry["message"]]


class BrowserTest(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.driver.quit)

    def setUp(self):
        super().setUp()
        self.page.set_viewport(1300, 800)

    def tearDown(self):
        console_errors = self.page.get_console_errors()
        self.page.driver.get("about:blank")
        self.assertEqual(console_errors, [])

    def log_in(self, server, name, login_command="create"):
        self.page.submit_login_form(server.ports["web"], name, login_command)
        self.page.wait_for_output("Welcome")
        # A turn's GMCP messages follow its text, so the reply to a later command shows that the panes are filled.
        self.page.submit_command("think ready")
        self.page.wait_for_output("You think: ready")
