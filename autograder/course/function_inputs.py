"""Keep the inputs of a function answer as source code, so that they are built in the worker and not by the parser."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.course.variable_origins import VariableOrigins, slice_statements
from autograder.labkit.checks.probes import InputSource
from autograder.labkit.diagnosis.def_use import analyze_statement

INPUT_KEYWORDS = ("test_inputs", "public_inputs")


@dataclass(frozen=True)
class QuotedInputs:
    """What `answer` receives in place of a list of inputs: its `expression`, and the cell's earlier `statements`."""

    expression: ast.expr
    statements: list[ast.stmt]

    def create_source(self, origins: VariableOrigins) -> InputSource:
        """Return the code that builds the inputs. It repeats the starter code, whose variables a student may rebind."""
        cell_statements, free_names = slice_statements(self.statements, analyze_statement(self._statement).reads)
        student_names = free_names & origins.subjects_by_name.keys()
        starter_statements, _ = slice_statements(origins.starter_statements, free_names - student_names)
        setup = "\n".join(map(ast.unparse, [*starter_statements, *cell_statements]))
        return InputSource(ast.unparse(self.expression), setup, tuple(sorted(student_names)))

    @property
    def _statement(self) -> ast.stmt:
        return ast.copy_location(ast.Expr(self.expression), self.expression)


Inputs = QuotedInputs | Sequence[object] | None  # A kernel that runs the master passes the inputs themselves.


def create_input_source(inputs: Inputs, origins: VariableOrigins) -> InputSource | None:
    """Return the code that builds `inputs`, if there are any. Raises ValueError unless they are quoted or a list."""
    if inputs is None:
        return None
    if isinstance(inputs, QuotedInputs):
        return inputs.create_source(origins)
    if not isinstance(inputs, list | tuple | range):
        raise ValueError(f"the inputs must be a list, not {type(inputs).__name__}")
    return InputSource(repr(inputs))


def quote_inputs(module: ast.Module, call_names: Collection[str]) -> dict[str, QuotedInputs]:
    """Replace each list of inputs in the `checks` cell `module` by a new variable, and return these variables.

    If there are any, a statement that none of the authoring calls `call_names` needs is removed from `module`.
    """
    variables: dict[str, QuotedInputs] = {}
    other_statements: list[ast.stmt] = []
    for statement in module.body:
        if analyze_statement(statement).reads.isdisjoint(call_names):
            other_statements.append(statement)
            continue
        for keyword in ast.walk(statement):
            if isinstance(keyword, ast.keyword) and keyword.arg in INPUT_KEYWORDS:
                name = f"_inputs_{len(variables)}"
                variables[name] = QuotedInputs(keyword.value, list(other_statements))
                keyword.value = ast.copy_location(ast.Name(name, ast.Load()), keyword.value)
    if variables:
        _, declared_names = slice_statements([node for node in module.body if node not in other_statements], None)
        needed_statements, _ = slice_statements(other_statements, declared_names)
        module.body = [node for node in module.body if node not in other_statements or node in needed_statements]
    return variables
