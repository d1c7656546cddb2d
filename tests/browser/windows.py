"""The few things that a test does in a window, in Chromium and in a stock Firefox alike."""

import json
import os
import shutil
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.harness import free_port

PATIENCE = 120  # seconds
# Marionette's own profile turns off updates and most reports. These are the rest.
QUIET = {
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "toolkit.telemetry.server": "",
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "network.trr.mode": 5,
    # Whatever else it asks of an outside host ends here. Loopback is never proxied.
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
}


class ChromiumWindow:
    def __init__(self, page):
        self.page = page
        page.set_default_timeout(1000 * PATIENCE)

    def open(self, url):
        self.page.goto(url)

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def wait_until(self, condition):
        self.page.wait_for_function(condition)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class FirefoxWindow:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.navigate(url)

    def run(self, function, argument=None):
        script = f"return (\n{function}\n)({json.dumps(argument)})"
        return self.driver.execute_script(script, sandbox=None)

    def wait_until(self, condition):
        wait = Wait(self.driver, timeout=PATIENCE, interval=0.05)
        wait.until(lambda _: self.run(f"() => Boolean({condition})"), message=condition)

    def click(self, selector):
        """Like Playwright's, it looks again if the element is missing or was drawn anew."""
        gone = NoSuchElementException, StaleElementException
        wait = Wait(self.driver, timeout=PATIENCE, interval=0.05, ignored_exceptions=gone)
        wait.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector).click() or True)

    def press(self, *keys):
        """Keys are named as in Playwright: "f", "Enter", "ArrowRight"."""
        codes = {name.replace("_", ""): code for name, code in vars(Keys).items()}
        strokes = self.driver.actions.sequence("key", "keyboard")
        strokes.send_keys([codes.get(key.upper(), key) for key in keys]).perform()


@contextmanager
def firefox(width, height):
    """The Firefox on PATH or in $FIREFOX."""
    found = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert found, "Firefox is not installed; tests/run installs it on Debian"
    closed = free_port()
    proxies = {f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")}
    proxies |= {f"{name}_port": closed for name in proxies}
    driver = Marionette(
        bin=found,
        app="fxdesktop",
        headless=True,
        port=free_port(),
        prefs=QUIET | proxies,
        gecko_log=os.devnull,
    )
    try:
        driver.start_session()
        driver.timeout.script = PATIENCE
        driver.set_window_rect(width=width, height=height)
        yield FirefoxWindow(driver)
    finally:
        driver.cleanup()
