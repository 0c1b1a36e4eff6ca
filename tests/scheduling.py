"""An instructor's open tab of the Schedule page."""

from html.parser import HTMLParser


class ScheduleTab(HTMLParser):
    """It sends every field as a browser would, whether or not that was changed."""

    def __init__(self, visitor):
        super().__init__()
        self.visitor = visitor
        self._read(visitor.page("/schedule"))

    def _read(self, page):
        self.page = page
        self.fields = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self._select = given["name"]
            self.fields[self._select] = [""]
        elif tag == "input" and given["name"] not in ("action", "csrf_token"):
            self.fields.setdefault(given["name"], []).append(given.get("value") or "")
        self._is_chosen = tag == "option" and "selected" in given

    def handle_data(self, text):
        if getattr(self, "_is_chosen", False):
            self.fields[self._select] = [text]
            self._is_chosen = False

    def save(self, changes):
        assert changes.keys() <= self.fields.keys()
        response = self.visitor.post("/schedule", "save", **self.fields | changes)
        self._read(response.text)
        return response
