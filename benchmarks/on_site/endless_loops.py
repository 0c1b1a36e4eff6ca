"""How long students wait for their public results, while five others upload endless loops.

The five upload together, six times, and every exercise of theirs loops. The other students hand in
the same answers in both rounds, in files that differ.
"""

import time
from concurrent.futures import ThreadPoolExecutor

from .classroom import Classroom, against, percentile_95

LOOPERS = 5
UPLOADS = 6
WARM_UPS = 4


def upload_loops(room, student, works, seconds):
    visitor = room.about_to_upload(student)
    for files in works:
        room.upload(visitor, student, files)
        time.sleep(seconds / len(works))


def rows(plan):
    size = max(plan.students // 3, WARM_UPS)
    room = Classroom(plan.course, plan.folder, size + LOOPERS)
    others = room.students[:size]
    loops = {each.name: "while True:\n    pass" for each in room.assignment.spec.exercises}
    looping = {
        student: [room.work_of(student, bodies=loops, after=f"n = {n}") for n in range(UPLOADS)]
        for student in room.students[size:]
    }
    first, calm, disturbed = (
        {student: room.work_of(student, after=f"n = {number}") for student in students}
        for number, students in enumerate([others[:WARM_UPS], others, others])
    )
    with room.serve(), ThreadPoolExecutor(LOOPERS) as threads:
        room.all_hand_in(first, seconds=1)
        room.settle()
        without = room.all_hand_in(calm, plan.seconds)
        room.settle()
        loopers = [
            threads.submit(upload_loops, room, student, works, plan.seconds)
            for student, works in looping.items()
        ]
        beside = room.all_hand_in(disturbed, plan.seconds)
        for each in loopers:
            each.result()
    found = against(percentile_95(beside), percentile_95(without))
    yield (
        "Others' wait for public results with five students' endless loops against none, "
        "95th percentile",
        f"{found}; longest {max(beside):.1f} s against {max(without):.1f} s",
    )
