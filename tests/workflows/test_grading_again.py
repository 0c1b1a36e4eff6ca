"""A later download runs only those of a student's exercises that could differ."""

from office import DICE, TELLS_THE_TIME

from autograder.gradebook.store.results import unpacked


def results_of_two_downloads(office, between=lambda: None):
    for number, dice in enumerate((DICE, DICE.replace(b"7", b"6"))):
        office.write(f"inbox{number}/zed.py", TELLS_THE_TIME + dice)
        office.grade(f"inbox{number}")
        between()
    query = """SELECT result FROM results r JOIN attempts a USING (work)
        WHERE source = 'zed' ORDER BY r.id"""
    found = [unpacked(stored).exercises for (stored,) in office.sql(query)]
    return found[0], found[-1]


def test_an_unchanged_answer_keeps_its_result_and_a_changed_one_gets_its_own(office):
    (area, dice), (area_again, dice_again) = results_of_two_downloads(office)
    assert area_again == area
    assert dice_again.score < dice.score


def test_nothing_is_kept_once_the_tests_have_changed(office):
    (area, _), (area_again, _) = results_of_two_downloads(
        office, between=lambda: office.append("test_hidden.py", "\n")
    )
    assert area_again != area
