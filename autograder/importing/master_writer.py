"""Write an imported assignment as the JSON of a `master.ipynb`."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any
from urllib.parse import unquote

from autograder.course.cell_tags import RAISES_EXCEPTION_TAG
from autograder.importing.dependencies import Dependencies
from autograder.importing.model import Cell, ImportedAssignment, ImportedCase, ImportedQuestion
from autograder.importing.titles import QuestionText, iter_question_texts

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
EXTENSION_MAGIC = "%reload_ext autograder"  # Lets the master run in Jupyter.
MAX_LINE_LENGTH = 100

TaggedCell = tuple[str, Cell]


def create_master_cells(
    assignment: ImportedAssignment, title: str, dependencies: Dependencies, requirements: Sequence[str]
) -> list[TaggedCell]:
    """Return the cells of the master of `assignment`, each with its tag, which is "" for most."""
    arguments = {
        "title": title,
        "data": list_entries(dependencies.student_files, dependencies.grader_files),
        "grader_data": list_entries(dependencies.grader_files, dependencies.student_files),
        "requirements": list(requirements),
        "seed": assignment.seed,
        "seed_variable": assignment.seed_variable,
        "stub": assignment.stub,
        "perturb": False,
        "strict": False,
    }
    call = _format_call("lesson", **{name: value for name, value in arguments.items() if value not in (None, "", [])})
    cells: list[TaggedCell] = [("lesson", Cell(assignment.config_cell_number, "code", f"{EXTENSION_MAGIC}\n{call}"))]
    texts = iter_question_texts(assignment)
    for item in assignment.items:
        if isinstance(item, ImportedQuestion):
            cells += _create_question_cells(item, next(texts))
        else:
            cells.append(("explanation" if item.is_explanation else "", item))
    return [(tag, _move_paths(cell, dependencies.moved_paths)) for tag, cell in cells if cell.source.strip()]


def serialize_master(cells: Sequence[TaggedCell]) -> str:
    """Return the text of the notebook that has `cells`, as Jupyter would save it."""
    cell_objects = [_serialize_cell(tag, cell, number) for number, (tag, cell) in enumerate(cells, 1)]
    notebook = {"cells": cell_objects, "metadata": {"kernelspec": KERNELSPEC}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def list_entries(names: Collection[str], other_names: Collection[str]) -> list[str]:
    """Return the files `names`, with a directory in place of its files unless one of `other_names` is in it.

    >>> list_entries(["a.csv", "d/x/1.png", "d/x/2.png", "d/y.csv"], ["d/z.csv"])
    ['a.csv', 'd/x', 'd/y.csv']
    """

    def list_prefixes(name: str) -> list[str]:
        return [name[: slash.start()] for slash in re.finditer("/|$", name)]

    shared_prefixes = {prefix for name in other_names for prefix in list_prefixes(name)} | {"tests"}
    return sorted({next((path for path in list_prefixes(name) if path not in shared_prefixes), name) for name in names})


def _create_question_cells(question: ImportedQuestion, text: QuestionText) -> Iterator[TaggedCell]:
    yield from (("", cell) for cell in text.introduction)
    yield "question", replace(text.prompt, source=f"### {text.title}\n\n{text.prompt.source}".rstrip())
    yield from (("", cell) for cell in text.cells)
    for case in question.cases:
        yield "test", replace(case.cell, source=f"{_format_case_call(case)}\n{case.cell.source}".rstrip())
    calls = []
    if response := question.response:
        options = {"rubric": response.rubric, "model": response.model_answer}
        options = {name: value for name, value in options.items() if value}
        calls.append(_format_call("written", response.name, points=response.points, **options))
    if question.alias:
        calls.append(_format_call("alias", question.alias))
    if question.all_or_nothing:
        calls.append(_format_call("all_or_nothing"))
    yield "checks", Cell(question.cell_number, "code", "\n".join(calls))


def _format_case_call(case: ImportedCase) -> str:
    defaults = vars(ImportedCase(case.cell))
    options = {name: value for name, value in vars(case).items() if value != defaults[name]}
    return _format_call("test_case", **options)


def _format_call(function: str, *arguments: object, **keywords: object) -> str:
    parts = [*map(_format_value, arguments), *(f"{name}={_format_value(value)}" for name, value in keywords.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= MAX_LINE_LENGTH and "\n" not in line:
        return line
    return "\n".join([f"{function}(", *(f"    {part}," for part in parts), ")"])


def _format_value(value: object) -> str:
    r"""Return `value` as Python that an author can edit.

    >>> print(*map(_format_value, [2.0, 0.25, 1 / 3, ["a"], r"$\beta$", 'a "b"']))
    2 0.25 1 / 3 ["a"] r"$\beta$" "a \"b\""
    """
    if isinstance(value, str):
        return _format_string(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_format_value, value))}]"
    if isinstance(value, float):
        fraction = Fraction(value).limit_denominator(10_000)
        is_decimal = 10_000 % fraction.denominator == 0
        return f"{value:.10g}" if is_decimal else f"{fraction.numerator} / {fraction.denominator}"
    return repr(value)


def _format_string(text: str) -> str:
    quote = '"""' if "\n" in text else '"'
    if quote in text or text.endswith(('"', "\\")) or not text.replace("\n", "").isprintable():
        return json.dumps(text, ensure_ascii=False)
    prefix = "r" if "\\" in text else ""
    return f"{prefix}{quote}{text}{quote}"


def _move_paths(cell: Cell, moved_paths: Mapping[str, str]) -> Cell:
    source = cell.source
    for old_path, new_path in moved_paths.items():
        source = re.sub(rf"(?<![\w./]){re.escape(old_path)}", new_path.replace("\\", r"\\"), source)
    return replace(cell, source=source)


def _serialize_cell(tag: str, cell: Cell, number: int) -> dict[str, Any]:
    tags = [tag] if tag else []
    if cell.cell_type == "code" and not tag and _is_expected_to_raise(cell):
        tags.append(RAISES_EXCEPTION_TAG)
    fields: dict[str, Any] = {
        "cell_type": cell.cell_type,
        "id": f"cell-{number}",
        "metadata": {"tags": tags} if tags else {},
        "source": cell.source.splitlines(keepends=True),
    }
    if cell.cell_type == "code":
        return fields | {"execution_count": None, "outputs": cell.outputs}
    text = unquote(cell.source)
    attachments = {name: image for name, image in cell.attachments.items() if f"attachment:{unquote(name)}" in text}
    return fields | ({"attachments": attachments} if attachments else {})


def _is_expected_to_raise(cell: Cell) -> bool:
    return RAISES_EXCEPTION_TAG in cell.metadata.get("tags", [])
