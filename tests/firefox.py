"""Drive the Firefox that is installed, through Selenium. Playwright needs a build of its own."""

import shutil
from contextlib import contextmanager

from office import BIN
from selenium import webdriver
from selenium.webdriver.common.by import By
from serving import wait_for

# The tests' site has a numeric address, so with no look-ups Firefox can reach nothing else.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
_ELEMENTS = {"link": "a", "region": "section"}


class Firefox:
    """`trouble` has the errors of the pages' scripts, and what their policy refused."""

    def __init__(self, driver):
        self.driver = driver
        self.trouble = []
        driver.script.add_javascript_error_handler(lambda error: self.trouble.append(error.text))
        driver.script.add_console_message_handler(self._note_if_error)

    def _note_if_error(self, message):
        if message.level == "error":
            self.trouble.append(message.text)

    def find(self, role, name, within=None):
        """Wait for the first element that Firefox gives `role`, and a name that holds `name`."""
        candidates = f"{_ELEMENTS.get(role, role)}, [role={role}]"

        def match():
            for each in (within or self.driver).find_elements(By.CSS_SELECTOR, candidates):
                if each.aria_role == role and name in each.accessible_name:
                    return each
            return None

        return wait_for(match)

    def press(self, role, name, within=None):
        """Selenium would scroll to the window's edge, where a bar may lie over the element."""
        element = self.find(role, name, within)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def wait_for_text(self, text, within=None):
        wait_for(lambda: text in (within or self.driver.find_element(By.TAG_NAME, "body")).text)


@contextmanager
def opened_in_firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which("geckodriver", path=BIN) or shutil.which("geckodriver")
    assert program and geckodriver, "Firefox and geckodriver are needed; see docs/platforms.md."
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.enable_bidi = True
    options.add_argument("--headless")
    for name, value in _PREFERENCES.items():
        options.set_preference(name, value)
    # Given a driver, Selenium looks for none to download.
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver)
