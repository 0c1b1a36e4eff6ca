"""What happens around a random term's assignment: rosters, downloads, policies and restarts."""

import re
from dataclasses import replace

from downloads import zip_bytes
from serving import links_in
from term_actions import action
from term_course import (
    FIRST_ENGINE,
    STRICTER_ENGINE,
    Person,
    Work,
    files_of,
    gradescope_files,
    roster,
    script,
)
from term_model import Attempt, Download
from term_site import COURSE, HISTORY, a_second_to_itself, forms, next_week
from term_students import able, hand_in

_NEWCOMERS = ["Hal Hart", "Ivy Stone", "Jo Fenn", "Kit Marsh"]
_OTHER_NAMES = ["Lu Birch", "Max Wren", "Nia Frost", "Oz Vale"]


def unused(term, names):
    used = {name for person in term.model.known for name in person.names}
    return [name for name in names if name not in used][:1]


def propose(term, people):
    """Upload a roster, and return the page that shows what it would change."""
    return term.instructor.do("/people", "roster", {"roster": ("class.csv", roster(people))}).text


def answer_and_apply(term, text, people):
    """Answer each question truly: two rows are one person if both names have been theirs."""
    while buttons := forms(text, "link"):
        question = re.search(r"<li><div><bdi>([^<]*)</bdi></div>\s*<div class=.actions", text)[1]
        is_one = any(sum(name in question for name in each.names) > 1 for each in people)
        fields = buttons[0] | {"action": "link" if is_one else "separate"}
        text = term.instructor.post("/people", **fields).text
    (form,) = forms(text, "apply")
    assert term.instructor.post("/people", **form).status_code == 200
    term.model.enrolled = people
    for person in people:
        if person not in term.model.known:
            term.model.known.append(person)
            (link,) = links_in(term.office.run("invite", person.email)).values()
            term.browsers[person] = term.server.visitor(link)


def set_roster(term, people):
    if term.uses_a_command():
        term.office.run("roster", term.office.write("class.csv", roster(people)))
        term.model.enrolled = people
    else:
        answer_and_apply(term, propose(term, people), people)


@action(1, lambda term: term.model.enrolled if len(term.model.enrolled) > 3 else [])
def a_student_leaves(term, person):
    set_roster(term, [each for each in term.model.enrolled if each is not person])


def free_to_return(term):
    taken = {each.id for each in term.model.enrolled}
    return [each for each in term.model.known if each.id not in taken]


@action(2, free_to_return)
def a_student_returns(term, person):
    set_roster(term, [*term.model.enrolled, person])


@action(0.3, lambda term: unused(term, _NEWCOMERS[:1]))
def a_student_joins(term, name):
    index = len(term.model.known)
    people = [*term.model.enrolled, Person(index, str(101 + index), [name])]
    answer_and_apply(term, propose(term, people), people)


def with_the_id_reused(term, holder):
    (name,) = unused(term, _NEWCOMERS[1:])
    others = [each for each in term.model.enrolled if each.id != holder.id]
    return [*others, Person(len(term.model.known), holder.id, [name])]


def ids_worth_having(term):
    holders = [each for each in term.model.published() if term.model.counted(each)]
    return holders if unused(term, _NEWCOMERS[1:]) else []


@action(1, ids_worth_having)
def an_id_goes_to_somebody_else(term, holder):
    people = with_the_id_reused(term, holder)
    text = propose(term, people)
    is_asked = bool(forms(text, "separate")) and not forms(text, "apply")
    term.check_what_students_see()
    answer_and_apply(term, text, people)
    term.check_what_students_see()
    assert is_asked, "The roster raised no question."


@action(0.5, ids_worth_having)
def a_roster_with_a_reused_id_is_dropped(term, holder):
    people = with_the_id_reused(term, holder)
    said = term.office.run("roster", term.office.write("class.csv", roster(people)), status=1)
    assert "nothing has changed" in said
    term.instructor.do("/people", "discard")


@action(0.7, lambda term: term.model.enrolled if unused(term, _OTHER_NAMES) else [])
def a_name_and_address_change(term, person):
    person.names += unused(term, _OTHER_NAMES)
    text = propose(term, term.model.enrolled)
    assert forms(text, "link"), "The roster raised no question."
    answer_and_apply(term, text, term.model.enrolled)


def grade(term, download=None):
    """Press Grade, and look at the students' pages while the job runs."""
    files = {"download": (download.name, download.content)} if download else None
    term.instructor.do(COURSE, "grade", files)
    term.check_what_students_see()
    if not term.model.is_policy_broken:
        term.model.grade_the_class()


def grade_a_download(term, sent, is_readable=True):
    """`sent` has the senders and the work of each submission."""
    model = term.model
    time = a_second_to_itself()
    submissions = [
        (senders, files_of(work) if is_readable else {"other.py": script(work, "of_another_week")})
        for senders, work in sent
    ]
    content = zip_bytes(gradescope_files(submissions, time))
    download = Download(f"export{next(term.serials)}.zip", content)
    for senders, work in sent:
        before = model.counted(senders[0])
        old = before.work if before else Work()
        code = replace(work.code, round=model.round)
        model.attempts.append(
            Attempt(
                owners=frozenset(senders),
                work=Work(code, work.typed or old.typed, work.pages or old.pages),
                time=time,
                download=download,
                is_readable=is_readable,
                is_shown=False,
            )
        )
    grade(term, download)
    term.settle()
    buttons = forms(term.instructor.page(HISTORY), "take_back")
    download.number = int(buttons[0]["download"])
    model.downloads.append(download)


def while_the_policy_is_good(choices):
    return lambda term: [] if term.model.is_policy_broken else choices(term)


def some_students(term):
    return term.random.sample(term.model.enrolled, 2)


@action(1.5, while_the_policy_is_good(lambda term: [None]))
def a_download_is_graded(term, _):
    works = [([each], term.new_work(each, code=True, typed=True)) for each in some_students(term)]
    grade_a_download(term, works)


@action(1, while_the_policy_is_good(lambda term: [None]))
def another_weeks_download_is_graded(term, _):
    works = [([each], term.new_work(each, code=True)) for each in some_students(term)]
    grade_a_download(term, works, is_readable=False)


def the_pair(term):
    members = [each for each in term.model.enrolled if each in term.model.pair]
    return [members] if len(members) == 2 else []


@action(1.5, while_the_policy_is_good(the_pair))
def a_teams_download_is_graded(term, members):
    work = term.new_work(members[0], code=True, typed=True, pages=1)
    grade_a_download(term, [(members, work)])


def standing_downloads(term):
    return [each for each in term.model.downloads if each.stands]


@action(0.7, standing_downloads)
def an_old_download_is_graded_again(term, download):
    grade(term, download)


@action(1.5, standing_downloads)
def a_download_is_taken_back(term, download):
    term.instructor.do(HISTORY, "take_back", download=download.number)
    download.stands = False


@action(1)
def the_class_is_graded_again(term, _):
    grade(term)
    return "refused" if term.model.is_policy_broken else ""


@action(1)
def the_deadline_passes(term, _):
    term.set_policy(a_second_to_itself(), term.model.percent_off)


@action(0.5)
def the_deadline_is_put_off(term, _):
    term.set_policy(next_week(), term.model.percent_off)


@action(1)
def the_penalty_changes(term, _):
    term.set_policy(term.model.deadline, {50: 20, 20: 50}[term.model.percent_off])


@action(1, lambda term: ["version = 1\n[defaults\n", "version = 1\n[defaults]\ndedline = 1\n"])
def the_policy_is_broken(term, text):
    term.write_policy(text)
    term.model.is_policy_broken = True


@action(6, lambda term: [None] * term.model.is_policy_broken)
def the_policy_is_mended(term, _):
    term.set_policy(term.model.deadline, term.model.percent_off)


@action(0.5)
def the_site_is_restarted(term, _):
    term.restart(term.server.stop)


@action(0.7, able)
def the_site_is_killed_after_an_upload(term, person):
    hand_in(term, person, term.new_work(person, code=True, typed=True, pages=1))
    term.restart(term.server.kill)


def has_grades_to_lose(term):
    return [None] * any(grade.tests for grade in term.model.published().values())


@action(1, has_grades_to_lose)
def the_engine_changes(term, _):
    is_first = term.model.engine == FIRST_ENGINE
    term.model.engine = STRICTER_ENGINE if is_first else FIRST_ENGINE
    term.restart(term.server.stop)
