"""Receipts through a full disk, and through `kill -9` while it is full.

The disk is a small tmpfs. Where none can be mounted, the site gets a limit on the size of a file.
"""

import contextlib
import subprocess

import psutil

from .classroom import NAME, Classroom
from .processes import family

DISK = "size=128m"
LEFT_BYTES = 200_000  # So the disk fills up in the middle of some upload or result.


@contextlib.contextmanager
def small_disk(folder):
    """Mount a tmpfs on a new folder, and yield whether that could be done."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", DISK, "tmpfs", folder]
    is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def limit_files(room):
    size = (room.office.out / "gradebook.sqlite-wal").stat().st_size + LEFT_BYTES
    for member in family(room.server):
        with contextlib.suppress(psutil.NoSuchProcess):
            member.rlimit(psutil.RLIMIT_FSIZE, (size, size))


def is_taken(room, student):
    """Upload once. The answer is a receipt, or else says that nothing was saved."""
    visitor = room.about_to_upload(student)
    answer = visitor.upload(room.work_of(student), NAME)
    if "Receipt for attempt" in answer.text:
        room.receipts[student] = visitor.path_of(answer)
        return True
    assert answer.status_code == 503 and "nothing was saved" in answer.text, answer.text
    return False


def rows(plan):
    with small_disk(plan.folder) as is_mounted:
        room = Classroom(plan.course, plan.folder / "course", max(plan.students // 5, 8))
        early = room.students[: len(room.students) // 4]
        late = room.students[len(early) :]
        ballast = plan.folder / "ballast"
        with room.serve():
            for student in early:
                assert is_taken(room, student)
            if is_mounted:
                ballast.write_bytes(bytes(psutil.disk_usage(str(plan.folder)).free - LEFT_BYTES))
            else:
                limit_files(room)
            refused = [student for student in late if not is_taken(room, student)]
            assert refused, "The disk never filled up."
            room.server.kill()
            ballast.unlink(missing_ok=True)
            room.server.start()
            room.settle()
            found = room.audit()
            rows = room.office.rows(NAME)
            assert {rows[student]["status"] for student in refused} == {"missing"}
            assert "Traceback" not in room.server.errors, room.server.errors
    disk = "a full disk" if is_mounted else "a limit on the size of files"
    yield (
        f"Receipts, with {disk} and then `kill -9`",
        f"{found}; {len(refused)} more uploads were told that nothing was saved",
    )
