"""A term of three assignments in Chromium, from an empty folder, behind nginx and behind Caddy.

The only command is `serve`, and no file is edited. Days pass while the site is stopped.
"""

import os
import re
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from browser import opened
from playwright.sync_api import expect
from proxies import Caddy, Nginx
from smtp_server import SENDER, SmtpServer, link_in

expect.set_options(timeout=180_000)

# The hand calculation. Everyone has one slip day. Late work loses 20%, or 50% after 24 hours.
#
# Week 1 has 4 points of code and 4 of proof, and weighs 20.
#   Ada and Ben, a team   4 + 2, and a regrade gives 1 more                       7/8 =  87.5%
#   Cy                    4 + 2, 30 hours late; the slip day leaves 6, so 20% off 4.8/8 =  60%
#   Dot                   4 + 1, 30 hours late, but within her two more days      5/8 =  62.5%
# Week 2 has 5 + 5 points, and weighs 10. It opens and closes while the site is down.
#   Ada, Ben              10 and 5, each on their slip day                       100% and 50%
#   Cy                    has no slip day left, so cannot hand in                          0%
#   Dot                   10, within her two more days                                   100%
# The quiz has 4 + 4 points, and weighs 30.
#   Ada, Cy, Dot          8; Dot writes half of it in her extra time                     100%
#   Ben                   4, from the draft that is handed in for him                     50%
# The exam is out of 50, and weighs 40. Ada has 45, Ben 30 and Dot 35, and Cy is excused.
#
#   Ada   (20 * 87.5 + 10 * 100 + 30 * 100 + 40 * 90) / 100 = 93.5
#   Ben   (20 * 87.5 + 10 *  50 + 30 *  50 + 40 * 60) / 100 = 61.5
#   Cy    (20 * 60   + 10 *   0 + 30 * 100          ) /  60 = 70.0
#   Dot   (20 * 62.5 + 10 * 100 + 30 * 100 + 40 * 70) / 100 = 80.5
TOTALS = {"ada": "93.5", "ben": "61.5", "cy": "70.0", "dot": "80.5"}
POINTS = {
    "ada": ["7 / 8", "10 / 10", "8 / 8", "45 / 50"],
    "ben": ["7 / 8", "5 / 10", "4 / 8", "30 / 50"],
    "cy": ["4.8 / 8", "0 / 10", "8 / 8", "Excused"],
    "dot": ["5 / 8", "10 / 10", "8 / 8", "35 / 50"],
}
SLIP_DAYS_USED = {"ada": 1, "ben": 1, "cy": 1, "dot": 0}

ROSTER = """student,name,email,section
ada,Ada Quill,ada@example.edu,A
ben,Ben Moss,ben@example.edu,A
cy,Cy Reed,cy@example.edu,B
dot,Dot Hazel,dot@example.edu,B
"""
EXAM = "student,score\nada,45\nben,30\ncy,EX\ndot,35\n"
ASSIGNMENTS = {
    "Week 1": ["The excess risk of a classifier", "The price of a wrong decision"],
    "Week 2": ["The Bayes predictor", "The Bayes risk"],
    "Quiz": ["Many labels at once", "Does it help to predict at random?"],
}
ZONE = "Europe/London"  # Its clocks go forward on 30 March 2031, within week 2's slip day.
SCHEDULE = {
    "For the whole term": {
        "Time zone": ZONE,
        "Slip days for each student": "1",
        "Step 1: hours late": "0",
        "Step 1: percent lost": "20",
        "Step 2: hours late": "24",
        "Step 2: percent lost": "50",
    },
    "Week 1": {
        "Opens": "2031-03-17T09:00",
        "Deadline": "2031-03-21T17:00",
        "Closes": "2031-03-23T17:00",
        "Weight": "20",
        "Most students in a team": "2",
    },
    "Week 2": {
        "Opens": "2031-03-24T09:00",
        "Deadline": "2031-03-29T17:00",
        "Closes": "2031-03-29T17:00",
        "Weight": "10",
    },
    "Quiz": {
        "Opens": "2031-04-02T10:00",
        "Deadline": "2031-04-02T12:00",
        "Closes": "2031-04-02T12:00",
        "Weight": "30",
        "Time limit in minutes": "60",
        "Code to start, if timed": "blue heron",
    },
}
POSTERIOR = "(joint / joint.sum(axis=1)[:, None])"
ANSWERS = {
    "excess_risk": (
        "def excess_risk(marginal, eta, predictor):\n"
        "    return marginal @ (abs(2 * eta - 1) * (predictor != (eta > 0.5)))\n"
    ),
    "bayes_predictor": "def bayes_predictor(joint, loss):\n    return (joint @ loss).argmin(1)\n",
    "bayes_risk": "def bayes_risk(joint, loss):\n    return (joint @ loss).min(1).sum()\n",
    "hamming_predictor": (
        f"def hamming_predictor(joint, tags):\n    return 1 * ({POSTERIOR} @ tags > 0.5)\n"
    ),
    "matching_risk": (
        f"def matching_risk(joint, loss):\n    return (joint @ loss * {POSTERIOR}).sum()\n"
    ),
}


class Term:
    """The site, and its people in browsers of their own. `trouble` is what those report."""

    def __init__(self, folder, proxy, smtp, browser):
        self.folder = folder
        self.proxy = proxy
        self.smtp = smtp
        self.browser = browser
        self.server = None
        self.people = {}
        self.trouble = []

    def start_at(self, moment):
        """Stop the site if it runs, and start it with its clock at this time in London."""
        self.stop()
        then = datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(ZONE))
        paths = [str(Path(__file__).parents[1] / "shifted_clock"), os.environ.get("PYTHONPATH")]
        clock = {
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "CLOCK_SHIFT": str(then.timestamp() - time.time()),
        }
        self.server = self.proxy.serve(self.folder, os.environ | clock)

    def stop(self):
        for page in self.people.values():
            page.goto("about:blank")
        if self.server:
            self.server.__exit__()

    def sign_in(self, who, link=None):
        if who not in self.people:
            page = self.people[who] = self.browser.new_page(ignore_https_errors=True)
            page.set_default_timeout(180_000)
            page.on("dialog", lambda dialog: dialog.accept())
            page.on("pageerror", lambda error: self.trouble.append(str(error)))
            page.on("response", self._note_if_amiss)
        if link:
            self.people[who].goto(link)
        return self.people[who]

    def _note_if_amiss(self, response):
        is_inside = response.url.startswith(f"{self.proxy.url}/")
        if response.status == 404 or response.status >= 500 or not is_inside:
            self.trouble.append(f"{response.status} {response.url}")

    def visit(self, who, *links):
        """Open the site's first page as somebody, and follow these links from it."""
        page = self.sign_in(who, f"{self.proxy.url}/")
        for name in links:
            follow(page, name)
        return page

    def open_mail(self, who, subject):
        """Wait for a message to somebody, and open its link in their browser."""
        return self.sign_in(who, link_in(self.smtp.wait_for(f"{who}@example.edu", subject)))


def follow(where, name):
    with getattr(where, "page", where).expect_navigation():
        where.get_by_role("link", name=name, exact=True).last.click()


def press(where, name):
    with getattr(where, "page", where).expect_navigation():
        where.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def fill(where, fields):
    for label, text in fields.items():
        where.get_by_label(re.compile(rf"^{re.escape(label)}")).fill(text)


def choose_file(page, label, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label(label).set_input_files(file)


def says(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def row(page, text):
    return page.get_by_role("listitem").filter(has_text=text)


def reload_until(page, is_there):
    """Look again, as one does while the site works in the background."""
    give_up = time.monotonic() + 300
    while not is_there():
        assert time.monotonic() < give_up, page.get_by_role("main").inner_text()
        page.wait_for_timeout(500)
        page.reload()


def write(page, cell, text):
    """Type over a cell of the workspace."""
    page.get_by_role("group", name=cell).get_by_role("textbox").click()
    page.keyboard.press("Control+A")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.insert_text(text)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def solve(page, *names):
    for name in names:
        write(page, f"Code for {name}", ANSWERS[name])


def upload(page, *names, proof=""):
    script = "\n".join(ANSWERS[name] for name in names)
    if proof:
        script += f"\n# %% [markdown]\n# ### Your answer: {ASSIGNMENTS['Week 1'][1]}\n# {proof}\n"
    choose_file(page, "Your files", "work.py", script)
    press(page, "Upload")
    says(page, "Receipt for attempt 1")


def set_schedule(page, schedule):
    for title, fields in schedule.items():
        part = page.get_by_role("group", name=title, exact=True)
        part.locator("summary").click()
        fill(part, fields)
    press(page, "Save the schedule")
    expect(page.get_by_role("alert")).to_have_count(0)


def publish(term, title, students):
    page = term.visit("uma", title, "Publish")
    reload_until(page, page.get_by_text(f"shows {students} students their").count)
    press(page, "Publish")


def the_owner_sets_up_mail_and_invites_the_instructor(term):
    page = term.sign_in("owner", term.server.link)
    follow(page, "Settings")
    follow(page, "Mail")
    fill(page, {"Host": "127.0.0.1", "Port": str(term.smtp.port), "Sender's address": SENDER})
    press(page, "Save and turn mail on")
    follow(page, "People")
    fill(page, {"Name, as": "Uma Clove", "Email address, if": "uma@example.edu"})
    page.get_by_label("Role").select_option("Instructor")
    press(page, "Mail them a link")
    term.open_mail("uma", "sign-in link")


def the_instructor_composes_and_schedules_the_term(term):
    for title, items in ASSIGNMENTS.items():
        page = term.visit("uma", "Add an assignment")
        fill(page, {"Title": title})
        page.get_by_text("Decision theory and the Bayes predictor").click()
        for item in items:
            page.get_by_role("checkbox", name=re.compile(rf"^{re.escape(item)} \d")).check()
        press(page, "Add the assignment")
    page = term.visit("uma", "Set the schedule")
    set_schedule(page, SCHEDULE)
    press(page, "Release them")


def the_instructor_brings_in_the_class(term):
    page = term.visit("uma", "People")
    choose_file(page, "The roster", "roster.csv", ROSTER)
    press(page, "Upload the roster")
    fill(page, {"Name, as": "Tam Birch", "Email address, if": "tam@example.edu"})
    page.get_by_text("Limit their queue to some sections").click()
    page.get_by_role("checkbox", name="B", exact=True).check()
    press(page, "Mail them a link")
    press(page, "Mail everyone a link")
    follow(page, "More time")
    fill(page, {"The student's": "dot", "More days": "2", "Factor": "1.5", "Why": "A letter"})
    press(page, "Save the accommodation")
    for who in ("tam", "ada", "ben", "dot"):
        term.open_mail(who, "sign-in link")


def a_student_who_lost_the_mail_asks_for_a_link(term):
    term.smtp.wait_for("cy@example.edu", "sign-in link")
    term.smtp.messages.clear()
    page = term.visit("cy")
    fill(page, {"Your email address": "cy@example.edu"})
    press(page, "Send me my link")
    says(term.open_mail("cy", "sign-in link"), "Your assignments")


def two_students_hand_in_as_a_team(term):
    ada = term.visit("ada")
    reload_until(ada, row(ada, "Quiz").filter(has_text="Opens on").count)
    reload_until(ada, row(ada, "Week 2").filter(has_text="Opens on").count)
    reload_until(ada, ada.get_by_role("link", name="Week 1").count)
    term.visit("ada", "Week 1", "Start or join one")
    press(ada, "Start a team")
    code = ada.get_by_label("The team's code").input_value()
    ben = term.visit("ben", "Week 1", "Start or join one")
    fill(ben, {"The code that a member gave you": code})
    press(ben, "Join the team")
    solve(term.visit("ada", "Week 1"), "excess_risk")
    says(term.visit("ben", "Week 1"), "return marginal @")
    write(ben, "Question: The price", r"A wrong decision costs $|2\eta - 1|$ more.")
    press(ben, "Hand in")
    says(term.open_mail("ada", "Receipt for Week 1"), "A wrong decision costs")


def two_students_hand_in_30_hours_late(term):
    cy = term.visit("cy", "Week 1")
    upload(cy, "excess_risk", proof="Compare the two conditional risks.")
    says(cy, "20% off")
    dot = term.visit("dot", "Week 1")
    says(dot, "Due for you on")
    upload(dot, "excess_risk", proof="It is clear.")
    expect(dot.get_by_role("main")).not_to_contain_text("% off")


def week_2_has_opened_and_closed_meanwhile(term):
    expect(row(term.visit("uma"), "week_2")).to_contain_text("Closed")
    cy = term.visit("cy", "Week 2")
    says(cy, "Closed")
    expect(cy.get_by_label("Your files")).to_have_count(0)
    upload(term.visit("ada", "Week 2"), "bayes_predictor", "bayes_risk")
    upload(term.visit("ben", "Week 2"), "bayes_predictor")
    upload(term.visit("dot", "Week 2"), "bayes_predictor", "bayes_risk")


def mark(page, items_by_student):
    """Mark whoever comes next, until nobody is left of these."""
    press(page, re.compile("^Mark The price"))
    while items_by_student:
        headings = " ".join(page.get_by_role("heading").all_inner_texts())
        (student,) = (name for name in items_by_student if name in headings)
        for item in items_by_student.pop(student):
            page.get_by_role("checkbox", name=item).check()
        press(page, "Save and go on")


def each_section_is_marked(term):
    tam = term.visit("tam", "Week 1")
    says(tam, "0 of 2 marked")
    mark(tam, {"Cy Reed": ["Finds the two", "Shows that"], "Dot Hazel": ["Finds the two"]})
    says(tam, "2 of 2 marked")
    uma = term.visit("uma", "Marking", "Week 1")
    says(uma, "2 of 4 marked")
    mark(uma, {"Ada Quill": ["Finds the two", "Shows that"]})
    says(uma, "4 of 4 marked")
    publish(term, "Week 1", students=4)


def a_regrade_reaches_the_whole_team(term):
    ben = term.open_mail("ben", "Your grade for Week 1 is published")
    ben.get_by_label("Exercise or question").select_option("The price of a wrong decision")
    fill(ben, {"What was graded wrongly": "We do take the expectation."})
    press(ben, "Send the request")
    uma = term.visit("uma", "Week 1", "Regrades")
    fill(uma, {"Your answer": "So you do.", "New points": "3"})
    press(uma, "Send the answer")
    says(term.open_mail("ben", "regrade of Week 1 is answered"), "So you do.")
    expect(row(term.visit("ada", "Your term"), "Week 1")).to_contain_text("7 / 8")


def the_class_starts_the_quiz(term):
    ben = term.visit("ben", "Quiz")
    fill(ben, {"The code": "grey heron"})
    press(ben, "Start")
    expect(ben.get_by_role("alert")).to_be_visible()
    assert "hamming_predictor" not in ben.content()
    for who in TOTALS:
        page = term.visit(who, "Quiz")
        fill(page, {"The code": "Blue Heron"})
        press(page, "Start")
        expect(page.get_by_role("timer")).to_be_visible()
        solve(page, "hamming_predictor")
        if who in ("ada", "cy"):
            solve(page, "matching_risk")
    press(term.people["ada"], "Hand in")


def only_the_student_with_more_time_writes_on(term):
    term.open_mail("ben", "Receipt for Quiz")
    says(term.visit("ben", "Quiz"), "Your time is over")
    solve(term.visit("dot", "Quiz"), "matching_risk")


def the_instructor_adds_the_exam_and_publishes_the_rest(term):
    page = term.visit("uma", "The term", "Outside scores")
    fill(page, {"Title": "Exam", "Out of": "50"})
    choose_file(page, "The sheet", "exam.csv", EXAM)
    press(page, "See who gets what")
    press(page, "Enter the scores")
    set_schedule(term.visit("uma", "Set the schedule"), {"Exam": {"Weight": "40"}})
    for title in ("Exam", "Week 2", "Quiz"):
        publish(term, title, students=4)


def the_totals_match_the_hand_calculation(term):
    staff = term.visit("uma", "The term")
    for who, total in TOTALS.items():
        line = staff.get_by_role("row").filter(has=staff.get_by_role("rowheader", name=who))
        _, _, shown, days_left, *_ = line.get_by_role("cell").all_inner_texts()
        assert (shown, int(days_left)) == (total, 1 - SLIP_DAYS_USED[who])
        own = term.open_mail(who, "Your grade for Quiz is published")
        follow(own, "Your term")
        says(own, f"{total}% so far")
        says(own, f"used {SLIP_DAYS_USED[who]} of your 1 slip day")
        for title, points in zip([*ASSIGNMENTS, "Exam"], POINTS[who], strict=True):
            expect(row(own, title)).to_contain_text(points)


@pytest.mark.full
@pytest.mark.parametrize(("kind", "path"), [(Nginx, "/theory"), (Caddy, "")])
def test_a_term_is_run_from_the_site_alone(kind, path, tmp_path):
    (folder := tmp_path / "theory").mkdir()
    with kind(path) as proxy, SmtpServer() as smtp, opened() as blank:
        term = Term(folder, proxy, smtp, blank.context.browser)
        try:
            term.start_at("2031-03-17 10:00")
            the_owner_sets_up_mail_and_invites_the_instructor(term)
            the_instructor_composes_and_schedules_the_term(term)
            the_instructor_brings_in_the_class(term)
            a_student_who_lost_the_mail_asks_for_a_link(term)
            two_students_hand_in_as_a_team(term)

            term.start_at("2031-03-22 23:00")
            two_students_hand_in_30_hours_late(term)

            term.start_at("2031-03-30 12:00")
            week_2_has_opened_and_closed_meanwhile(term)
            each_section_is_marked(term)
            a_regrade_reaches_the_whole_team(term)

            term.start_at("2031-04-02 10:01")
            the_class_starts_the_quiz(term)

            term.start_at("2031-04-02 11:16")
            only_the_student_with_more_time_writes_on(term)

            term.start_at("2031-04-04 09:00")
            the_instructor_adds_the_exam_and_publishes_the_rest(term)
            the_totals_match_the_hand_calculation(term)
        finally:
            term.stop()
        assert not re.search(r"/enter/[\w-]", proxy.logs)
    assert term.trouble == []
    assert term.server.errors == ""
