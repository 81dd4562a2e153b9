"""Edit the calls of a `checks` or `test` cell for a composed master, and keep the author's layout."""

import ast
import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.composing.excerpt import Excerpt
from autograder.composing.identifiers import Edit, Renamer, apply_edits
from autograder.composing.literals import format_literal
from autograder.composing.outline import SourceCell
from autograder.course.authoring_api import QuestionDeclarations
from autograder.course.function_inputs import INPUT_KEYWORDS
from autograder.course.lesson import Mistake, Question
from autograder.course.markers import parse_code

ANSWER_CALL_NAMES = ("answer", "predictions", "choice", "written", "test_case")
POSITIONAL_PARAMETERS = {"step": ("fragment",), "conclusion": ("claim", "test")}  # Any other call's first is `name`.
CODE_PARAMETERS = ("scale", "fragment", "test")


@dataclass(frozen=True)
class DeclarationChanges:
    """What differs between the declarations of an excerpt and those of the composed master."""

    renamer: Renamer
    languages: Sequence[str]
    mistake_names: Mapping[str, str]
    removed_line_numbers: Collection[int]  # Of the master's mistakes and steps that are left out.
    fixes_answers: bool  # Whether the answers become `fixed`, since only another lesson's data are perturbed.


def rewrite_declarations(excerpt: Excerpt, cell: SourceCell, question: Question, changes: DeclarationChanges) -> str:
    """Return the source of `cell`, a `checks` or `test` cell of `question`, with `changes`."""
    editor = _DeclarationEditor(excerpt, cell, question, changes)
    statements = parse_code(cell.source).body
    for statement in statements[:1] if cell.role == "test" else statements:
        editor.edit_statement(statement)
    # In a `checks` cell these names are the authoring calls, even if the solution has such a variable.
    call_names = QuestionDeclarations(excerpt.lesson, question).get_authoring_calls() if cell.role == "checks" else {}
    variables = {name: new_name for name, new_name in changes.renamer.variables.items() if name not in call_names}
    return replace(changes.renamer, variables=variables).rename_code(apply_edits(cell.source, editor.edits)).strip()


class _DeclarationEditor:
    """Collects the `edits` of the strings and calls of one cell."""

    def __init__(self, excerpt: Excerpt, cell: SourceCell, question: Question, changes: DeclarationChanges) -> None:
        self.edits: list[Edit] = []
        self._excerpt = excerpt
        self._cell = cell
        self._question = question
        self._changes = changes
        self._lines = cell.source.split("\n")
        self._line_offsets = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]

    def edit_statement(self, statement: ast.stmt) -> None:
        """Remove `statement` if it is an alias or a declaration that is left out, and otherwise edit it."""
        line_indexes = range(statement.lineno - 1, statement.end_lineno or statement.lineno)
        first_line_number = self._cell.master_cell.line_number
        is_removed = any(first_line_number + index in self._changes.removed_line_numbers for index in line_indexes)
        match statement:
            case ast.Expr(ast.Call(ast.Name(call_name))) if is_removed or call_name == "alias":
                self.edits.append(Edit(self._line_offsets[line_indexes[0]], self._line_offsets[line_indexes.stop], ""))
            case _:
                self._edit_node(statement)

    def _edit_node(self, node: ast.AST) -> None:
        languages = self._excerpt.lesson.languages
        match node:
            case ast.Call(ast.Name(call_name)):
                self._edit_call(node, call_name)
            case ast.Constant(str(text)):
                self._replace_literal(
                    node, self._changes.renamer.rename_text(self._excerpt.filter_text(text, self._cell))
                )
            case ast.Dict(keys, values) if {getattr(key, "value", None) for key in keys} == set(languages):
                self._edit_translations(
                    node, {str(getattr(key, "value", "")): value for key, value in zip(keys, values, strict=True)}
                )
            case ast.JoinedStr():
                pass
            case _:
                for child in ast.iter_child_nodes(node):
                    self._edit_node(child)

    def _edit_translations(self, node: ast.Dict, values: dict[str, ast.expr]) -> None:
        """Edit the `values` of the dict `node`, by language, and remove the languages that the master will not have."""
        kept_values = {language: values[language] for language in self._changes.languages}
        if len(kept_values) < len(values):  # With at most two languages, one is left, and needs no dict.
            (value,) = kept_values.values()
            (start, end), (value_start, value_end) = self._get_span(node), self._get_span(value)
            is_multiline = value.lineno != value.end_lineno
            self.edits += [Edit(start, value_start, "(" * is_multiline), Edit(value_end, end, ")" * is_multiline)]
        for value in kept_values.values():
            self._edit_node(value)

    def _edit_call(self, call: ast.Call, call_name: str) -> None:
        renamer = self._changes.renamer
        parameter_names = itertools.chain(POSITIONAL_PARAMETERS.get(call_name, ["name"]), itertools.repeat(""))
        arguments = [
            *zip(parameter_names, call.args, strict=False),
            *((item.arg, item.value) for item in call.keywords),
        ]
        mistake = self._find_mistake(dict(arguments).get("name")) if call_name == "mistake" else None
        for parameter, node in arguments:
            literal = _evaluate_literal(node)
            if mistake and parameter == "name":
                self._replace_literal(node, self._changes.mistake_names[mistake.name])
            elif mistake and parameter in ("replace", "by"):
                fragments = [pair[parameter == "by"] for pair in self._rename_edits(mistake)]
                if fragments != [pair[parameter == "by"] for pair in mistake.edits]:
                    self._replace_literal(node, fragments if len(fragments) > 1 else fragments[0])
            elif isinstance(literal, str) and parameter == "name" and call_name in ANSWER_CALL_NAMES:
                self._replace_literal(node, renamer.get_name(literal))
            elif isinstance(literal, str) and parameter in CODE_PARAMETERS:
                self._replace_literal(node, renamer.rename_code(literal))
            elif isinstance(literal, list | tuple) and parameter == "needs":
                self._replace_literal(node, [renamer.get_name(name) for name in literal])
            elif parameter not in INPUT_KEYWORDS:
                self._edit_node(node)
        if call_name == "answer" and self._changes.fixes_answers and arguments:
            self._fix_answer(call, dict(arguments))

    def _fix_answer(self, call: ast.Call, arguments: dict[str | None, ast.expr]) -> None:
        if "fixed" in arguments:
            self._replace_literal(arguments["fixed"], True)
        elif arguments.keys().isdisjoint(INPUT_KEYWORDS):
            _, end = self._get_span(call.keywords[-1].value)
            self.edits.append(Edit(end, end, ", fixed=True"))

    def _find_mistake(self, name_node: ast.expr | None) -> Mistake | None:
        name = name_node and _evaluate_literal(name_node)
        return next((mistake for mistake in self._question.mistakes if mistake.name == name), None)

    def _rename_edits(self, mistake: Mistake) -> list[tuple[str, str]]:
        """Return the edits of `mistake` with the new names, each scanned in the context of its solution cell."""
        renamer = self._changes.renamer
        sources = self._excerpt.lesson.get_solution_sources(self._question)
        edits = []
        for original, replacement in mistake.edits:
            source = next(source for source in sources if original in source)
            prefix, _, suffix = source.partition(original)
            # A fragment may begin or end inside a name, so it is extended to whole words.
            head, tail = re.findall(r"\w*\Z", prefix)[0], re.findall(r"\A\w*", suffix)[0]
            start = len(prefix) - len(head)
            old, new = (
                renamer.rename_fragment(prefix + fragment + suffix, start, len(prefix + fragment + tail))
                for fragment in (original, replacement)
            )
            is_unchanged = (old, new) == (head + original + tail, head + replacement + tail)
            edits.append((original, replacement) if is_unchanged else (old, new))
        return edits

    def _replace_literal(self, node: ast.expr, value: object) -> None:
        if value != _evaluate_literal(node):
            self.edits.append(Edit(*self._get_span(node), format_literal(value)))

    def _get_span(self, node: ast.expr) -> tuple[int, int]:
        """Return the offsets of the first character of `node` and of the one after it."""
        end_line_number, end_byte_offset = node.end_lineno or node.lineno, node.end_col_offset or 0
        return self._get_offset(node.lineno, node.col_offset), self._get_offset(end_line_number, end_byte_offset)

    def _get_offset(self, line_number: int, byte_offset: int) -> int:
        return self._line_offsets[line_number - 1] + len(self._lines[line_number - 1].encode()[:byte_offset].decode())


def _evaluate_literal(node: ast.expr) -> object:
    """Return the value of `node`, or None if it is not a literal."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
