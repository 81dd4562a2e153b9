"""A logistic regression lesson: the tolerance of iterative solvers, and errors that only perturbed data cause."""

import re

import numpy as np
import pandas as pd
import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.build.data_sampling import sample_dataset
from autograder.build.solver_tolerances import SOLVER_TOLERANCE, choose_solver_tolerances, find_solver_answers
from autograder.course.lesson import AuthorError
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from tests.own_course import create_course

STARTER = """import numpy as np, pandas as pd, statsmodels.formula.api as smf
patients = pd.read_csv("patients.csv")"""
MASTER = f"""# %% tags=["lesson"]
lesson(title="Risk", data=["patients.csv"])

# %%
{STARTER}

# %% [markdown] tags=["question"]
# ### Fit

# %%
# BEGIN SOLUTION
{{solution}}
# END SOLUTION

# %% tags=["checks"]
{{checks}}
"""
LOGIT = 'fit = smf.logit("sick ~ age + smoker", patients).fit()\n'
SKLEARN = """from sklearn.linear_model import LogisticRegression
value = LogisticRegression({}).fit(patients[["age", "smoker"]], patients.sick).coef_[0]"""


def create_lesson(directory, solution, checks='answer("value", points=1)'):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(20, 85, 300), "smoker": rng.binomial(1, 0.4, 300)})
    table["sick"] = rng.binomial(1, 1 / (1 + np.exp(3 - 0.05 * table.age - table.smoker)))
    master_source = MASTER.format(solution=solution, checks=checks)
    course = create_course(directory, "risk", master_source, {"patients.csv": table.to_csv(index=False)})
    return course.get_lesson("risk")


@pytest.mark.parametrize(
    ("solution", "is_expected"),
    [
        (LOGIT + "value = np.exp(fit.params)", True),
        (SKLEARN.format(""), True),
        ("import scipy.optimize\nvalue = scipy.optimize.brentq(f, 0, 1)", True),
        ("from scipy.optimize import minimize as m\ndef f(): return g()\ndef g(): return m(h, 0).x\nvalue = f()", True),
        ("value = smf.ols('sick ~ age', patients).fit_regularized().params", True),
        (LOGIT + "value = patients.age.mean()", False),
        (LOGIT + "fit = smf.ols('sick ~ age', patients).fit()\nvalue = fit.params", False),
        ("from scipy import special, stats\nvalue = special.logit(0.2) + stats.poisson(2).mean()", False),
    ],
)
def test_solver_is_found_only_in_backward_slice(tmp_path, solution, is_expected):
    assert find_solver_answers(create_lesson(tmp_path, solution)) == ({"value"} if is_expected else set())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"value": SOLVER_TOLERANCE}),
        ("solver_tolerance=0.02", {"value": 0.02}),
        ("solver_tolerance=0", {}),
        ("fixed=True", {}),
    ],
)
def test_declared_options_override_the_default(tmp_path, options, expected):
    lesson = create_lesson(tmp_path, LOGIT + "value = fit.llf", f'answer("value", points=1, {options})')
    assert choose_solver_tolerances(lesson, runner=None) == expected


@pytest.mark.slow
def test_each_correct_solver_passes_and_penalty_and_typed_values_fail(harness, tmp_path):
    solution = LOGIT + "value = fit.params.to_numpy()[1:]\ncount = fit.nobs + (patients.age >= 65).sum()"
    lesson = create_lesson(tmp_path, solution, 'answer("value", points=1)\nanswer("count", points=1)')
    files, answer_key = sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN, "secret")
    assert answer_key.answers["count"].solver_tolerance == 0

    def get_status(source, name="value"):
        request = AutograderSpec(answer_key, files, {}).create_request([STARTER, source])
        values = harness.runner.submit_request(request).result().answers
        return check_answers(answer_key, values, NotebookSource(request.cells))[name].status

    assert get_status(SKLEARN.format("C=np.inf")) == CheckStatus.CORRECT
    assert get_status(SKLEARN.format("")) == CheckStatus.WRONG
    assert get_status(f"value = {list(answer_key.answers['value'].public_value.items)}") == CheckStatus.HARDCODED
    assert get_status("count = 300 + (patients.age > 64).sum()", "count") == CheckStatus.CORRECT


@pytest.mark.slow
def test_tolerance_shrinks_to_distinguish_a_close_mistake(harness, tmp_path):
    checks = 'answer("value", points=1)\nmistake("one-more", replace="fit.aic", by="fit.aic + 0.2", say="Too large.")'
    lesson = create_lesson(tmp_path, LOGIT + "value = fit.aic", checks)
    _, answer_key = sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN, "secret")
    spec = answer_key.answers["value"]
    assert spec.solver_tolerance == pytest.approx(0.2 / 4 / spec.public_value.items[0], rel=0.01)
    assert list(answer_key.mistakes) == ["one-more"]


@pytest.mark.slow
def test_fixed_group_sizes_select_a_sample_without_resampling(harness, tmp_path):
    solution = "value = patients.age.mean()\nsizes = pd.crosstab(patients.smoker, patients.sick)"
    lesson = create_lesson(tmp_path, solution, 'answer("value", points=1)\nanswer("sizes", points=1, fixed=True)')
    files, _ = sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN, "secret")
    assert lesson.datasets[0].find_changed_columns(files["patients.csv"]) == ["age"]


@pytest.mark.slow
def test_error_on_perturbed_data_names_the_table_and_saves_it(harness, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("autograder.build.data_sampling.MAX_FAILURE_COUNT", 2)
    lesson = create_lesson(tmp_path, "value = patients.groupby('age').sick.mean()[84] + patients.age.mean()")
    with pytest.raises(AuthorError) as error:
        sample_dataset(lesson, harness.runner, DatasetKind.PRACTICE)
    pattern = r"KeyError.*only on perturbed data.*patients.csv: changed columns: age, smoker, sick. See ([^\n]+)\n"
    match = re.search(pattern + r".*patients\.py.*perturb=False", str(error.value), re.DOTALL)
    assert match and pd.read_csv(match[1]).age.max() < 84


@pytest.mark.slow
def test_error_on_all_data_does_not_mention_perturbation(harness, tmp_path):
    with pytest.raises(AuthorError, match="KeyError") as error:
        sample_dataset(create_lesson(tmp_path, "value = patients['weight']"), harness.runner, DatasetKind.PRACTICE)
    assert "perturbed" not in str(error.value)
