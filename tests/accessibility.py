"""axe's checks of the page that a browser shows."""

from axe_playwright_python.sync_playwright import Axe

# The whole report lists every rule that passed, and is slow to bring out of the browser.
_RUN = """axe.run({resultTypes: ["violations"]}).then((report) =>
    report.violations.map((each) => `${each.id} in ${each.nodes[0].html.slice(0, 200)}`))"""


def violations(page):
    """Name each rule that the page breaks, with the first element that does."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(_RUN)
