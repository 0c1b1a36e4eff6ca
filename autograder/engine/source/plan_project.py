"""Plan how each answer in the chosen file is loaded, and what to tell its student and staff."""

from ...result import Status
from ...spec import VARIABLE
from . import remarks
from .forbid import find_use
from .names import STAR
from .plan import MAIN, AnswerPlan, Plan, Step, Wanted
from .project import Project
from .read import Document
from .select import Selector
from .statements import Statement

MAX_LISTED = 5
"""The most notes, flags or warnings of one kind that a plan gives."""


def plan_project(
    project: Project, names: dict[str, Wanted], doubts: list[str], documents: list[Document]
) -> Plan:
    """Plan the answers called `names`, with the `doubts` that choosing the file has left.

    An answer that is not attempted is sought in the text cells of the `documents`.
    """
    selectors = {name: Selector(module.statements) for name, module in project.modules.items()}
    variables = {name for name, answer in names.items() if answer["kind"] == VARIABLE}
    kept = {
        name: each.names_to_keep(list(names), variables, name != MAIN)
        for name, each in selectors.items()
    }
    main = selectors[MAIN]
    answers = {}
    redefined = list[str]()
    suspicions = list[str]()
    borrowed = {name for name, answer in names.items() if answer["borrowed"]}
    for name in names:
        # For a variable, the better of two passes would be the better of two guesses.
        quick = set() if name in variables else main.quick_pass(name, kept[MAIN])
        attempted = name in project.main.attempted
        missing = ""
        misplaced = filter(None, (remarks.misplaced(document, name) for document in documents))
        if not attempted and (missing := next(misplaced, "")):
            doubts.append(missing)
        elif name not in project.main.defined:
            kind = names[name]["kind"]
            missing = f"There is no {kind} named {name}. Keep the name that the handout gives."
        steps = [index for index, statement in enumerate(main.statements) if statement in quick]
        use = find_use(project, name, names[name]["forbid"], borrowed) if attempted else None
        if use and not use.sure:
            where = f"see {use.place}. No points were taken."
            suspicions.append(f"{name} may use {use.name}, which it must not: {where}")
        own = main.reach([name, STAR])
        reached = [i for i, s in enumerate(main.statements) if s in own]
        if any(statement.imports_helper for statement in own):
            reached += range(len(main.statements), len(project.statements))
        seed = remarks.fixed_seed([project.statements[index] for index in reached])
        answers[name] = AnswerPlan(
            reads_guard=any(each.guarded for each in main.reach([name], guarded=True)),
            patches=any(main.is_imported(n) for each in own for n in each.names.assigns),
            quick=steps,
            attempted=attempted,
            missing=missing,
            forbidden=(use.name, vars(use.place)) if use and use.sure else None,
            reached=reached,
            parameters=remarks.parameters(main.binders.get(name, [])),
            fixed_seed=vars(seed) if seed else None,
        )
        redefined += remarks.redefinitions(main, name, set(kept[MAIN]))
    # An error in a statement that an answer needs is reported with that answer.
    needed = main.reach(names, guarded=True)
    errors = [
        f"{s.place(line)} has a syntax error ({message}), so that statement was left out."
        for s in project.statements
        if s.error and not (s in needed and main.binders[min(s.names.binds)][-1] is s)
        for line, message in [remarks.explain_syntax_error(s)]
    ]
    notes = [*errors[:MAX_LISTED], *list(dict.fromkeys(redefined))[:MAX_LISTED]]
    return Plan(
        status=Status.GRADED.value,
        reason="",
        file=project.document.path,
        notes=[*doubts, *project.document.notes, *notes],
        flags=[*doubts, *suspicions],
        warnings=list(remarks.version_warnings(project.statements))[:MAX_LISTED],
        steps=[
            as_step(s, name, each, s in needed)
            for name, each in selectors.items()
            for s in each.statements
        ],
        modules={name: each.at_risk(kept[name], names) for name, each in selectors.items()},
        answers=answers,
    )


def as_step(statement: Statement, module: str, selector: Selector, needed: bool) -> Step:
    """Return a statement of `module` as the plain data that a child runs."""
    return Step(
        module=module,
        file=statement.cell.file,
        cell=statement.cell.number,
        line=statement.line,
        source=statement.source,
        guarded=statement.guarded,
        binds=sorted(statement.names.binds),
        imports=statement.names.imports,
        unused=sorted(statement.names.unused),
        needed=needed,
        plain=statement in selector.plain,
        head=statement.head,
        error=remarks.explain_syntax_error(statement) if statement.error else None,
    )
