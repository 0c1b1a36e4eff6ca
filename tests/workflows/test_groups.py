"""The code that a marker is shown for a group of wrong answers."""

from office import AREA, DICE, PERIMETER

from autograder.handed_in.packing import pack
from autograder.workflows.grading.opened import opened
from autograder.workflows.marking.wrong_answers import graded_code, wrong_groups


def test_a_draft_with_a_shorter_name_is_not_taken_for_the_graded_file(office):
    files = {"final_mini.py": PERIMETER + DICE, "mini.py": AREA}
    office.write("inbox/dot.zip", pack("mini", "final_mini.py", files))
    office.grade()
    with opened("mini", office.out, office.root) as grades:
        dot = wrong_groups(grades)[0].answers[-1]
        assert dot.student.id == "dot"
        assert {block.file for block in graded_code(grades, dot)} == {"final_mini.py"}
