import re
import unicodedata

from hypothesis import example, given
from hypothesis import strategies as st

from autograder.bundle import Bundle, StaffAnswer, Work
from autograder.gradebook.opening import open_book
from autograder.gradebook.people.filenames import page_names
from autograder.gradebook.store.stored_files import get_bundle, get_work, put_bundle, put_work
from autograder.spec import Exercise, Spec


@given(st.sets(st.text(max_size=300) | st.text("aA./ é\u0301e~", max_size=3), max_size=12))
@example({"ada", "Ada", "ADA", "..", "con", "a/b", "a_b", "é", "e\u0301", "x" * 400})
def test_page_names_are_safe_and_distinct_on_any_file_system(students):
    names = page_names(sorted(students)).values()
    assert len({unicodedata.normalize("NFD", name.casefold()) for name in names}) == len(students)
    for name in names:
        assert re.fullmatch(r'\w[^<>:"/\\|?*#%\x00-\x1f]*\.html', name) and name != "con.html"
        assert len(name.encode()) < 255


def test_files_are_stored_once_compressed_and_come_back_the_same(tmp_path):
    source = b"x = 1\n" * 10_000
    works = [Work({"a.py": source}), Work({"b.py": source}), Work({"b.py": source}, main="b.py")]
    mistake = StaffAnswer("f", "slip", "A slip.", Work({"m.py": source}, ("f",), {"f": "f__slip"}))
    spec = Spec("hw", "Homework", (Exercise("f", "F", 1, ("A hint.",)),))
    bundle = Bundle(spec, {"test_hidden.py": source}, b"\x00key", works[0], (mistake,))
    with open_book(tmp_path, create=True) as book, book:
        digests = [put_work(book, work) for work in works]
        put_bundle(book, "digest", bundle)
    with open_book(tmp_path) as book:
        assert [get_work(book, digest) for digest in digests] == works
        assert get_bundle(book, "digest") == bundle
        [(size,)] = book.execute("SELECT length(content) FROM chunks")
        assert size < len(source) / 10
