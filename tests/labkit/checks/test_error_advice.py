"""Each rule of the advice table, on the exception that Python or the installed library really raises."""

import io
import math
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from autograder.labkit.checks.enums import EventType
from autograder.labkit.checks.error_advice import ADVICE_RULES, ErrorContext, find_error_advice
from autograder.labkit.checks.feedback import describe_runtime_evidence, explain_event, has_conclusive_error
from autograder.labkit.checks.models import ExecutionEvent, FaultReport, SourceSpan
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.execution.error_text import format_error
from autograder.labkit.execution.grader_stub import RecordingGraderStub
from autograder.labkit.execution.limits import MAX_DETAIL_LENGTH
from autograder.labkit.i18n import LANGUAGES

TEXT_CELLS = {3: "drafted = 1"}
LATER_CELL = "later = 1"
# The source of a cell, the id of its advice, and the advice's parameters.
CASES = [
    ("input('alpha? ')", "error.input", {}),
    ("sys.exit(1)", "error.exit", {}),
    ("import argparse; argparse.ArgumentParser().parse_args(['-f'])", "error.interrupted", {}),
    ("a =\u00a01", "error.invisible", {}),
    ("a = \u200b1", "error.invisible", {}),
    ("a = 2 \u2212 1", "error.typographic", {"character": "\u2212"}),
    ("table[\u201cx\u201d]", "error.typographic", {"character": "\u201c"}),
    ("for a in 'b':\nprint(a)", "error.indentation", {}),
    ("drafted + 1", "error.text-cell", None),
    ("plt.plot()", "error.import", {"name": "plt"}),
    ("later + 1", "event.order", {"name": "later"}),
    ("unknown + 1", "event.unset", {"name": "unknown"}),
    (
        "from sklearn.cross_validation import KFold",
        "error.submodule",
        {"library": "sklearn", "name": "cross_validation"},
    ),
    ("from sklearn.metrics import rmse", "error.submodule", {"library": "sklearn.metrics", "name": "rmse"}),
    ("import not_installed.plots", "error.library", {"library": "not_installed"}),
    ("raise ImportError('Missing optional dependency')", "error.failed-import", {}),
    ("pd.read_csv('no-such-file.csv')", "error.file", {}),
    ("grader.chek('q1')", "error.grader", {}),
    ("grader.check()", "error.grader", {}),
    ("blank = ...; blank / 2", "error.placeholder", {}),
    ("mean_squared_error(y, y, squared=False)", "error.keyword", {"keyword": "squared"}),
    ("LinearRegression(normalize=True)", "error.keyword", {"keyword": "normalize"}),
    ("sm.ols", "error.module-attribute", {"library": "statsmodels.api", "name": "ols"}),
    ("table.shape()", "error.not-callable", {"type": "tuple"}),
    ("y.mean / 2", "error.not-called", {}),
    ("table.dropna(inplace=True).x", "error.none", {}),
    ("LinearRegression().fit(table)", "error.argument-count", {}),
    ("a, b = table.shape[:1]", "error.unpacking", {}),
    ("smf.ols('y ~ X1', table)", "error.formula-name", {"name": "X1"}),
    ("smf.ols('y ~ g', table).fit().predict({'g': ['c']})", "error.formula-level", {}),
    ("smf.ols('y ~ x +', table)", "error.formula", {}),
    ("LinearRegression().fit(x, y)", "error.one-dimensional", {}),
    ("LinearRegression().fit(x.values, y)", "error.one-dimensional", {}),
    ("LinearRegression().fit(table[['x']], y).predict(table[['y']])", "error.feature-names", {}),
    (
        "LinearRegression().fit(np.eye(4), y).predict(np.eye(3))",
        "error.feature-count",
        {"actual": "3", "fitted": "4"},
    ),
    ("LinearRegression().coef_", "error.unfitted", {}),
    ("LinearRegression().predict([[1]])", "error.unfitted", {}),
    ("sm.OLS(y, x).params", "error.unfitted", {}),
    ("np.linalg.inv(np.ones((2, 2)))", "error.singular", {}),
    ("LinearRegression().fit(table[['x']].shift(), y)", "error.nan", {}),
    ("sm.OLS(y, x.shift())", "error.nan", {}),
    ("LinearRegression().fit(table, y)", "error.text-column", {}),
    ("sm.OLS(y, table)", "error.text-column", {}),
    ("table.mean()", "error.text-column", {}),
    ("x > 1 and y > 1", "error.truth-value", {}),
    ("not x.values", "error.truth-value", {}),
    ("np.eye(2) @ np.eye(3)", "error.product-shapes", {}),
    ("sm.OLS(y, sm.add_constant(x)).fit().predict(x)", "error.product-shapes", {}),
    ("np.ones(3) - np.ones((2, 4))", "error.shapes", {"first": "(3,)", "second": "(2,4)"}),
    ("mean_squared_error(y, y[:3])", "error.lengths", {"first": "4", "second": "3"}),
    ("table['z'] = [1, 2]", "error.lengths", {"first": "2", "second": "4"}),
    ("sm.OLS(y.values, x.values[:3])", "error.unequal-lengths", {}),
    ("sm.OLS(y, x[::-1])", "error.row-labels", {}),
    ("math.sqrt(x.values)", "error.not-scalar", {}),
    ("float(x)", "error.not-scalar", {}),
    ("x[1:][0]", "error.position-as-label", {"key": "0"}),
    ("x.values['a']", "error.array-label", {}),
    ("x.values.iloc", "error.array-attribute", {}),
    ("1 / 0", "error.zero-division", {}),
]


def create_context(source):
    """Execute `source` as the first cell of a notebook, and return the `ErrorContext` of its exception."""
    table = pd.DataFrame({"x": [1.0, 2, 4, 8], "y": [1.0, 3, 2, 5], "g": list("abab")})
    variables = {"np": np, "pd": pd, "sm": sm, "smf": smf, "math": math, "sys": sys}
    variables |= {"LinearRegression": LinearRegression, "mean_squared_error": mean_squared_error}
    variables |= {"table": table, "x": table["x"], "y": table["y"], "grader": RecordingGraderStub({}, {})}
    with pytest.MonkeyPatch.context() as patch, pytest.raises((Exception, SystemExit)) as raised:
        patch.setattr(sys, "stdin", io.StringIO())
        exec(source, variables)
    notebook_source = NotebookSource([source, LATER_CELL, ""], text_cells=TEXT_CELLS)
    return ErrorContext(format_error(raised.value)[:MAX_DETAIL_LENGTH], 1, notebook_source)


@pytest.mark.parametrize(("source", "expected_id", "expected_params"), CASES)
def test_exception_content_selects_advice(source, expected_id, expected_params):
    context = create_context(source)
    advice = find_error_advice(context)
    assert advice and advice.message.id == expected_id, context.text
    assert expected_params is None or advice.message.params == expected_params
    assert all(advice.message.render_text(language) for language in LANGUAGES)


def test_every_rule_has_a_case():
    used_rules = {find_error_advice(create_context(source)).rule for source, _, _ in CASES}
    assert used_rules == set(ADVICE_RULES)


@pytest.mark.parametrize("source", ["table['X']", "sm.OLS(y, x).fit().coef_", "[1][2]", "a = (1", "int('a')"])
def test_other_exceptions_select_no_advice(source):
    assert find_error_advice(create_context(source)) is None


@pytest.mark.parametrize("text", ["SyntaxError: invalid character 'a' (U+FFFFFF)", "KeyError: " + "1" * 300, "", ":"])
def test_forged_error_text_is_rendered(text):
    message = explain_event(ExecutionEvent(1, EventType.ERROR, text), NotebookSource(["a"]))
    assert message.render_text("en").encode()


@pytest.mark.parametrize(("source", "hidden_text"), [("input()", "EOFError"), ("sys.exit()", "SystemExit")])
def test_exception_that_only_a_worker_raises_is_not_shown(source, hidden_text):
    context = create_context(source)
    assert hidden_text in context.text
    message = explain_event(ExecutionEvent(1, EventType.ERROR, context.text, 1), context.source)
    assert hidden_text not in message.render_text("en")


@pytest.mark.parametrize(
    ("source", "is_conclusive"), [("LinearRegression(normalize=True)", True), ("np.eye(2) @ np.eye(3)", False)]
)
def test_only_conclusive_advice_replaces_fault_type_of_patch(source, is_conclusive):
    context, span = create_context(source), SourceSpan(1, 1)
    fault = FaultReport("option", (span,), error=context.text, error_location=span, stopped_cell=1)
    messages = list(describe_runtime_evidence(fault, context.source))
    assert has_conclusive_error(fault, context.source) == is_conclusive
    assert (find_error_advice(context).message in messages) == is_conclusive
