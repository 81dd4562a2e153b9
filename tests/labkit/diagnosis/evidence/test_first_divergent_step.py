"""The feedback on a wrong value that no finding or patch explains."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.divergence_messages import describe_next_steps
from autograder.labkit.checks.models import FaultReport
from autograder.labkit.diagnosis.divergence import find_divergence
from autograder.labkit.diagnosis.steps import find_next_steps

SOLUTION = """\
rss = (fit.resid**2).sum()
tss = ((table["y"] - table["y"].mean()) ** 2).sum()
answer = 1 - rss / tss"""
STEPS = {"rss": "the residual sum of squares", "tss": "the total sum of squares", "answer": "the explained share"}


def get_divergence(context):
    """Return the text of the divergent lines of `context`, and its matching variables."""
    divergence = find_divergence(context.trace, "answer", [], context.student_lines, context.solution_hashes)
    lines = [context.student_lines.get_line(span).strip() for span in divergence.locations]
    return lines, divergence.matching_variables


def get_next_steps(context, *, is_approximate=False):
    statements = context.trace.get_backward_slice("answer")
    return find_next_steps(context.spec.steps, statements, is_approximate=is_approximate)


def test_lines_follow_column_assignments(create_context):
    student_cell = """\
df = table.copy()
df["e"] = fit.resid
df["unused"] = df.x * 2
df["e2"] = df.e ** 2
df["d"] = df.y * 3
df["d"] = (df.y - df.y.median()).abs()
print(df.head())
df.describe()
df["share"] = 1 - df.e2.sum() / df["d"].sum()
answer = df["share"].iloc[0]"""
    lines, variables = get_divergence(create_context(SOLUTION, student_cell))
    assert lines == [student_cell.split("\n")[index] for index in (5, 8, 9)]
    assert variables == ('df["e2"]',)


def test_lines_include_headers_and_accumulator_reset(create_context):
    student_cell = """\
tss = ((table.y - table.y.mean()) ** 2).sum()
total = 0
count = 0
for e in fit.resid:
    print(e)
    count += 1
    if e > 0:
        total += abs(e)
answer = 1 - total / tss"""
    lines, variables = get_divergence(create_context(SOLUTION, student_cell))
    assert lines == ["total = 0", "for e in fit.resid:", "if e > 0:", "total += abs(e)", "answer = 1 - total / tss"]
    assert variables == ("tss",)


def test_lines_enter_functions(create_context):
    student_cell = """\
def score(model):
    error = (model.resid**2).sum()
    unused = error * 2
    return error / table.y.max()
answer = score(fit)"""
    assert get_divergence(create_context(SOLUTION, student_cell)) == (["return error / table.y.max()"], ("error",))


def test_other_route_to_a_solution_value_is_not_reported(create_context):
    student_cell = "variance = table.y.var()\ntss = variance * 29\nanswer = tss / fit.fittedvalues.max()"
    lines, variables = get_divergence(create_context(SOLUTION, student_cell))
    assert (lines, variables) == (["answer = tss / fit.fittedvalues.max()"], ("tss",))


@pytest.mark.parametrize(
    ("student_cell", "expected_steps"),
    [
        ("answer = 1 - fit.resid.abs().sum() / fit.centered_tss", (0, 2)),
        ("answer = 1 - fit.ssr / (table.y**2).sum()", (1, 2)),
        ("answer = fit.centered_tss / fit.ssr", (2, None)),
        ("answer = table.y.var() / (fit.resid**2).mean()", (2, None)),  # A mean or a variance counts as its sum.
        ("answer = fit.rsquared * 100", (None, 2)),  # A later step makes the earlier ones unnecessary.
    ],
)
def test_next_step_is_the_first_that_is_lacking(create_context, student_cell, expected_steps):
    assert get_next_steps(create_context(SOLUTION, student_cell, steps=STEPS)) == expected_steps


def test_no_step_is_lacking_in_an_approximate_answer(create_context):
    context = create_context(SOLUTION, "answer = table.y.max()", steps=STEPS)
    assert get_next_steps(context, is_approximate=True) == (None, 2)


def test_step_in_a_function_needs_the_value_of_every_call(create_context):
    call = "\nanswer = [spread(train), spread(test)]"
    solution = "def spread(rows):\n    center = rows.y.mean()\n    return (rows.y - center).max()" + call
    steps = {"center": "the mean", "(rows.y - center).max()": "the largest deviation"}
    student_cell = "def spread(rows):\n    return (rows.y - train.y.mean()).max()" + call
    assert get_next_steps(create_context(solution, student_cell, steps=steps)) == (0, 1)


def test_column_of_a_table_counts_as_a_step(create_context):
    solution = "lower = fit.get_prediction(test).summary_frame()['obs_ci_lower']\nanswer = lower.mean()"
    student_cell = "answer = fit.get_prediction(test).summary_frame().max().max()"
    context = create_context(solution, student_cell, steps={"lower": "the lower limits", "answer": "their mean"})
    assert get_next_steps(context) == (1, None)


def test_seed_outside_a_loop_is_not_reported(create_context):
    student_cell = "rng = np.random.default_rng(1)\nanswer = rng.normal()"
    assert get_divergence(create_context(SOLUTION, student_cell)) == (["answer = rng.normal()"], ())


def test_feedback_gives_matching_values_line_and_next_step(get_feedback):
    student_cell = "error = fit.ssr\nanswer = error / np.ptp(np.cumsum(table.y))"
    assert get_feedback(SOLUTION, student_cell, steps=STEPS).split("\n")[-6:] == [
        "The solution has the same values as your `error`.",
        "Your answer comes from this line, whose result the solution does not have. "
        "In the code under Question 2, line 2:",
        "    answer = error / np.ptp(np.cumsum(table.y))",
        "Your code does not arrive at the total sum of squares.",
        "That is a step on the way to the explained share.",
        "What does your code compute instead?",
    ]


@pytest.mark.parametrize("index", [-1, 1])
def test_step_index_outside_the_descriptions_is_ignored(index):
    assert describe_next_steps(FaultReport(missing_step=index, goal_step=index), [{"en": "the mean"}]) == []


def test_matching_variable_outside_the_notebook_is_removed():
    fault = FaultReport(matching_variables=("rss", "full marks"))
    assert fault.remove_invalid_references(["rss = 1"], []) == replace(fault, matching_variables=("rss",))


def test_patch_names_the_step_that_it_restores(get_feedback):
    feedback = get_feedback(SOLUTION, SOLUTION.replace(") ** 2).sum()", ") ** 3).sum()"), steps=STEPS)
    assert "does not arrive at the total sum of squares" in feedback
    assert "residual sum" not in feedback and "explained share" not in feedback
