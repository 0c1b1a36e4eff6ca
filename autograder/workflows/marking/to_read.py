"""What a marker's page reads. Each function first brings what it reads from up to date."""

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store import marking
from ...gradebook.store.attempts import Attempt
from ...gradebook.store.marking import ToMark
from ...gradebook.store.stored_files import get_listing
from ...reading.code_blocks import Block
from ...result import Result
from ...spec import Question
from ..grading.standings import refresh

# More answers than markers can hold at once.
_CANDIDATES = 100


def count_marked(grades: AssignmentGrades) -> dict[Question, tuple[int, int]]:
    """Count, for each question, the answers that need no marker any more, and all of them."""
    refresh(grades)
    return {
        question: marking.count_marked(grades.book, grades.number, question.name)
        for question in grades.setup.questions
    }


def answers_to(grades: AssignmentGrades, question: str) -> list[ToMark]:
    refresh(grades)
    return marking.answers_to(grades.book, grades.number, question)


def next_to_mark(grades: AssignmentGrades, question: str, after: str) -> list[ToMark]:
    """List the next answers that need a marker, going round from the key `after`."""
    refresh(grades)
    return marking.next_to_mark(grades.book, grades.number, question, after, _CANDIDATES)


def graded_part(code: list[Block], result: Result) -> list[Block]:
    """Keep the code of the file that was graded. With several notebooks, keep all the code."""
    return [block for block in code if block.file == result.file] or code


def listing_of(grades: AssignmentGrades, attempt: Attempt) -> list[Block]:
    return get_listing(grades.book, attempt.work)
