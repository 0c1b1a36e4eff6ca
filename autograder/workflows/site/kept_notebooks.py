"""In an assignment of several notebooks, an upload of one leaves the others as they were."""

from dataclasses import replace

from ...gradebook.store.database import Book
from ...gradebook.store.stored_files import Code, get_code, put_code
from ...reading.records import Handout, Inspection
from ..grading.last_work import inspection_of
from ..grading.parts import Parts


def with_other_notebooks(
    book: Book, handout: Handout, old_work: str, new: Parts, found: Inspection
) -> Parts:
    """Keep each notebook of `old_work` that `new` lacks, or has only as it was handed out."""
    names = [*handout.spec.parts, *(notebook["name"] for notebook in handout.notebooks)]
    lacking = [name for name in names if found.copies.get(name) not in found.attempted]
    if not lacking:
        return new
    before = inspection_of(book, old_work, handout)
    names = [name for name in lacking if before.copies.get(name) in before.attempted]
    if not names:
        return new
    old = get_code(book, old_work)
    own = get_code(book, new.code.work)
    untouched = {found.copies[name] for name in names if name in found.copies}
    modules = (p for p in old.files if p.endswith(".py") and p not in before.copies.values())
    files = {path: old.files[path] for path in modules}
    files |= {path: blob for path, blob in own.files.items() if path not in untouched}
    kept = []
    for path in dict.fromkeys(before.copies[name] for name in names):
        kept.append(f"earlier {path}" if path in files else path)
        files[kept[-1]] = old.files[path]
    code = Code(dict(sorted(files.items())), dict(sorted((old.data | own.data).items())))
    stored = replace(new.code, work=put_code(book, code), files=old.data | new.code.files)
    return (
        replace(new, code=stored)
        .carrying({path: own.files[path] for path in untouched})
        .noting(
            f"Kept from your last attempt, since this one has no work in it: {', '.join(kept)}."
        )
    )
