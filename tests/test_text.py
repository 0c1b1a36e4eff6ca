import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.text import count, decode_code, suggest

TEXT = "price = 'é€'\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_however_it_was_saved(encoding):
    assert decode_code(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("iso8859-15", "iso8859-15"), ("nonsense", "cp1252"), ("hex", "cp1252")],
)
def test_a_coding_line_counts_only_where_it_can_be_true(declared, actual):
    text = f"#!python\n# coding: {declared}\n{TEXT}"
    assert decode_code(text.encode(actual)) == text


def test_a_coding_line_means_what_it_does_to_python():
    data = f"# coding: latin-1\n{TEXT}".encode()
    ours, pythons = {}, {}
    exec(decode_code(data), ours)
    exec(data, pythons)
    assert ours["price"] == pythons["price"]


@given(st.binary())
def test_any_bytes_give_text(data):
    assert isinstance(decode_code(data), str)


def test_a_noun_agrees_with_its_number():
    assert [count(n, "test") for n in (0, 1, 1200)] == ["0 tests", "1 test", "1,200 tests"]


def test_a_far_miss_is_answered_with_every_choice():
    assert suggest("zzz", ["area", "mean"]) == "Use one of: area, mean."
