"""`ltgrade check`, which staff may run on a student's file."""

import pytest


def test_the_file_runs_in_the_sandbox(office, tmp_path):
    mark = tmp_path / "was here"
    answer = f"import io\ndef area(w, h):\n    io.FileIO({str(mark)!r}, 'w')\n    return w * h\n"
    office.write("inbox/dee.py", answer.encode())
    assert "PermissionError" in office.run("check", "inbox/dee.py", status=1)
    assert not mark.exists()


@pytest.mark.parametrize("command", ["check", "submit"])
def test_with_no_sandbox_it_asks_before_it_runs_the_file(office, tmp_path, monkeypatch, command):
    monkeypatch.setenv("LTGRADE_NO_FORK", "1")
    mark = tmp_path / "was here"
    office.write("inbox/dee.py", f"import io\ndef area(w, h):\n    io.FileIO({str(mark)!r}, 'w')\n")
    assert "pass `--isolation plain`" in office.run(command, "inbox/dee.py", status=1)
    assert not mark.exists()
    office.run(command, "inbox/dee.py", "--isolation", "plain", status=None)
    assert mark.exists()
