"""Select the cells that the diagnosis of some answers needs. Tracing a whole notebook costs more than most searches."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..checks.answer_key import AnswerKey
from ..checks.probe_execution import parse_case
from ..checks.probes import CaseProbe
from .def_use import DefUse, add_deferred_reads, analyze_cell, analyze_statement, analyze_unparsable_cell
from .tracing import RNG_VARIABLE, TracedStatement

CHECK_PATTERN = re.compile(r"""\.check\(\s*["']([^"']+)["']""")
COMPUTED_CHECK_PATTERN = re.compile(r"""\bgrader\.check\(\s*[^"'\s]""")  # It may check any question.
RANDOM_PATTERN = re.compile(r"random|seed|sample|shuffle|choice|\.rvs\b|train_test_split")
# Code that may have an effect other than through a variable: on files, settings or names that it does not mention.
SIDE_EFFECT_PATTERN = re.compile(
    r"import \*|get_ipython|\b(?:open|exec|eval|globals|setattr)\(|\bglobal |\b(?:os|sys|shutil|warnings)\."
    r"|\.(?:save|dump|write|to_(?:csv|json|excel|pickle|sql))|set_(?:print)?option|\.options\.|seterr"
)


class CellSelection(NamedTuple):
    """The cells to trace, and the questions that they answer."""

    cell_indexes: set[int]
    questions: set[str]


@dataclass(eq=False)
class CellNames:
    """The global names in a cell, and in the probes of the `questions` that it checks."""

    cell_index: int | None  # None for answers that are read after the last cell.
    questions: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # Possibly before the cell has assigned them.
    assigns: set[str] = field(default_factory=set)
    overwrites: set[str] = field(default_factory=set)  # Assigned unconditionally.
    mutates: set[str] = field(default_factory=set)  # By a statement such as `table["x"] = ...`.
    imports: set[str] = field(default_factory=set)
    deferred_reads: dict[str, set[str]] = field(default_factory=dict)  # By the function or class that it defines.
    has_side_effect: bool = False

    def add_code(self, source: str, *, is_case: bool = False) -> None:
        """Add the names of `source`, which is a cell or a test case, and runs after the code that was added before."""
        self.has_side_effect |= bool(SIDE_EFFECT_PATTERN.search(source))
        if RANDOM_PATTERN.search(source):
            self.reads.add(RNG_VARIABLE)
        try:
            statements = _analyze_case(source) if is_case else analyze_cell(source)
        except (SyntaxError, ValueError, RecursionError):
            def_use = analyze_unparsable_cell(source)
            self.reads |= def_use.reads
            self.assigns |= def_use.reads  # Once it is patched, it may assign any of its words.
            return
        for statement, def_use in statements:
            deleted_names = def_use.assigns if isinstance(statement, ast.Delete) else set()
            self.reads |= (def_use.reads | def_use.deferred_reads | deleted_names) - self.overwrites
            self.assigns |= def_use.assigns
            self.mutates |= def_use.mutates
            if isinstance(statement, ast.FunctionDef | ast.ClassDef) or isinstance(
                getattr(statement, "value", None), ast.Lambda
            ):
                self.deferred_reads |= dict.fromkeys(def_use.assigns, def_use.reads | def_use.deferred_reads)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self.imports |= def_use.assigns
            elif isinstance(statement, ast.Assign | ast.FunctionDef | ast.ClassDef):
                self.overwrites |= def_use.assigns


def select_cells(
    cells: list[str],
    answer_key: AnswerKey,
    failed_names: Collection[str],
    traced_statements: Iterable[TracedStatement] = (),
) -> CellSelection:
    """Return the `cells` and the questions that are needed to diagnose `failed_names`.

    These are the code behind those answers, and each question that uses any of it, with the code behind that. For an
    answer that is not a probe, all cells before its check are needed too: the detectors read them, and a patch may use
    any of their variables.

    The analysis is static. So the caller must check that the selected cells reproduce the failures, and that no more
    are selected given their `traced_statements`, which show random draws and mutations through aliases and functions.
    """
    units = _analyze_cells(cells, answer_key)
    deferred_reads = _merge_deferred_reads(units)
    observed_writes: dict[int | None, set[str]] = defaultdict(set)
    for statement in traced_statements:
        observed_writes[statement.cell_number - 1] |= statement.writes

    questions = {answer_key.answers[name].question for name in failed_names}
    inputs = _select_inputs(units, questions, deferred_reads)
    affected_names: set[str] = set()
    for unit in units:
        source = "" if unit.cell_index is None else cells[unit.cell_index]
        is_patchable = unit in inputs and not _is_starter_cell(source, answer_key)
        if is_patchable or not affected_names.isdisjoint(add_deferred_reads(unit.reads, deferred_reads)):
            questions |= unit.questions
            affected_names |= (unit.assigns | unit.mutates | observed_writes[unit.cell_index]) - unit.imports
            affected_names.discard("grader")  # No answer depends on the set-up cell, which assigns it.
        else:
            affected_names -= unit.overwrites

    plain_questions = {answer_key.answers[name].question for name in failed_names if not answer_key.answers[name].probe}
    prefix_length = max((count for count, unit in enumerate(units, 1) if unit.questions & plain_questions), default=0)
    selected = _select_inputs(units, questions, deferred_reads).union(units[:prefix_length])
    return CellSelection(
        {unit.cell_index for unit in selected if unit.cell_index is not None},
        {question for unit in selected for question in unit.questions},
    )


def _analyze_cells(cells: list[str], answer_key: AnswerKey) -> list[CellNames]:
    """Return the names of each code cell, followed by those of each question that no cell is known to check."""
    question_by_alias = {
        alias: name for name, question in answer_key.questions.items() for alias in (name, *question.aliases)
    }
    units = []
    for index, cell in enumerate(cells):
        if cell:
            aliases = question_by_alias.keys() & CHECK_PATTERN.findall(cell)
            units.append(CellNames(index, {question_by_alias[alias] for alias in aliases}))
            units[-1].add_code(cell)
    checked_questions = {question for unit in units for question in unit.questions}
    if any(map(COMPUTED_CHECK_PATTERN.search, cells)):
        checked_questions = set()
    units += [CellNames(None, {question}) for question in answer_key.questions if question not in checked_questions]
    for unit in units:
        for name, spec in answer_key.answers.items() if unit.questions else ():
            if spec.question in unit.questions:
                unit.reads |= set(spec.probe.subjects if spec.probe else [name])
                if isinstance(spec.probe, CaseProbe):
                    _add_case(unit, spec.probe)
    return units


def _analyze_case(source: str) -> list[tuple[ast.stmt, DefUse]]:
    return [(statement, analyze_statement(statement)) for statement in parse_case(source)]


def _add_case(unit: CellNames, probe: CaseProbe) -> None:
    case = CellNames(None)
    case.add_code(probe.source, is_case=True)
    unit.reads |= case.reads
    if probe.shared:
        unit.assigns |= case.assigns
        unit.imports |= case.imports


def _merge_deferred_reads(units: list[CellNames]) -> dict[str, set[str]]:
    """Return what any definition of each function reads. That may be assigned after the definition."""
    deferred_reads: dict[str, set[str]] = {}
    for unit in units:
        for name, reads in unit.deferred_reads.items():
            deferred_reads.setdefault(name, set()).update(reads)
    return deferred_reads


def _select_inputs(units: list[CellNames], questions: set[str], deferred_reads: dict[str, set[str]]) -> set[CellNames]:
    """Return the `units` that check `questions`, and the earlier ones that may assign or mutate what those read."""
    imported_names = {name for unit in units for name in unit.imports}
    variables = {RNG_VARIABLE, *(name for unit in units for name in unit.assigns)} - imported_names
    variables -= deferred_reads.keys()
    needed_names: set[str] = set()
    selected: set[CellNames] = set()
    for unit in reversed(units):
        mutated_names = set() if unit.questions else unit.reads & variables  # A cell may mutate whatever it reads.
        may_write = not needed_names.isdisjoint(unit.assigns | mutated_names)
        if may_write or unit.questions & questions or (unit.has_side_effect and selected):
            selected.add(unit)
            needed_names -= unit.overwrites
            needed_names |= add_deferred_reads(unit.reads, deferred_reads)
    return selected


def _is_starter_cell(cell: str, answer_key: AnswerKey) -> bool:
    lines = (line.strip() for line in cell.split("\n"))
    return all(not line or line.startswith(("#", "grader.")) or line in answer_key.starter_lines for line in lines)
