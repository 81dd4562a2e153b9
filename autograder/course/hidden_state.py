"""Find the probes whose output may show data that an earlier hidden test left in an object of the notebook."""

import ast
import re
from dataclasses import replace

from autograder.course.lesson import Lesson
from autograder.course.markers import parse_code
from autograder.labkit.checks.probe_execution import parse_case
from autograder.labkit.checks.probes import CaseProbe, Probe
from autograder.labkit.diagnosis.def_use import analyze_statement


def mark_dependent_probes(lesson: Lesson) -> None:
    """Set `follows_hidden_test` on each probe of `lesson` that shares a variable with an earlier one that is hidden."""
    if not any(answer.probe and answer.probe.has_hidden_part for answer in lesson.answers):
        return
    graph = _ReferenceGraph(lesson)
    exposed_names: set[str] = set()
    for question in lesson.questions:
        for index, answer in enumerate(question.answers):
            if answer.probe is None:
                continue
            if isinstance(answer.probe, CaseProbe) and answer.probe.shared:
                graph.add_statements(parse_case(answer.probe.source), is_solution=False)
            names = graph.find_reachable_variables(answer.probe)
            if names & exposed_names:
                question.answers[index] = replace(answer, probe=replace(answer.probe, follows_hidden_test=True))
            if answer.probe.has_hidden_part:
                exposed_names |= names


class _ReferenceGraph:
    """The variables of `lesson` that can hold state, and the names through which code reaches them."""

    def __init__(self, lesson: Lesson) -> None:
        self._variable_names: set[str] = set()
        self._references: dict[str, set[str]] = {}
        for block in lesson.blocks:
            if block.role in ("provided", "solution"):
                self.add_statements(parse_code(block.source).body, is_solution=block.role == "solution")

    def add_statements(self, statements: list[ast.stmt], *, is_solution: bool) -> None:
        """Record the names that `statements` assign. A student's function may keep state, but a given one does not."""
        for statement in statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                continue
            def_use = analyze_statement(statement)
            if is_solution or not isinstance(statement, ast.FunctionDef):
                self._variable_names |= def_use.assigns
            is_alias = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Name)
            for name in def_use.assigns:
                self._references.setdefault(name, set()).update(def_use.reads if is_alias else def_use.deferred_reads)

    def find_reachable_variables(self, probe: Probe) -> set[str]:
        """Return the variables that `probe` names, directly or through a function, a class or an alias."""
        pending_names = set(re.findall(r"\w+", probe.source) if isinstance(probe, CaseProbe) else probe.subjects)
        names: set[str] = set()
        while pending_names:
            names |= pending_names
            pending_names = {other for name in pending_names for other in self._references.get(name, ())} - names
        return names & self._variable_names
