"""Choose new names for the answers, variables and mistakes that collide across excerpts."""

import itertools
import re
from collections.abc import Collection, Container, Sequence
from enum import IntEnum

from autograder.composing.dataflow import Statement
from autograder.composing.excerpt import Excerpt
from autograder.composing.identifiers import find_code_names, find_text_names

# A model formula or a pandas query, which can read a variable that is not renamed there.
EXPRESSION_STRING_PATTERN = re.compile(r"""'[^'\n]*[~@][^'\n]*'""")


class NameKind(IntEnum):
    """How an excerpt uses a global name. Of two colliding names, the one of the lower kind is kept."""

    EXTERNAL = 0  # An import or a builtin.
    ANSWER = 1
    SHARED = 2  # Students see it assigned, and another cell uses or names it.
    TEMPORARY = 3


def create_unique_name(stem: str, used_names: Container[str], separator: str = "_", suffix: str = "") -> str:
    """Return `stem` with the lowest number from 2 and `suffix`, such that it is not among `used_names`."""
    names = (f"{stem}{separator}{number}{suffix}" for number in itertools.count(2))
    return next(name for name in names if name not in used_names)


def rename_variables(excerpts: Sequence[Excerpt], renamed_paths: Sequence[Collection[str]]) -> list[dict[str, str]]:
    """Return the new names of the answers and variables of each of `excerpts`, whose `renamed_paths` are given.

    An answer must be unique in the notebook. Two shared variables may keep one name only if they are defined alike,
    so that a student can rerun an earlier cell after a later one.
    """
    kinds = [_classify_names(excerpt) for excerpt in excerpts]
    used_names = {name for excerpt in excerpts for cell in excerpt.cells for name in find_code_names(cell.source)}
    used_names.update(*kinds)
    claims = sorted((kind, index, name) for index in range(len(excerpts)) for name, kind in kinds[index].items())
    new_names: list[dict[str, str]] = [{} for _ in excerpts]
    owners: dict[str, tuple[NameKind, int]] = {}
    for kind, index, name in claims:
        owner_kind, owner_index = owners.setdefault(name, (kind, index))
        if owner_index == index or kind is NameKind.EXTERNAL:
            continue
        if kind is NameKind.TEMPORARY and owner_kind is NameKind.TEMPORARY:
            continue
        if kind is not NameKind.ANSWER and owner_kind is not NameKind.ANSWER:
            definition = _get_definition(excerpts[index], name)
            reads_renamed_file = any(
                path.removesuffix(".py") in code for code in definition for path in renamed_paths[index]
            )
            if definition == _get_definition(excerpts[owner_index], name) and not reads_renamed_file:
                continue
            if _is_read_by_string(excerpts[index], name):
                continue
        new_names[index][name] = create_unique_name(name, used_names)
        used_names.add(new_names[index][name])
    return new_names


def rename_mistakes(excerpts: Sequence[Excerpt]) -> list[dict[str, str]]:
    """Return the name that each mistake of each of `excerpts` has in the composed master, by its original name."""
    used_names = {mistake.name for excerpt in excerpts for mistake in excerpt.lesson.mistakes}
    kept_names: set[str] = set()
    new_names: list[dict[str, str]] = []
    for excerpt in excerpts:
        new_names.append({})
        for name in (mistake.name for question in excerpt.questions for mistake in question.mistakes):
            new_names[-1][name] = create_unique_name(name, used_names, "-") if name in kept_names else name
            used_names.add(new_names[-1][name])
            kept_names.add(name)
    return new_names


def _classify_names(excerpt: Excerpt) -> dict[str, NameKind]:
    statements = [statement for cell in excerpt.cells for statement in excerpt.get_statements(cell)]
    shared_names = {name for cell in excerpt.cells for name in find_text_names(excerpt.get_source(cell))}
    kinds: dict[str, NameKind] = {}
    for statement in statements:
        def_use = statement.def_use
        kinds |= dict.fromkeys(def_use.reads | def_use.deferred_reads, NameKind.EXTERNAL)
        shared_names |= {name for writer, name in statement.dependencies.items() if writer.cell is not statement.cell}
    for statement in statements:
        visible_names = excerpt.dataflow.visible_names[statement.cell] & shared_names
        for name in statement.def_use.assigns:
            if kinds.get(name) is not NameKind.SHARED:
                kinds[name] = NameKind.SHARED if name in visible_names else NameKind.TEMPORARY
    for statement in statements:
        if statement.is_import:
            kinds |= dict.fromkeys(statement.def_use.assigns, NameKind.EXTERNAL)
    for question in excerpt.questions:
        subjects = [name for answer in question.answers if answer.probe for name in answer.probe.subjects]
        kinds |= dict.fromkeys([*question.answer_names, *subjects], NameKind.ANSWER)
    return {name: kind for name, kind in kinds.items() if name.isidentifier() and name not in ("_", "grader")}


def _get_definition(excerpt: Excerpt, name: str) -> set[str]:
    """Return the code of the statements of `excerpt` that write `name`, and of those that they depend on."""
    pending = [item for item in excerpt.statements if name in item.def_use.assigns | item.def_use.mutates]
    statements: set[Statement] = set()
    while pending:
        if (statement := pending.pop()) not in statements:
            statements.add(statement)
            pending += statement.dependencies
    return {statement.code for statement in statements}


def _is_read_by_string(excerpt: Excerpt, name: str) -> bool:
    strings = (text for statement in excerpt.statements for text in EXPRESSION_STRING_PATTERN.findall(statement.code))
    return any(name in re.findall(r"\w+", text) for text in strings)
