"""Find the answers that depend on an iterative solver, and choose the tolerance of each.

Such a solver stops near the optimum, and each library stops at another point, so correct answers differ by far more
than `RELATIVE_TOLERANCE`.
"""

import ast
import math
from collections.abc import Iterable
from dataclasses import replace

from autograder.build.mistake_execution import submit_mistakes
from autograder.build.solution_execution import submit_solution, wait_for_values
from autograder.course.lesson import Lesson
from autograder.course.markers import parse_code
from autograder.labkit.checks.answer_key import AnswerSpec
from autograder.labkit.checks.comparison import RELATIVE_TOLERANCE, Comparison
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.diagnosis.def_use import add_deferred_reads, analyze_statement
from autograder.sandbox.runner import SandboxRunner

# docs/grading.md has the measurements behind it.
SOLVER_TOLERANCE = 1e-3
MISTAKE_MARGIN_FACTOR = 4  # A known mistake differs by at least this many tolerances on the students' data.
# By library, the classes and functions that fit by iteration. All of `scipy.optimize` counts too.
SOLVER_NAMES = {
    "statsmodels": """
        Logit logit Probit probit MNLogit mnlogit OrderedModel ConditionalLogit conditional_logit Poisson poisson
        NegativeBinomial negativebinomial NegativeBinomialP GeneralizedPoisson ZeroInflatedPoisson
        ZeroInflatedNegativeBinomialP GLM glm GLMGam glmgam GEE gee RLM rlm QuantReg quantreg MixedLM mixedlm
        PHReg phreg BetaModel ARIMA SARIMAX ExponentialSmoothing
    """.split(),  # noqa: SIM905
    "sklearn": """
        LogisticRegression LogisticRegressionCV PoissonRegressor GammaRegressor TweedieRegressor HuberRegressor
        QuantileRegressor Lasso LassoCV lasso_path ElasticNet ElasticNetCV enet_path SVC SVR LinearSVC LinearSVR
    """.split(),  # noqa: SIM905
}
SOLVER_METHOD_NAME = "fit_regularized"


def choose_solver_tolerances(lesson: Lesson, runner: SandboxRunner) -> dict[str, float]:
    """Return the tolerance of each answer that has a `solver_tolerance`, or that depends on an iterative solver.

    For the latter it is `SOLVER_TOLERANCE`, or less if that is needed to distinguish a known mistake. It is chosen on
    the shipped data, so that it is the same in every answer key.
    """
    solver_names = find_solver_answers(lesson)
    tolerances = {
        answer.name: SOLVER_TOLERANCE
        for answer in lesson.answers
        if answer.name in solver_names
        and answer.solver_tolerance is None
        and not (answer.fixed or answer.tolerance or answer.max_rmse_multiple)
    }
    if tolerances and lesson.mistakes:
        tolerances = _reduce_for_mistakes(lesson, runner, tolerances)
    return tolerances | {answer.name: answer.solver_tolerance for answer in lesson.answers if answer.solver_tolerance}


def apply_solver_tolerances(
    lesson: Lesson, specs: dict[str, AnswerSpec], tolerances: dict[str, float]
) -> dict[str, AnswerSpec]:
    """Return `specs` with `tolerances`. An answer of whole numbers, such as a count, gets only a declared one."""
    declared_names = {answer.name for answer in lesson.answers if answer.solver_tolerance}
    return specs | {
        name: replace(specs[name], solver_tolerance=tolerance)
        for name, tolerance in tolerances.items()
        if name in declared_names or any(number % 1 > 0 for number in specs[name].value.numbers)
    }


def find_solver_answers(lesson: Lesson) -> set[str]:
    """Return the answers whose static backward slice in the solution names an iterative solver."""
    imported_names: dict[str, str] = {}
    deferred_reads: dict[str, set[str]] = {}
    dependent_names: set[str] = set()
    answer_names = set()
    for block in lesson.blocks:
        if block.role == "checks" and block.question:
            answer_names |= dependent_names.intersection(answer.name for answer in block.question.answers)
        for statement in parse_code(block.source).body if block.role in ("provided", "solution") else ():
            imported_names |= _find_imported_names(statement)
            def_use = analyze_statement(statement)
            read_names = add_deferred_reads(def_use.reads, deferred_reads)
            deferred_reads |= dict.fromkeys(def_use.assigns, def_use.deferred_reads)
            if read_names & dependent_names or any(_is_solver(node, imported_names) for node in ast.walk(statement)):
                dependent_names |= def_use.assigns | def_use.mutates
            else:
                dependent_names -= def_use.assigns
    return answer_names


def _find_imported_names(statement: ast.stmt) -> dict[str, str]:
    """Return the qualified name of each variable that an import in `statement` binds to something of another name."""
    qualified_names: dict[str, str] = {}
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            qualified_names |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom):
            qualified_names |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    return qualified_names


def _is_solver(node: ast.AST, imported_names: dict[str, str]) -> bool:
    """Return True if `node` refers to a solver. `imported_names` is the result of `_find_imported_names`."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if SOLVER_METHOD_NAME in attributes:
        return True
    if not isinstance(node, ast.Name):
        return False
    qualified_name = ".".join([imported_names.get(node.id, node.id), *attributes])
    library, *members = qualified_name.split(".")
    return qualified_name.startswith("scipy.optimize.") or any(
        name in members for name in SOLVER_NAMES.get(library, ())
    )


def _reduce_for_mistakes(lesson: Lesson, runner: SandboxRunner, tolerances: dict[str, float]) -> dict[str, float]:
    """Return `tolerances`, each small enough to distinguish the mistakes that change its answer first."""
    files = lesson.load_shipped_data().files
    solution_future = submit_solution(lesson, files, runner)
    expected = wait_for_values(lesson, solution_future)
    futures = submit_mistakes(lesson, files, runner, solution_future.result())
    reduced = dict(tolerances)
    values_by_name = {name: [expected[name]] for name in tolerances}
    for mistake, future in zip(lesson.mistakes, futures, strict=True):
        values = wait_for_values(lesson, future, f"the mistake {mistake.name!r}")
        changed_names = (
            answer.name
            for answer in lesson.answers
            if not Comparison(allows_nan=True).matches_value(values[answer.name], expected[answer.name])
        )
        if (name := next(changed_names, None)) in tolerances:
            difference = _find_smallest_difference(values[name], values_by_name[name])
            reduced[name] = max(RELATIVE_TOLERANCE, min(reduced[name], difference / MISTAKE_MARGIN_FACTOR))
            values_by_name[name].append(values[name])
    return reduced


def _find_smallest_difference(value: NormalizedValue, others: Iterable[NormalizedValue]) -> float:
    """Return the smallest relative tolerance with which `value` would match one of `others`."""
    comparison = Comparison(tolerance=1.0, allows_nan=True)
    differences = (
        max(map(abs, comparison.compute_scaled_errors(items, other.items)), default=0.0)
        for other in others
        for items in comparison.get_arrangements(value, other)
    )
    return min(differences, default=math.inf)
