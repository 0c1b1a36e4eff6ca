"""What reaches the LMS's gradebook, when, and what staff are told of it."""

import socket
import threading
import time
from datetime import datetime, timedelta, timezone
from random import Random
from types import SimpleNamespace

import exams
import pytest
import time_machine
from exams import words
from flask import Response, request
from launching import Campus
from office import WORK, Office, copy_assignment
from published import last_change, seen
from stand_in_lms import GRADES, SUBMISSION, VENDORS, Brightspace, Canvas, Listener, Moodle
from still_site import still_site

from autograder.lti import transport
from autograder.lti.services import Services
from autograder.workflows.site.lti import sender

pytestmark = pytest.mark.full

FIRST = {"u-ada": 10, "u-ben": 6, "u-cy": 4, "u-dot": 0}


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(timezone.utc)) as traveller:
        yield traveller


@pytest.fixture
def campus(campus):
    """Only the instructor has come from the LMS, and its roster has been read."""
    campus.launch("prof")
    campus.follow()
    return campus


def publish(campus, **finals):
    for student, points in finals.items():
        campus.office.run("mark", "mini", student, "final", points)
    campus.office.run("publish", "mini")


def report(campus, *options):
    return campus.office.run("lms", "grades", "mini", *options)


def on_scores(reply):
    return lambda: reply() if request.path.endswith("/scores") else None


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_grade_goes_when_it_is_published_and_again_when_that_changes(campus):
    campus.send()
    assert campus.lms.scores == []
    publish(campus)
    campus.send()
    assert campus.column.cells == FIRST
    campus.office.run("mark", "mini", "ben", "final", 7.5)
    campus.send()
    assert campus.column.cells == FIRST
    publish(campus)
    campus.send()  # Within a second or so of the first, which Moodle could not tell apart.
    assert campus.column.cells == FIRST | {"u-ben": 7.5}
    campus.send()
    assert len(campus.lms.scores) == 5
    assert "4 accepted." in report(campus)


def test_the_cells_are_read_again_at_once_after_a_publication_but_not_after_any_write(
    campus, monkeypatch
):
    events = []
    meanwhile = [
        lambda: campus.office.sql("UPDATE lms_courses SET title = 'Renamed'"),
        lambda: publish(campus),
    ]

    def sleep(_):
        events.append("wait")
        meanwhile.pop(0)()

    monkeypatch.setattr(sender, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(campus.sender, "send_due", lambda _: events.append("read"))
    with pytest.raises(IndexError):  # Nothing more happens during the third wait.
        campus.sender.serve()
    assert events == ["read", "wait", "wait", "read", "wait"]


def test_an_unsettled_grade_is_not_sent(campus):
    campus.office.deadline("2020-03-01 12:00:00")
    campus.office.run("extend", "mini", "ben", "2099-01-01 12:00")
    publish(campus)
    campus.send()
    assert "u-ada" in campus.column.cells
    assert "u-ben" not in campus.column.cells
    assert "Ben Moss (ben): no points. Nothing to send. No grade of theirs" in report(campus)


def test_a_new_comment_sends_nothing(campus):
    publish(campus, ben=6)
    campus.send()
    campus.office.run("mark", "mini", "ben", "final", 6, "--comment", "Well done.")
    publish(campus)
    campus.send()
    assert len(campus.lms.scores) == 4
    assert "4 accepted" in report(campus)
    assert not any("comment" in score for score in campus.lms.scores)


@pytest.mark.parametrize("vendor", [Canvas, Moodle])
def test_withdrawing_empties_only_the_cells_that_the_site_filled(campus):
    campus.column.cells["u-dot"] = 1  # typed in the LMS
    publish(campus, dot="EX")
    campus.send()
    campus.office.run("publish", "mini", "--withdraw")
    campus.send()
    assert campus.column.cells == dict.fromkeys(FIRST) | {"u-dot": 1}


def test_an_undone_publication_brings_back_the_grade_before(campus):
    publish(campus)
    publish(campus, ben=9)
    campus.send()
    campus.office.run("undo", "mini", last_change(campus.office))
    campus.send()
    assert [each["scoreGiven"] for each in campus.lms.scores if each["userId"] == "u-ben"] == [9, 6]


def test_an_excused_student_has_an_empty_cell_and_staff_are_told(campus):
    publish(campus)
    campus.send()
    publish(campus, ben="EX")
    campus.send()
    assert campus.column.cells["u-ben"] is None
    assert "excused" in report(campus)


@pytest.mark.parametrize("vendor", [Canvas])
def test_canvas_gets_the_time_of_handing_in_and_counts_one_attempt(campus):
    campus.office.deadline("2021-07-01 12:00:00")
    campus.office.run("received", "mini", "ben", "2021-07-01 11:30")
    publish(campus)
    campus.send()
    publish(campus, ben=8)
    campus.send()
    assert campus.column.submissions == [("u-ben", "2021-07-01T10:30:00.000+00:00")]  # It is BST.
    assert campus.column.cells["u-ben"] == 8
    flags = {flag for score in campus.lms.scores for flag in score[SUBMISSION]}
    assert flags == {"new_submission"}  # Its other flags would keep a regrade out.


@pytest.mark.parametrize("vendor", [Canvas])
def test_late_work_is_dated_at_the_deadline_so_that_canvas_takes_no_second_penalty(campus):
    campus.office.deadline("2021-07-01 12:00:00")
    campus.office.run("received", "mini", "ben", "2021-07-01 15:00")
    publish(campus)
    campus.send()
    assert campus.column.submissions == [("u-ben", "2021-07-01T11:00:00.000+00:00")]  # It is BST.
    assert campus.column.cells["u-ben"] == pytest.approx(5.4)  # his 6 points, less 10%


@pytest.mark.parametrize("vendor", [Canvas])
def test_canvas_takes_the_grade_of_one_who_has_no_attempt_left(campus):
    campus.column.attempts_allowed = 0
    campus.office.run("received", "mini", "ben", "2021-07-01 11:30")
    publish(campus)
    campus.send()
    assert campus.column.cells == FIRST


@pytest.mark.parametrize("vendor", [Canvas])
def test_a_refusal_is_shown_in_its_own_words_and_tried_again(campus, clock):
    campus.column.is_published = False
    publish(campus)
    campus.send()
    page = words(campus.site.staff.page("/course/mini/lms"))
    assert "4 refused" in page
    assert "This assignment is still unpublished" in page
    assert "The LMS has not accepted 4 grades." in campus.today()
    campus.column.is_published = True
    campus.send()
    assert campus.column.cells == {}
    clock.shift(31)
    campus.send()
    assert campus.column.cells == FIRST
    assert "has not accepted" not in campus.today()


@pytest.mark.parametrize("vendor", VENDORS)
def test_one_who_cannot_be_graded_holds_up_nobody(campus):
    campus.lms.courses[campus.column.context].remove("u-ada")
    publish(campus)
    campus.send()
    assert campus.column.cells == {"u-ben": 6, "u-cy": 4, "u-dot": 0}
    assert "Ada Quill (ada): 10. Refused." in report(campus)


def test_one_on_whom_the_lms_fails_holds_up_nobody(campus, clock):
    fails = on_scores(lambda: Response("", 500) if request.json["userId"] == "u-ada" else None)
    campus.lms.interfere = fails
    publish(campus)
    for _ in range(2):
        campus.send()
        clock.shift(7)
    assert campus.column.cells == {"u-ben": 6, "u-cy": 4, "u-dot": 0}


@pytest.mark.parametrize("vendor", [Brightspace])
def test_staff_are_told_that_a_bonus_may_be_capped(campus):
    campus.office.run("mark", "mini", "ada", "final", 11, "--bonus")
    publish(campus)
    campus.send()
    assert campus.lms.scores[0]["scoreGiven"] == 11
    assert "may cap it" in report(campus)


def test_a_column_with_another_maximum_gets_the_same_share(campus):
    campus.column.item["scoreMaximum"] = 100
    publish(campus)
    campus.send()
    assert campus.column.cells["u-ben"] == 60


def test_a_throttled_queue_waits_as_long_as_it_is_asked_and_keeps_its_order(campus, clock):
    def throttle():
        if len(campus.lms.scores) == 1:
            return Response("Slow down", 429, {"Retry-After": "120"})

    campus.lms.interfere = on_scores(throttle)
    publish(campus)
    campus.send()
    asked = len(campus.lms.school.requests)
    campus.lms.interfere = lambda: None
    clock.shift(110)
    campus.send()
    assert len(campus.lms.school.requests) == asked
    clock.shift(15)
    campus.send()
    assert [score["userId"] for score in campus.lms.scores] == list(FIRST)


def test_an_hour_down_with_a_restart_and_a_regrade_loses_nothing(campus, clock):
    tries = []
    campus.lms.interfere = lambda: tries.append(1) or Response("<h1>Down</h1>", 503)
    publish(campus)
    for minute in range(60):
        campus.send()
        clock.shift(60)
        if minute == 30:
            publish(campus, ben=9)
            campus.restart()
    assert 8 <= len(tries) <= 15  # It backs off to one try in ten minutes.
    assert "takes no grade for now. localhost answered 503" in campus.today()
    campus.lms.interfere = lambda: None
    clock.shift(600)
    campus.send()
    sent = [(score["userId"], score["scoreGiven"]) for score in campus.lms.scores]
    assert sent == [("u-ada", 10), ("u-cy", 4), ("u-dot", 0), ("u-ben", 9)]
    assert "takes no grade" not in campus.today()


@pytest.mark.parametrize("vendor", [Canvas, Moodle])
def test_a_request_that_hangs_and_lands_late_cannot_undo_a_regrade(campus):
    go_on = threading.Event()
    hung = []

    def hang():
        if not hung:
            hung.append(request.get_json())
            go_on.wait(30)

    publish(campus)
    campus.send()
    campus.lms.interfere = on_scores(hang)
    campus.sender._services[1].reply_seconds = 0.2
    publish(campus, ben=1)
    campus.send()
    assert "did not answer within 0.2 seconds" in report(campus)
    campus.sender._services[1].reply_seconds = 10
    publish(campus, ben=6)  # It is what the LMS last accepted, which may no longer be there.
    campus.office.run("lms", "retry")
    campus.send()
    assert len(campus.lms.scores) == 5
    checked = threading.Event()
    check = campus.lms.check_score
    campus.lms.check_score = lambda *score: (check(*score), checked.set())[0]
    go_on.set()
    assert checked.wait(30)
    assert hung[0]["scoreGiven"] == 1
    assert campus.column.cells["u-ben"] == 6


def test_a_token_that_ends_early_is_replaced(campus):
    publish(campus)
    campus.send()
    campus.lms.tokens.clear()
    publish(campus, ben=9)
    campus.send()
    assert campus.column.cells["u-ben"] == 9


def test_a_grade_that_is_withdrawn_while_others_are_sent_never_goes(campus):
    def withdraw():
        campus.lms.interfere = lambda: None
        campus.office.sql("UPDATE states SET state = 'withdrawn' WHERE state = 'published'")

    publish(campus)
    campus.lms.interfere = on_scores(withdraw)
    campus.send()
    assert list(campus.column.cells) == ["u-ada"]


def test_a_student_whom_the_lms_lacks_is_named(campus):
    campus.office.sql("DELETE FROM lms_members WHERE rowid = 1")
    publish(campus)
    campus.send()
    assert "Ada Quill (ada): 10. Not sent. They are not known in the LMS" in report(campus)
    assert "There is no place in the LMS for 1 grade." in campus.today()


def test_no_column_is_made_until_staff_ask(campus):
    exams.give(campus.office, exams.EXAM)
    campus.office.run("publish", "exam")
    campus.send()
    assert len(campus.lms.columns) == 1
    assert "Its grades have no column in the LMS." in campus.today()
    campus.site.staff.page("/course/exam/lms")
    for _ in range(2):
        campus.site.staff.do("/course/exam/lms", "include")
        campus.send()
    [_, exam] = campus.lms.columns
    assert exam.item["scoreMaximum"] == 50
    assert exam.cells == {"u-ada": 40, "u-ben": 25, "u-dot": 0}


def test_grades_can_be_kept_out(campus):
    report(campus, "--keep-out")
    publish(campus)
    campus.send()
    assert campus.lms.scores == []
    report(campus, "--send")
    campus.send()
    assert campus.column.cells == FIRST


def test_a_deleted_column_is_not_made_again_and_its_successor_is_filled(campus):
    report(campus, "--send")
    campus.column.context = "deleted"
    publish(campus)
    for _ in range(2):
        campus.send()
    assert len(campus.lms.columns) == 1
    assert "Its grades have no column in the LMS." in campus.today()
    successor = campus.lms.add_column()
    campus.launch("u-dot")
    campus.send()
    assert successor.cells == FIRST


def test_a_renamed_assignment_keeps_its_link_and_its_column(campus):
    solution = campus.office.solution.rename(campus.office.solution.with_name("first"))
    (solution / "mini.py").rename(solution / "first.py")
    campus.office.run("rename", "mini", "first")
    ada = campus.launch("u-ada")
    assert ada.path_of(ada.landed) == "/work/first/"
    campus.office.run("publish", "first")
    campus.send()
    assert campus.column.cells == FIRST


def test_a_name_that_two_assignments_have_had_fills_no_column_by_guess(campus):
    copy_assignment(campus.office, "first")
    campus.office.run("rename", "mini", "first")
    campus.office.grade()
    campus.lms.courses["copy"] = ["prof", "u-ada"]
    copied = campus.lms.add_column(context="copy")
    campus.register("copy")
    campus.launch("prof", context="copy")
    campus.launch("u-ada", context="copy")
    campus.office.run("publish", "first")
    publish(campus, ada=3)
    campus.send()
    assert (campus.column.cells, copied.cells) == (FIRST, {})
    assert "Its grades have no column in the LMS." in campus.today()
    assert "a link could mean either" in words(campus.choose("prof", "mini"))
    report(campus, "--send")
    campus.send()
    assert (campus.column.cells, copied.cells) == (FIRST, {})
    assert [column.cells["u-ada"] for column in campus.lms.columns[2:]] == [3, 3]


def test_each_of_two_courses_gets_its_own_students_grades(campus):
    campus.lms.courses[campus.column.context].remove("u-cy")
    campus.lms.courses["evening"] = ["u-cy"]
    campus.office.sql("DELETE FROM lms_members")
    evening = campus.lms.add_column(context="evening")
    campus.register("evening")
    campus.launch("prof", context="evening")
    campus.follow()
    publish(campus)
    campus.send()
    assert campus.column.cells == {"u-ada": 10, "u-ben": 6, "u-dot": 0}
    assert evening.cells == {"u-cy": 4}
    assert "Refused" not in report(campus)


def test_a_restored_copy_sends_nothing_until_it_is_told_to_and_then_everything(campus, tmp_path):
    publish(campus)
    campus.send()
    campus.office.run("backup", tmp_path / "backup.zip")
    publish(campus, ben=9)
    campus.send()
    said = campus.office.run("restore", tmp_path / "backup.zip", tmp_path / "copy")
    assert "sends no grade to the LMS until you say so" in said
    assert not (tmp_path / "copy/grades/.lti-keys").exists()
    with still_site(Office(tmp_path / "copy")) as site, time_machine.travel(timedelta(hours=1)):
        campus.lms.tool = site.address
        copy = Campus(site, campus.lms)
        copy.send()
        assert campus.column.cells["u-ben"] == 9
        assert "Not sent" in report(copy)
        copy.office.run("lms", "retry")
        copy.send()
    assert campus.column.cells == FIRST


def test_a_column_on_another_host_gets_nothing_until_staff_allow_that(campus):
    other = Listener()
    campus.launch("u-ada", changed={f"{GRADES}claim/endpoint": {"lineitem": f"{other.address}/1"}})
    publish(campus)
    campus.send()
    assert other.requests == []
    assert campus.column.cells == FIRST
    assert f"The LMS names {other.address}" in campus.today()
    campus.office.run("lms", "host", 1, other.address)
    campus.send()
    assert other.requests == ["/1/scores"] * 4
    other.close()


@pytest.mark.parametrize("path", ["/token", "/scores"])
def test_a_redirect_is_not_followed(campus, path):
    other = Listener()
    moved = Response("", 307, {"Location": other.address})
    campus.lms.interfere = lambda: moved if request.path.endswith(path) else None
    publish(campus)
    campus.send()
    assert other.requests == []
    assert "sent the request on to another address" in report(campus)
    other.close()


def test_a_token_is_not_repeated_to_staff(campus):
    echo = on_scores(lambda: Response(request.headers["Authorization"], 400, mimetype="text/plain"))
    campus.lms.interfere = echo
    publish(campus)
    campus.send()
    assert "Bearer ..." in report(campus)


def test_plain_http_leaves_this_machine_for_nobody(monkeypatch):
    monkeypatch.setattr(transport, "_exchange", None)
    with pytest.raises(transport.NotDelivered, match="not an https"):
        transport.request("GET", "http://lms.invalid/keys", {})


def test_a_reply_that_trickles_is_given_up():
    def trickle(listener):
        with listener, listener.accept()[0] as connection, pytest.raises(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            for _ in range(600):
                connection.sendall(b"x")
                time.sleep(0.05)

    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    threading.Thread(target=trickle, args=(listener,), daemon=True).start()
    with pytest.raises(transport.NoAnswer, match=r"did not answer within 0\.5 seconds"):
        transport.request("GET", url, {}, seconds=0.5)


def test_a_reply_that_is_too_large_is_given_up():
    other = Listener(lambda *call: Response(b"x" * 2**20 for _ in range(11))(*call))
    with pytest.raises(transport.NoAnswer, match="larger than 10 MB"):
        transport.request("GET", other.address, {})
    other.close()


@pytest.mark.parametrize(("seed", "vendor"), list(enumerate(VENDORS)))
def test_whatever_goes_wrong_the_lms_ends_with_what_is_published(campus, clock, seed, monkeypatch):
    """And each cell goes through values that were published for its student, in that order."""
    random = Random(seed)
    ever = {f"u-{student}": [None] for student in ("ada", "ben", "cy", "dot")}
    send_score = Services.send_score

    class Killed(BaseException):
        pass

    def unreliable(*arguments):
        fate = random.choice(["arrives"] * 3 + ["reply lost", "killed before", "killed after"])
        if fate != "killed before":
            send_score(*arguments)
        if fate != "arrives":
            raise transport.NoAnswer("Lost.") if fate == "reply lost" else Killed

    with monkeypatch.context() as patch:
        patch.setattr(Services, "send_score", unreliable)
        replies = [None] * 9 + [Response("", 429), Response("", 502)]
        campus.lms.interfere = lambda: random.choice(replies)
        for _ in range(14):
            if seen(campus.office) and random.random() < 0.2:
                campus.office.run("publish", "mini", "--withdraw")
            else:
                publish(campus, **{random.choice(["ada", "ben", "dot"]): random.randrange(3)})
            now = seen(campus.office)
            for sub, values in ever.items():
                values.append(now[sub[2:]] or 0 if now else None)
            for _ in range(2):
                clock.shift(random.choice([0, 6, 700]))
                try:
                    campus.send()
                except Killed:
                    campus.restart()
    campus.lms.interfere = lambda: None
    clock.shift(3600)
    campus.send()
    assert len(campus.lms.scores) > 8
    for sub, values in ever.items():
        assert campus.column.cells.get(sub) == values[-1]
        place = 0
        for score in (each for each in campus.lms.scores if each["userId"] == sub):
            place = values.index(score.get("scoreGiven"), place)


def test_choosing_makes_no_second_column_and_ends_no_keeping_out(campus):
    """The LMS makes its own only when the instructor saves, which may be minutes later."""
    campus.lms.columns.clear()
    campus.office.sql("DELETE FROM lms_columns")
    publish(campus)
    add_column = campus.lms.add_column
    campus.lms.add_column = lambda **_: None
    campus.choose("prof", "mini")
    campus.lms.add_column = add_column
    campus.send()
    assert campus.lms.columns == []
    report(campus, "--keep-out")
    campus.choose("prof", "mini")
    campus.launch("u-ada")
    campus.send()
    assert campus.lms.scores == []


def test_linking_two_rows_leaves_the_grade_of_the_one_with_the_work(campus):
    campus.lms.enrol("u-d", "Dorothy H", number="s9")
    campus.launch("u-d").upload({"mini.py": WORK["ada"]})
    campus.office.run("grade", "mini", "--jobs", 1)
    publish(campus)
    campus.office.run("link", "s9", "dot")
    campus.send()
    assert campus.column.cells["u-d"] == seen(campus.office)["dot"] == 10
    assert campus.office.column("name")["dot"] == "Dot Hazel"
