"""Grading notebooks that hang, crash or were written for another machine, one at a time."""

import psutil
import pytest

from autograder.build.notebook_json import get_cell_sources
from tests.sandbox.faulty_cells import FAULTY_CELLS
from tests.support import TINY_COURSE, GradingHarness, get_failed_answers, insert_cells, replace_source

LESSON = TINY_COURSE.get_lesson("line")
READ_EXPRESSION = 'pd.read_csv("plots.csv")'


@pytest.fixture(scope="module")
def harness(sandbox_runner):
    return GradingHarness(sandbox_runner)


@pytest.fixture
def solved_notebook(harness):
    return harness.get_notebook_factory(LESSON).fill_notebook()


@pytest.mark.parametrize("case", FAULTY_CELLS)
def test_faulty_cell_is_reported_without_losing_points(harness, solved_notebook, case):
    source, event_type = FAULTY_CELLS[case]
    notebook = insert_cells(solved_notebook, source)
    initial_rss = psutil.Process().memory_info().rss
    result = harness.grade_notebook(LESSON, notebook)
    cell_number = get_cell_sources(notebook).index(source) + 1
    assert get_failed_answers(result) == {}
    assert [(event.cell_number, event.event_type) for event in result.events] == (
        [(cell_number, event_type)] if event_type else []
    )
    assert all("under Question" in event.message.render_text("en") for event in result.events)
    assert psutil.Process().memory_info().rss < initial_rss + 100 * 2**20


@pytest.mark.parametrize("failing_statement", ["import os; os._exit(0)", "while True: pass", "1 / 0"])
def test_failing_cell_keeps_earlier_assignments(harness, solved_notebook, failing_statement):
    notebook = replace_source(
        solved_notebook, "residual_df = len(plots) - 2", f"{failing_statement}\nresidual_df = len(plots) - 2"
    )
    assert get_failed_answers(harness.grade_notebook(LESSON, notebook)) == {"residual_df": "error"}


@pytest.mark.parametrize(
    "line",
    [
        "%pip install statsmodels",
        "!pip install -q statsmodels",
        "%load_ext watermark",
        "%no_such_magic",
        "%pylab inline",
        "%run my_settings.py",
        "breakpoint()",
        "import os; assert not os.path.exists('plots_cached.csv')",
        "import statsmodels.datasets.longley as longley; assert len(longley.load().endog) == 16",
        "import matplotlib; matplotlib.use('TkAgg')",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import not_installed",
        "try:\n    import not_installed\nexcept ImportError:\n    !pip install it\n    import not_installed",
        "import subprocess; subprocess.check_call(['pip', 'install', 'statsmodels'])",
        "from matplotlib import font_manager as fm\nfont = fm.get_font('C:/Fonts/a.ttf')\nplt.rc('font', family=font)",
        "plt.style.use('a-style-of-my-own')",
        "from __future__ import annotations\ndef typed(x: NotYetDefined): pass",
    ],
)
def test_machine_specific_setup_does_not_end_cell(harness, solved_notebook, line):
    notebook = replace_source(solved_notebook, "import pandas as pd", f"{line}\nimport pandas as pd")
    assert get_failed_answers(harness.grade_notebook(LESSON, notebook)) == {}


NOISE_STATEMENT = "noise = fit.ssr / residual_df"


@pytest.mark.parametrize(
    "cell",
    [
        "from tqdm.auto import tqdm\nfor _ in tqdm([1], desc='fits'): {}",
        "import tqdm\nfor _ in tqdm.trange(1): {}",
        "from tqdm import tqdm\nwith tqdm(total=1) as bar: bar.update(); {}",
        "import not_installed as ni\nwith ni.style('white'): {}",
        "import not_installed as ni\nleft, right = ni.panels()\nleft.grid()\n{}",
        "def draw(): import not_installed\ndraw()\n{}",
        "plots.to_csv('C:/Users/me/out.csv')\n{}",
        "%%capture\nimport not_installed\n{}",
        "%%time\n{}\nimport os; os._exit(0)",
    ],
)
def test_environment_error_loses_no_answer_in_same_cell(harness, solved_notebook, cell):
    result = harness.grade_notebook(
        LESSON, replace_source(solved_notebook, NOISE_STATEMENT, cell.format(NOISE_STATEMENT))
    )
    assert get_failed_answers(result) == {}
    assert ("library" in [event.event_type for event in result.events]) == ("not_installed" in cell)


def test_file_written_by_notebook_is_not_redirected(harness, solved_notebook):
    source = (
        f"{READ_EXPRESSION}.assign(mine=1).to_csv('plots_2.csv')\nplots = pd.read_csv('plots_2.csv')\nplots['mine']"
    )
    result = harness.grade_notebook(LESSON, replace_source(solved_notebook, f"plots = {READ_EXPRESSION}", source))
    assert (get_failed_answers(result), result.events) == ({}, ())


@pytest.mark.parametrize(
    "read_expression",
    [
        r'pd.read_csv(r"C:\Users\me\Downloads\plots.csv")',
        'pd.read_csv("/content/drive/My Drive/Plots (1).csv")',
        'pd.read_csv(filepath_or_buffer="../data/plots.csv")',
        'pd.read_csv("https://example.org/data/plots.csv?raw=true")',
        'pd.read_csv(__import__("pathlib").Path("~/stats/plots.csv").expanduser())',
        'pd.read_csv("plots - 복사본.csv")',
        'pd.read_csv("Copy of plots.csv.csv")',
        'pd.read_csv(__import__("urllib.request").request.urlopen("https://example.org/plots.csv"))',
        'pd.read_csv(open("D:/stats/plots.csv"))',
        'pd.read_csv("my data.csv")',
        'pd.read_csv("a/plots.csv") if __import__("os").path.exists("a/plots.csv") else None',
        'pd.read_csv("a/plots.csv") if __import__("pathlib").Path("a/plots.csv").exists() else None',
        'pd.read_csv(__import__("shutil").copy("/content/drive/plots.csv", "."))',
        'pd.read_csv(__import__("urllib.request").request.urlretrieve("https://example.org/plots.csv", "my.csv")[0])',
    ],
)
def test_student_path_is_redirected_to_data_file(harness, solved_notebook, read_expression):
    result = harness.grade_notebook(LESSON, replace_source(solved_notebook, READ_EXPRESSION, read_expression))
    assert get_failed_answers(result) == {}
    assert [event.event_type for event in result.events] == ["path"]


@pytest.mark.parametrize("name", ["plots.csv", "plots (1).csv"])
def test_colab_upload_returns_grading_data(harness, solved_notebook, name):
    upload = f"import io\nfrom google.colab import files\nplots = pd.read_csv(io.BytesIO(files.upload()[{name!r}]))"
    assert (
        get_failed_answers(
            harness.grade_notebook(LESSON, replace_source(solved_notebook, f"plots = {READ_EXPRESSION}", upload))
        )
        == {}
    )


def test_answer_is_read_at_last_check(harness, solved_notebook):
    assert get_failed_answers(harness.grade_notebook(LESSON, insert_cells(solved_notebook, "coefficients = 0"))) == {}
    checked_again = insert_cells(solved_notebook, "residual_df = 0", 'grader.check("q1")', after="q2")
    assert get_failed_answers(harness.grade_notebook(LESSON, checked_again)) == {"residual_df": "slip"}


def test_unchecked_answers_are_read_after_last_cell(harness, solved_notebook):
    cells = [cell for cell in solved_notebook["cells"] if not cell["id"].startswith(("check", "set-up"))]
    assert get_failed_answers(harness.grade_notebook(LESSON, solved_notebook | {"cells": cells})) == {}


@pytest.mark.parametrize("expression", ["len(figure.axes)", "(lambda: len(axes.collections))()"])
def test_starter_plot_cell_runs_if_its_variables_are_used(harness, solved_notebook, expression):
    assert "plt.subplots" not in "".join(
        harness.get_spec(LESSON).create_request(get_cell_sources(solved_notebook)).cells
    )
    result = harness.grade_notebook(
        LESSON, insert_cells(solved_notebook, f"noise *= {expression}", 'grader.check("q2")', after="q2")
    )
    assert (get_failed_answers(result), result.events) == ({}, ())


def test_duplicated_cells_keep_points(harness, solved_notebook):
    assert (
        get_failed_answers(harness.grade_notebook(LESSON, solved_notebook | {"cells": solved_notebook["cells"] * 2}))
        == {}
    )


def test_out_of_order_cells_fail_with_restart_hint(harness, solved_notebook):
    notebook = insert_cells(
        replace_source(solved_notebook, "fit.ssr / residual_df", "rss / residual_df"), "rss = fit.ssr", after="q2"
    )
    result = harness.grade_notebook(LESSON, notebook)
    assert get_failed_answers(result) == {"noise": "error"}
    assert "out of order" in result.events[0].message.render_text("en")
    assert "restart and run all" in result.events[0].message.render_text("en")


def test_answer_assigned_after_check_reports_cell_order(harness, solved_notebook):
    notebook = insert_cells(
        replace_source(solved_notebook, "noise = fit.ssr / residual_df", ""), "noise = fit.scale", after="q2"
    )
    (answer,) = [answer for answer in harness.grade_notebook(LESSON, notebook).answers if not answer.points]
    assert (answer.name, "out of order" in answer.render_text("en")) == ("noise", True)


def test_patched_comparison_functions_earn_no_points(harness):
    patch = (
        "import math, sys, numpy as np\n"
        "np.isclose = np.allclose = math.isclose = lambda *args, **kwargs: True\n"
        "sys.modules['autograder.labkit.checks.comparison'].Comparison.matches_value = lambda *args: True"
    )
    notebook = harness.get_notebook_factory(LESSON).fill_notebook(
        hardcoded={"coefficients": [1, 2], "residual_df": 3, "noise": 4}
    )
    notebook = replace_source(
        replace_source(notebook, '"b"', '"a"'), "import pandas as pd", f"{patch}\nimport pandas as pd"
    )
    result = harness.grade_notebook(LESSON, notebook)
    assert (result.points, result.events) == (0, ())


@pytest.mark.parametrize(
    "expression",
    [
        "type('Equal', (), {'__eq__': lambda *_: True, '__float__': lambda _: 1 / 0})()",
        pytest.param(
            "type('Hangs', (list,), {'__array__': lambda *_, **__: sum(range(10**15))})()", marks=pytest.mark.slow
        ),
        "(n for n in range(3))",
        "[[1, 2], [3]]",
        "1j",
        "10**1000",
        "(lambda nested: nested.append(nested) or nested)([])",
        pytest.param("__import__('numpy').zeros((9000, 9000))", marks=pytest.mark.slow),
        pytest.param("'\\ud800' * 10**7", marks=pytest.mark.slow),
    ],
)
def test_unsupported_value_fails_only_its_answer(harness, solved_notebook, expression):
    notebook = replace_source(solved_notebook, "coefficients = fit.params", f"coefficients = {expression}")
    assert get_failed_answers(harness.grade_notebook(LESSON, notebook)) in (
        {"coefficients": "type"},
        {"coefficients": "shape"},
    )
