"""What is right when Python runs the file from top to bottom earns its points."""

import ast
import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

_TEXT = (Path(__file__).parent / "programs.txt").read_text(encoding="utf-8")
CASES = re.findall(r"(?ms)^== (.*?) -> (.*?)\n(.*?)(?=^== |\Z)", _TEXT)


@pytest.mark.parametrize(("expected", "text"), [c[1:] for c in CASES], ids=[c[0] for c in CASES])
def test_the_answer_earns_its_point(judge, expected, text):
    parts = ["hw.py", *re.split(r"(?m)^--- (.*)\n", text)]
    test = judge.f(dict(zip(parts[::2], parts[1::2], strict=True)), ast.literal_eval(expected))
    assert test.outcome == "passed", test


def test_control_another_value_does_not(judge):
    assert not judge.accepts("T = [1]\nT.append(2)\ndef f(): return T", [2, 1])


def test_a_very_long_expression_is_still_followed(judge):
    assert judge.accepts("K = 1\ndef f(): return " + " + ".join(["K"] * 600), 600)


PRELUDE = """
import heapq, itertools, random
import numpy as np
a, b, c = 1, 2, 3
v = np.array([3.0, np.nan, 1.0])
rng = np.random.default_rng(0)
random.seed(1)
np.random.seed(2)
numbers = itertools.count()
def squares():
    for i in itertools.count(): yield i * i + a
stream = squares()
class Box:
    items = [0]
    def add(self, n): self.items.append(n)
x = [1]
y = [2]
z = [3]
d = {"k": [4]}
def read(): return a + len(x)
def push(items, n): items.append(n)
def same(items): return items
def bump():
    global b
    b += c
"""
LINES = [
    "{n} = {m} + 1",
    "{n} += {m}",
    "{n}, {m} = {m}, {n}",
    "{n} = sum({s})",
    "{n} = read()",
    "{n} = {s}.pop(); {s}.append(7)",
    "{s} = [{n}]",
    "{s} = {t}",
    "{s}, {t} = {t}, {s}",
    "{s} = same({t})",
    "{s} = {t} + [{n}]",
    "{s} = [{n} for {n} in {t}]",
    "{s} += [{n}]",
    "{s}[0] = {n}",
    "{s}.append({n})",
    "{s}.reverse()",
    "d['k'] = {s}",
    "d = dict(k={s})",
    "d = dict(d)",
    "d = d.copy()",
    "{s} = d['k']",
    "d['k'].append({n})",
    "push({s}, {n})",
    "push(d['k'], {n})",
    "bump()",
    "def read(): return {n} + sum({s})",
    "def bump(): {s}.append({n})",
    "def bump(items={s}): items.append(read())",
    "if {n} > {m}: {s} = {t}",
    "if {n} % 2: {m} = 0\nelse: {s}.append(5)",
    "for {n} in {s}[:2]: {m} += {n}",
    "for each in ({s}, {t}): each.append({n})",
    "for _ in 'ab': {n} += {m}; push({s}, {n}); {t} = {s}; {m} = read()",
    "if {n}: {s}.append({m}); {s} = {t}; bump(); {n} = len({t})",
    "for each in ({s}, {t}):\n  {n} = len(each)\n  if {m} > 3: break\n  each.append({m})",
    "try: {n} = {s}[2]\nexcept IndexError: {m} = 9",
    # Generators and iterators
    "{n} = next(stream)",
    "next(stream)",
    "print(next(numbers))",
    "{s} = list(itertools.islice(numbers, 2))",
    "stream = ({n} + i for i in itertools.count())",
    "numbers = itertools.cycle({s})",
    "for _ in zip('ab', stream): pass",
    # Random streams
    "rng.random(3)",
    "{n} = int(rng.integers(100))",
    "rng = np.random.default_rng({n} % 7)",
    "{n} = random.randrange(100)",
    "print(np.random.rand(), random.random())",
    "random.seed({n})",
    # Library calls that work in place
    "np.nan_to_num(v, copy=False)",
    "np.negative(v, v)",
    "w = v[::2]; w += {n}",
    "np.put(v, 0, {n})",
    "rng.shuffle({s})",
    "random.shuffle({s})",
    "heapq.heappush({s}, {n})",
    "list.sort({s})",
    # Other ways to a global
    "Box().add({n})",
    "Box.items = {s}",
    "globals()['{n}'] = {m} + 2",
    "if __name__ == '__main__': {n} += 1; {s}.append({m})",
]
ANSWERS = [
    *"abcxyzd",
    *("read()", "next(stream)", "next(numbers)", "Box.items", "str(v)"),
    *("rng.random()", "random.random()", "np.random.rand()"),
]
numbers, lists = st.sampled_from("abc"), st.sampled_from("xyz")
lines = st.builds(str.format, st.sampled_from(LINES), n=numbers, m=numbers, s=lists, t=lists)


def under_exec(text, name):
    namespace = {"__name__": "__main__"}
    exec(text, namespace)
    return namespace[name]()


@pytest.mark.full
@settings(max_examples=settings().max_examples * 6, phases=[Phase.generate])
@given(st.lists(lines, min_size=1, max_size=14), *[st.sampled_from(ANSWERS)] * 2)
def test_right_under_plain_exec_means_full_points(judge, body, f, g):
    text = PRELUDE + "\n".join(body) + f"\ndef f(): return {f}\ndef g(): return {g}\n"
    result = judge.grade(text, under_exec(text, "f"), under_exec(text, "g"))
    assert result.score == 2, text
