"""Find the browser that the page tests drive. Run as a script, install one if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


def find():
    """Its path, or None for Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def opened(path=None, width=360, flags=()):
    """A page of the browser, showing the file at `path`."""
    quiet = ["background-networking", "component-update", "sync", "quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find(), args=[*(f"--disable-{what}" for what in quiet), *flags]
        )
        page = browser.new_page(viewport={"width": width, "height": 740})
        if path:
            page.goto(path.as_uri())
        yield page
        browser.close()


if __name__ == "__main__" and not find():
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium"]
        subprocess.run(install, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}, check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
