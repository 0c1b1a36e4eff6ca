"""A student and a marker who look at the same work, each on their own pages."""

import html
import re

from serving import links_in


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page[page.index("<main") :])).split())


def answer_on(visitor, page):
    """Each part of the answers on a page: the text of a typed one, and the bytes of a file."""
    parts = []
    for figure in re.findall(r'(?s)<figure class="answer">.*?</figure>', page):
        if typed := re.search(r"(?s)As it was typed</summary><pre>(.*?)</pre>", figure):
            parts.append(html.unescape(typed[1]).strip())
        elif addresses := re.findall(r'(?:src|href)="(/[^"#]+)', figure):
            parts.append(visitor.get(addresses[-1]).content)  # A preview comes before its original.
    return parts


def enrol(site, count):
    """Add students, so that each test has its own, and give their ids."""
    ids = [f"s{number}" for number in range(count)]
    rows = "".join(f"{each},Student {each},{each}@example.edu\n" for each in ids)
    site.write("roster.csv", (site.root / "roster.csv").read_text() + rows)
    site.links |= links_in(site.run("invite", "--roster", "roster.csv"))
    return iter(ids)


class Student:
    def __init__(self, site, id, assignment="mini"):
        self.site = site
        self.id = id
        self.assignment = assignment
        self.home = f"/work/{assignment}/"
        self.browser = site.as_(id)
        self.marker = site.as_("instructor")

    def upload(self, files, **fields):
        """Upload what must be taken, and return the receipt."""
        receipt = self.browser.upload(files, self.assignment, **fields)
        assert receipt.status_code == 200, text_of(receipt.text)
        return receipt

    def refused(self, files, **fields):
        """Upload what must be refused and change nothing, and return what the page says."""
        before = self.attempts()
        response = self.browser.upload(files, self.assignment, **fields)
        assert (response.status_code, self.attempts()) == (422, before)
        return text_of(response.text)

    def attempts(self):
        """The addresses of the receipts, the newest first."""
        return re.findall(r'href="([^"]+)">Attempt \d', self.browser.page(self.home))

    def press(self, receipt, action):
        return self.browser.post(self.browser.path_of(receipt), action)

    def removals(self):
        """The fields of each button that removes a part, in the page's order."""
        forms = re.findall(r'(?s)value="remove">(.*?)</form>', self.browser.page(self.home))
        return [dict(re.findall(r'name="(\w+)" value="([^"]*)"', form)) for form in forms]

    def remove(self, fields):
        return self.browser.post(self.home, "remove", **fields)

    def marking_page(self, question="why"):
        [(key,)] = self.site.sql(
            "SELECT key FROM students JOIN assignments a ON a.id = assignment "
            f"WHERE (a.name, label) = ('{self.assignment}', '{self.id}')"
        )
        response = self.marker.get(f"/mark/{self.assignment}/questions/{question}/{key}")
        assert response.status_code == 200, response.text
        return response

    def answer(self, questions=("why",)):
        """What the marker reads, which must be what the last receipt shows."""
        pages = [self.marking_page(question).text for question in questions]
        for_marker = [part for page in pages for part in answer_on(self.marker, page)]
        assert for_marker == answer_on(self.browser, self.browser.page(self.attempts()[0]))
        return for_marker

    def row(self):
        self.site.settle()
        return self.site.rows(self.assignment)[self.id]
