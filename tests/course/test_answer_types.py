"""Answers with a tolerance or NaN, predictions, figure responses and translated code, in real notebooks."""

import base64
from unittest.mock import Mock

import pytest

from autograder.build.data_sampling import sample_dataset
from autograder.errors import ReglabError
from autograder.labkit.checks.enums import DatasetKind
from autograder.web.session import GradingSession
from autograder.web.views import render_figures
from tests.course.one_question import WITHHOLDING_PLUGIN
from tests.own_course import PLOTS_CSV, create_course
from tests.support import TINY_COURSE, get_failed_answers, replace_source
from tests.workspace import GradingWorkspace

MASTER = """
# %% tags=["lesson"]
lesson(title={"en": "Kinds", "ko": "종류"}, topics="", data=["plots.csv"], languages=["en", "ko"],
       in_code={"ko": {"Those with a crop": "수확량이 있는 밭", "Residual": "잔차"}})

# %%
import matplotlib.pyplot as plt, numpy as np, pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
plots = pd.read_csv("plots.csv")
known, new = plots.dropna(), plots[plots["crop"].isna()]  # Those with a crop
label = "Residual"

# %% [markdown] tags=["question"]
# ### Fit
# <!-- ko -->
# ### 적합

# %%
fit = smf.ols("crop ~ water + sun", known).fit()  # SOLUTION
table = sm.stats.anova_lm(fit)  # SOLUTION
error = np.random.default_rng(1).choice(known["crop"], (2000, len(known))).mean(axis=1).std()  # SOLUTION
predicted = fit.predict(new)  # SOLUTION

# %% tags=["checks"]
answer("table", points=1, gaps=True)
answer("error", points=1, tolerance=0.1)
predictions("predicted", points=1, at_most=1.2)

# %% [markdown] tags=["question"]
# ### Draw
# <!-- ko -->
# ### 그리기

# %%
plt.plot(fit.resid)  # SOLUTION

# %% tags=["checks"]
written("drawing", points=2, rubric={"en": "Has dots.", "ko": "점이 있음."},
        model={"en": "No arch.", "ko": "곡선 없음."})
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    data_files = {"plots.csv": PLOTS_CSV, "plots.py": WITHHOLDING_PLUGIN}
    return create_course(tmp_path_factory.mktemp("answer-types"), "line", MASTER.lstrip(), data_files)


@pytest.fixture(scope="module")
def lesson(course):
    return course.get_lesson("line")


@pytest.fixture(scope="module")
def solution(harness, lesson):
    return harness.get_notebook_factory(lesson).fill_notebook()


@pytest.mark.parametrize(
    ("old", "new", "expected_failures"),
    [
        ("default_rng(1)", "default_rng(2)", []),
        (".std()", ".var()", ["error"]),
        ("anova_lm(fit)", "anova_lm(fit).iloc[::-1]", []),
        ("anova_lm(fit)", "anova_lm(fit).fillna(0)", ["table"]),
        ("fit.predict(new)", "fit.predict(new).to_numpy() * 1.001", []),
        ("fit.predict(new)", "fit.predict(new).iloc[::-1]", []),
        ("fit.predict(new)", "[known['crop'].mean()] * len(new)", ["predicted"]),
        ("fit.predict(new)", "new['crop']", ["predicted"]),
    ],
)
def test_edit_fails_exactly_the_expected_answers(harness, lesson, solution, old, new, expected_failures):
    result = harness.grade_notebook(lesson, replace_source(solution, old, new))
    assert list(get_failed_answers(result)) == expected_failures


def test_hardcoded_answers_fail_even_with_the_hidden_values(harness, lesson):
    for spec in (harness.get_spec(lesson), harness.get_public_spec(lesson)):
        answers = spec.answer_key.answers
        literals = {"error": answers["error"].value.numbers[0], "predicted": answers["predicted"].responses}
        result = harness.grade_notebook(lesson, harness.get_notebook_factory(lesson).fill_notebook(hardcoded=literals))
        assert get_failed_answers(result).keys() == literals.keys()


def test_worker_requests_contain_no_withheld_response(harness, lesson, solution, monkeypatch):
    responses = harness.get_spec(lesson).answer_key.answers["predicted"].responses
    submit_request = Mock(wraps=harness.runner.submit_request)
    monkeypatch.setattr(harness.runner, "submit_request", submit_request)
    harness.grade_notebook(lesson, replace_source(solution, "fit.predict(new)", "np.zeros(len(new))"))
    requests = [call.args[0] for call in submit_request.call_args_list]
    assert len(requests) > 1 and len(responses) == 8
    assert not [response for response in responses if repr(response)[:9] in repr(requests)]


def test_korean_notebook_has_translated_comments_and_labels(harness, lesson):
    notebook = harness.get_notebook_factory(lesson, "ko").fill_notebook()
    assert "# 수확량이 있는 밭" in str(notebook) and 'label = "잔차"' in str(notebook) and "Set-up" not in str(notebook)
    assert get_failed_answers(harness.grade_notebook(lesson, notebook)) == {}


@pytest.mark.usefixtures("cached_spec")
def test_figure_responses_are_graded_separately(harness, course, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, course)
    image = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
    notebook = workspace.create_notebook()
    workspace.submit_notebook("s1", notebook)
    plot_cell = next(cell for cell in notebook["cells"] if "plt.plot" in cell["source"])
    plot_cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": image}}]
    workspace.submit_notebook("s2", notebook)
    workspace.run_grade()
    assert workspace.render_answers_page().count("<article") == 2
    with GradingSession(workspace.results_directory).open_transaction() as session:
        without_figure, with_figure = (
            render_figures(session, work, "q2") for work in session.gradebook.list_works("line")
        )
    assert "No figure was saved" in without_figure
    assert image in with_figure and "<details" not in with_figure


@pytest.mark.parametrize("get_sun", [lambda n: 1, lambda n: n * 1.37], ids=["none-perturbed", "another-perturbed"])
def test_unperturbed_balanced_design_error_suggests_a_plugin(harness, tmp_path, monkeypatch, get_sun):
    monkeypatch.setattr("autograder.build.data_sampling.MAX_SAMPLE_COUNT", 2)
    csv_text = "crop,water,sun\n" + "".join(f"{n // 5 + 1},{n % 6 + 1},{get_sun(n)}\n" for n in range(30))
    master_lines = TINY_COURSE.get_lesson("line").master.read_text(encoding="utf-8").split("\n")
    master_source = "\n".join(line for line in master_lines if not line.startswith(("conclusion", "mistake")))
    lesson = create_course(tmp_path, "line", master_source, {"plots.csv": csv_text}).get_lesson("line")
    with pytest.raises(ReglabError, match=r"perturb\(table, rng\)") as error:
        sample_dataset(lesson, harness.runner, DatasetKind.PRACTICE)
    assert "fixed=True" not in str(error.value)
