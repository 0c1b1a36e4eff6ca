"""Releasing an assignment to its class. Variants are given out, and kept in the gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...course import Assignment
from ...course.course import ASSIGNMENTS
from ...course.gate.options import FRESH, GateOptions
from ...course.gate.verify import verify
from ...course.handout import generated
from ...course.handout.held_ids import require_same_ids
from ...course.own_handouts import VariantZips, remove_variant_zips, variants_folder
from ...course.parameters import VARIANTS
from ...course.release import DIST, Release, folder_files, release
from ...engine.fingerprint import bundle_digest
from ...errors import TwoWayError, UserError
from ...gradebook.opening import open_book
from ...gradebook.people.filenames import page_names
from ...gradebook.store import variants
from ...gradebook.store.assignments import get_setup, numbers_by_name, put_setup
from ...gradebook.store.attempts import has_work
from ...gradebook.store.changes import of_kind, undo
from ...gradebook.store.database import FILE_NAME, Book, transaction
from ...gradebook.store.entries import VariantChoice
from ...gradebook.store.states import state_of
from ...gradebook.store.stored_files import get_bundle, put_bundle
from ...gradebook.store.touches import touch_everyone
from ...text import count
from ...variants import Values
from .give_variants import give_out, on_the_roster
from .stored_variants import as_given_out


@dataclass(frozen=True)
class ReleaseRequest:
    """What to release, and where."""

    assignment: Assignment
    secret: bytes
    root: Path  # holds assignments/ and dist/
    out: Path  # holds the gradebook, which only an assignment with variants needs
    solutions: bool = False
    redraw: bool = False  # whether the variants that were given out are given up
    takes_tests: bool = False  # whether the site is about to grade with these tests
    options: GateOptions = FRESH

    @property
    def name(self) -> str:
        return self.assignment.spec.name

    @property
    def dist(self) -> Path:
        return self.root / DIST


def release_to_class(request: ReleaseRequest) -> Release:
    """Run the gate and write the handouts. Nothing is stored or written if the gate refuses."""
    source = request.assignment
    had_variants = variants_folder(request.dist, request.name).is_dir()
    if not (source.variants or had_variants or request.redraw):
        return _plain_release(request)
    with _book_if_any(request.out) as book:
        given = _to_give(book, request) if book else source
    if not source.variants:
        return _release_without_variants(request)
    folder = request.root / ASSIGNMENTS / request.name
    require_same_ids(source, folder)
    verification = verify(given, request.secret, request.options, run_scripts=True)
    if verification.defects:
        return Release(verification)
    files = folder_files(source)
    kinds = (False, True) if request.solutions else (False,)
    zips = [VariantZips.make(given, request.dist, solved) for solved in kinds]
    with open_book(request.out, create=True) as book, transaction(book):
        if _to_give(book, request).variants != given.variants:
            raise UserError(f"Another command has released {request.name} meanwhile. Try again.")
        was_given = request.redraw and variants.draw_of(book, request.name)
        holders = _store(book, request, given)
        generated.require_ours(folder, files, [p for each in zips for p in each.targets(holders)])
        generated.write_folder(folder, files)
        if request.redraw:
            remove_variant_zips(request.dist, request.name)
        written = [each.write(holders) for each in zips]
    notices = [*_who_has_which(holders, request.out), *_changed_values(source, given)]
    if was_given:
        notices.append(
            "The variants are new, so no earlier handout holds. Send these in its place."
        )
    return Release(verification, (folder, *written), tuple(notices))


def _plain_release(request: ReleaseRequest) -> Release:
    return release(
        request.assignment,
        request.secret,
        request.root,
        solutions=request.solutions,
        options=request.options,
    )


def _release_without_variants(request: ReleaseRequest) -> Release:
    """Release an assignment that may have had variants, and leave no zip of theirs."""
    done = _plain_release(request)
    if done.written:
        with _book_if_any(request.out) as book:
            if book:
                variants.discard_draw(book, request.name)
        remove_variant_zips(request.dist, request.name, keep=done.written)
    return done


@contextmanager
def _book_if_any(out: Path) -> Iterator[Book | None]:
    if (out / FILE_NAME).exists():
        with open_book(out) as book:
            yield book
    else:
        yield None


def _to_give(book: Book, request: ReleaseRequest) -> Assignment:
    """Return the assignment with the values to give out, unless those would wrong somebody."""
    source = request.assignment
    name = request.name
    number = numbers_by_name(book).get(name)
    was_given = bool(variants.draw_of(book, name))
    if request.redraw and was_given and number and has_work(book, number):
        raise TwoWayError(
            f"{name} has work that was done with the variants as they were given out, so they "
            "cannot be drawn afresh.",
            by_command="Release it without --redraw. If that work was only a trial, "
            f"take its download back first: `ltgrade history {name}` lists it.",
            on_site="If that work was only a trial, take its download back under History.",
        )
    if was_given and not (source.variants or request.redraw):
        raise TwoWayError(
            f"Variants of {name} were given out, and it has none now. Put them back.",
            by_command="Or add --redraw to give them up, and send everybody the new handout.",
            on_site="Or, if nobody has handed in, use “Draw the variants afresh” to give them up.",
        )
    if number and state_of(book, number) and not request.takes_tests:
        stored = get_setup(book, name).variants
        is_given_up = request.redraw and not source.variants
        if _names(stored) != _names(source.variants) and not is_given_up:
            raise UserError(
                f"The site grades {name} with tests that have other parameters, so these handouts "
                f"would not fit them. Use `ltgrade open {name}`, which takes the new tests too."
            )
    return source if request.redraw else as_given_out(book, source)


def _names(drawn: tuple[Values, ...]) -> set[str]:
    return {name for values in drawn for name in values}


def _store(book: Book, request: ReleaseRequest, given: Assignment) -> dict[str, int] | None:
    """Store the values and who has them. Return each student's, by the stem of their zip."""
    name = request.name
    number = numbers_by_name(book).get(name)
    if request.redraw:
        variants.discard_draw(book, name)
    is_new = not variants.draw_of(book, name)
    if number and is_new:
        _undo_choices(book, number, name, above=0 if request.redraw else len(given.variants))
    draw = variants.put_values(book, name, given.variants)
    most = len(request.assignment.variants)
    variants.put_offered(book, draw, most)
    if number and (setup := get_setup(book, name)).variants:
        if is_new and _names(setup.variants) == _names(given.variants):
            _give_values_to_tests(book, given)
        elif state_of(book, number) and not request.takes_tests:
            most = min(most, len(setup.variants))  # The site could grade no other.
    if not (recipients := on_the_roster(book, name)):
        variants.put_for_all(book, draw)
        if number:
            touch_everyone(book, number)
        return None
    held = give_out(book, name, recipients, most)
    stems = page_names([each.id for each in recipients])
    return {stems[each.id].removesuffix(".html"): held[each.person] for each in recipients}


def _undo_choices(book: Book, assignment: int, name: str, above: int) -> None:
    """Take back what staff chose among variants that are no more."""
    choices = of_kind(book, assignment, VariantChoice)
    for change in sorted({each.change for each in choices if each.variant > above}):
        undo(book, assignment, name, change)


def _give_values_to_tests(book: Book, given: Assignment) -> None:
    """Put new values into the tests that the gradebook has, which otherwise stay as they are."""
    setup = get_setup(book, given.spec.name)
    if setup.variants != given.variants:
        bundle = replace(get_bundle(book, setup.bundle), variants=given.variants)
        digest = bundle_digest(bundle)
        put_bundle(book, digest, bundle)
        put_setup(book, replace(setup, bundle=digest, variants=given.variants))


def _who_has_which(holders: dict[str, int] | None, out: Path) -> Iterator[str]:
    if holders is None:
        yield (
            f"There is no roster in the gradebook in {out}, so this one handout has the first "
            "variant. For each student to have their own, give a roster and release again."
        )
    else:
        used = count(len(set(holders.values())), "variant")
        yield f"There is a handout for each student on the roster: {len(holders)}, with {used}."


def _changed_values(source: Assignment, given: Assignment) -> Iterator[str]:
    if source.variants != given.variants[: len(source.variants)]:
        yield (
            f"{VARIANTS} now gives other values than were given out, and the handouts keep the old "
            "ones. Until there is work, a redraw of the variants takes the new ones."
        )
