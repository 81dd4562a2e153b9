"""Select what some questions of one lesson need: earlier questions, passages, starter code and explanations."""

import ast
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from autograder.composing.dataflow import RANDOM_STATE, Dataflow, Statement, analyze_dataflow
from autograder.composing.identifiers import find_code_names, find_text_names
from autograder.composing.outline import Outline, Passage, SourceCell
from autograder.course.conditions import filter_spans
from autograder.course.lesson import Lesson, Mistake, Question, Step
from autograder.course.markers import parse_code
from autograder.labkit.checks.probes import FunctionProbe
from autograder.labkit.diagnosis.def_use import analyze_statement

OPTIONAL_CALL_NAMES = ("mistake", "step")


@dataclass(eq=False)
class Excerpt:
    """The part of `outline` that goes into a composed master."""

    outline: Outline
    dataflow: Dataflow
    # By question number: why it came along, or "" if it was chosen.
    reasons: dict[int, str] = field(default_factory=dict)
    whole_cells: set[SourceCell] = field(default_factory=set)
    statements: set[Statement] = field(default_factory=set)  # Those of `whole_cells`, and single ones of other cells.

    @property
    def lesson(self) -> Lesson:
        """The lesson that it is taken from."""
        return self.outline.lesson

    @property
    def questions(self) -> list[Question]:
        """Its questions, in the lesson's order."""
        return [self.outline.get_question(number) for number in sorted(self.reasons)]

    @property
    def cells(self) -> list[SourceCell]:
        """The cells of which it has all or a part, in order."""
        cells = self.whole_cells | {statement.cell for statement in self.statements}
        return [cell for cell in self.outline.cells if cell in cells]

    def get_statements(self, cell: SourceCell) -> list[Statement]:
        """Return the statements that it has of `cell`, in order."""
        return [statement for statement in self.dataflow.statements[cell] if statement in self.statements]

    def get_source(self, cell: SourceCell) -> str:
        """Return the lines that it has of `cell`."""
        if cell in self.whole_cells:
            return cell.source
        lines = cell.source.split("\n")
        line_indexes = {index for statement in self.get_statements(cell) for index in statement.line_indexes}
        return "\n".join(lines[index] for index in sorted(line_indexes))

    def filter_text(self, text: str, cell: SourceCell) -> str:
        """Return `text` of `cell` without the spans that are for other questions."""

        def is_included(answer_names: list[str]) -> bool:
            numbers = self.outline.find_question_numbers(answer_names, cell.master_cell.line_number)
            return not numbers.isdisjoint(self.reasons)

        return filter_spans(text, is_included)

    def find_text_writers(self, text: str, cell: SourceCell) -> dict[Statement, str]:
        """Return the earlier statements whose variables `text` of `cell` names, if students can see those variables."""
        names = find_text_names(self.filter_text(text, cell))
        if cell.question:  # These are the question's own, or else its code has the same dependency.
            own_cells = [other for other in self.outline.cells if other.question is cell.question]
            names -= {name for other in own_cells if other.role == "solution" for name in _find_bound_names(other)}
        writers = self.dataflow.scopes[cell].writers
        return {
            statement: name
            for name in sorted(names)
            for statement in writers.get(name, ())
            if name in self.dataflow.visible_names[statement.cell]
        }

    def find_missing_name(self, declaration: Mistake | Step, cell: SourceCell) -> str | None:
        """Return a variable that `declaration` of the `checks` cell `cell` uses or names, and the excerpt lacks."""
        call_source = _get_call_source(cell, declaration.line_number)
        writers = self.find_text_writers(call_source, cell)
        if isinstance(declaration, Mistake):
            for other in self.outline.cells:
                if other.question is cell.question and other.role == "solution":
                    source = other.source
                    for original, replacement in declaration.edits:
                        source = source.replace(original, replacement)
                    writers |= self.dataflow.scopes[other].find_writers(_find_free_names(source))
        return next((name for statement, name in writers.items() if statement not in self.statements), None)

    def reaches_omitted_question(self, mistake: Mistake) -> bool:
        """Return True if the code of a question that the excerpt lacks depends on a statement that `mistake` edits."""
        affected_statements: set[Statement] = set()
        for cell, statements in self.dataflow.statements.items():
            edited_indexes: set[int] = set()
            if cell.role == "solution" and cell.question and cell.question.name == mistake.question_name:
                for original, _ in mistake.edits:
                    prefix, fragment, _ = cell.source.partition(original)
                    if fragment:
                        edited_indexes.update(range(prefix.count("\n"), (prefix + fragment).count("\n") + 1))
            for statement in statements:
                is_edited = not edited_indexes.isdisjoint(statement.line_indexes)
                if is_edited or not affected_statements.isdisjoint(statement.dependencies):
                    affected_statements.add(statement)
        return any(
            statement.cell.question and not statement.cell.is_explanation and statement not in self.statements
            for statement in affected_statements
        )


def select_excerpt(outline: Outline, numbers: Collection[int]) -> Excerpt:
    """Return the questions `numbers` of `outline` with all that they need. Raises AuthorError for a bad declaration."""
    excerpt = Excerpt(outline, analyze_dataflow(outline), dict.fromkeys(sorted(numbers), ""))
    _ExcerptBuilder(excerpt).add_dependencies()
    return excerpt


class _ExcerptBuilder:
    """Grows `excerpt` until nothing that it has depends on anything that it lacks."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._outline = excerpt.outline
        self._dataflow = excerpt.dataflow
        self._passages_by_cell = {cell: passage for passage in self._outline.passages for cell in passage.cells}

    def add_dependencies(self) -> None:
        """Add all that the excerpt's questions need, and then the optional cells that need nothing more."""
        excerpt = self._excerpt
        question_count = 0
        while question_count < len(excerpt.reasons):  # A new question may satisfy the condition of a cell or a span.
            question_count = len(excerpt.reasons)
            excerpt.whole_cells.clear()
            for question in excerpt.questions:
                self._add_question(question)
        for cell in self._outline.cells:
            passage = self._passages_by_cell.get(cell)
            if cell.is_explanation and (cell.question is None or cell.question.number in excerpt.reasons):
                self._add_explanation(cell)
            elif passage and cell is passage.cells[0] and self._is_optional(passage):
                self._add_if_satisfied(passage.cells)

    def _add_question(self, question: Question) -> None:
        for number in sorted(self._outline.find_question_numbers(question.needed_answer_names, question.line_number)):
            self._excerpt.reasons.setdefault(number, f"{question.name} builds on it")
        for cell in self._outline.cells:
            if cell.question is question and not cell.is_explanation and self._meets_condition(cell):
                self._add_cell(cell, question)
        for passage in self._outline.passages:
            if self._is_required(passage, question):
                for cell in passage.cells:
                    self._add_cell(cell, question)

    def _is_required(self, passage: Passage, question: Question) -> bool:
        """Return True if `passage` is declared for `question`, is in the introduction, or leads up to `question`."""
        if (condition_numbers := passage.cells[0].condition_numbers) is not None:
            return question.number in condition_numbers
        if not passage.previous_number:
            return True
        return passage.previous_number == question.number - 1 and not self._is_follow_up(passage)

    def _is_optional(self, passage: Passage) -> bool:
        """Return True if `passage` belongs in the excerpt, provided that it needs no further question."""
        if self._is_follow_up(passage):
            return passage.previous_number in self._excerpt.reasons
        return passage.cells[0].condition_numbers is None and bool(
            passage.section_numbers & self._excerpt.reasons.keys()
        )

    def _is_follow_up(self, passage: Passage) -> bool:
        """Return True if `passage` is code without prose that uses a variable of the question before it."""
        return any(
            writer.cell.question and writer.cell.question.number == passage.previous_number
            for statement in self._dataflow.statements[passage.cells[0]]
            for writer in statement.dependencies
        )

    def _meets_condition(self, cell: SourceCell) -> bool:
        return cell.condition_numbers is None or not cell.condition_numbers.isdisjoint(self._excerpt.reasons)

    def _add_cell(self, cell: SourceCell, dependent: Question) -> None:
        """Add `cell`, which the question `dependent` needs, and all that it depends on."""
        if cell not in self._excerpt.whole_cells:
            self._excerpt.whole_cells.add(cell)
            self._excerpt.statements.update(self._dataflow.statements[cell])
            self._add_writers(self._find_writers(cell), dependent)

    def _add_writers(self, writers: dict[Statement, str], dependent: Question) -> None:
        for statement, name in writers.items():
            question = statement.cell.question
            passage = self._passages_by_cell.get(statement.cell)
            if passage and (passage.cells[0].condition_numbers is None or statement.is_private):
                for cell in passage.cells:
                    self._add_cell(cell, dependent)
            elif question and self._needs_solution(statement):
                variable = name if name == RANDOM_STATE else f"`{name}`"
                self._excerpt.reasons.setdefault(question.number, f"{dependent.name} needs {variable}")
            else:
                self._excerpt.statements.add(statement)
                self._add_writers(statement.dependencies, dependent)

    def _needs_solution(self, statement: Statement) -> bool:
        """Return True if `statement` is blanked, or depends on a blanked statement of the same question."""
        return statement.is_private or any(
            writer.cell.question is statement.cell.question and self._needs_solution(writer)
            for writer in statement.dependencies
        )

    def _add_explanation(self, cell: SourceCell) -> None:
        """Add `cell` if the excerpt has all that it depends on, or else all that it needs apart from some prints."""
        self._add_if_satisfied([cell])
        statements = self._dataflow.statements[cell]
        available_statements = self._excerpt.statements.union(statements)
        unsatisfied_statements = {item for item in statements if not item.dependencies.keys() <= available_statements}
        if self._meets_condition(cell) and all(item.code.startswith("print(") for item in unsatisfied_statements):
            self._excerpt.statements.update(set(statements) - unsatisfied_statements)

    def _add_if_satisfied(self, cells: list[SourceCell]) -> None:
        """Add `cells` if they meet their condition, and the excerpt has all that they depend on."""
        excerpt = self._excerpt
        statements = {statement for cell in cells for statement in self._dataflow.statements[cell]}
        writers = {writer for cell in cells for writer in self._find_writers(cell)}
        if self._meets_condition(cells[0]) and writers <= excerpt.statements | statements:
            excerpt.whole_cells.update(cells)
            excerpt.statements |= statements

    def _find_writers(self, cell: SourceCell) -> dict[Statement, str]:
        """Return the statements that the code or the text of `cell` depends on."""
        if cell.is_markdown:
            return self._excerpt.find_text_writers(cell.source, cell)
        if cell.role == "checks" and cell.question:
            writers = self._dataflow.scopes[cell].find_writers(_find_checked_names(cell.question))
            return writers | self._excerpt.find_text_writers("\n".join(_iter_required_texts(cell)), cell)
        statements = self._dataflow.statements[cell]
        return {writer: name for statement in statements for writer, name in statement.dependencies.items()}


def _find_checked_names(question: Question) -> set[str]:
    """Return the variables that the answers, scales, conclusions and function inputs of `question` read."""
    expressions = [conclusion.expression for conclusion in question.conclusions]
    names = set()
    for answer in question.answers:
        names.add(answer.name)
        expressions.append(answer.scale or "")
        if isinstance(answer.probe, FunctionProbe):
            for inputs in filter(None, (answer.probe.public_inputs, answer.probe.hidden_inputs)):
                names |= find_code_names(inputs.expression) | find_code_names(inputs.setup)
    return names.union(*map(_find_free_names, expressions))


def _find_free_names(source: str) -> set[str]:
    """Return the global variables that `source` reads before it assigns them."""
    free_names: set[str] = set()
    assigned_names: set[str] = set()
    for def_use in map(analyze_statement, parse_code(source).body):
        free_names |= (def_use.reads | def_use.deferred_reads) - assigned_names
        assigned_names |= def_use.assigns
    return free_names


def _find_bound_names(cell: SourceCell) -> Iterator[str]:
    """Yield the variables and parameters that `cell` binds, in any scope."""
    for node in ast.walk(parse_code(cell.source)):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                yield name


def _iter_required_texts(cell: SourceCell) -> Iterator[str]:
    """Yield the strings of the `checks` cell `cell`, except for those of its mistakes and steps."""
    for statement in parse_code(cell.source).body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(call_name))) if call_name in OPTIONAL_CALL_NAMES:
                continue
        yield from _iter_strings(ast.walk(statement))


def _get_call_source(cell: SourceCell, line_number: int) -> str:
    """Return the strings of the statement of `cell` that is at `line_number` of the master."""
    cell_line_number = line_number - cell.master_cell.line_number + 1
    return "\n".join(
        text
        for statement in parse_code(cell.source).body
        if statement.lineno <= cell_line_number <= (statement.end_lineno or 0)
        for text in _iter_strings(ast.walk(statement))
    )


def _iter_strings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
