"""What a check says in each situation that only a live kernel's history explains."""

import pytest

from tests.labkit.client.live_notebook import open_live_notebook, parse_statuses

FIT = 'fit = smf.ols("crop ~ water", plots).fit()\ncoefficients = fit.params\n'
CORRECT_Q1, MISTAKEN_Q1 = FIT + "residual_df = len(plots) - 2", FIT + "residual_df = len(plots) - 1"
BLANK_Q1 = "fit = ...\ncoefficients = ...\nresidual_df = ..."
CORRECT_Q2, MISTAKEN_Q2 = "noise = fit.ssr / residual_df", "noise = fit.ess / residual_df"
INTERRUPT = "raise KeyboardInterrupt"
CELL_MARKERS = {"data": "read_csv", "q1": "coefficients =", "q2": "noise =", "q3": "residual_sum ="}
NAMES = {"q1": "residual_df", "q2": "noise", "q3": "residual_sum"}
RERUN = "needs to be run again"


@pytest.fixture
def live(notebook_factory, directory, harness):
    with open_live_notebook(notebook_factory().blank, directory, harness.runner) as live:
        live.cell_ids = {name: live.find_cell_id(marker) for name, marker in CELL_MARKERS.items()}
        live.run_cell(live.cell_ids["data"])
        yield live


def run_steps(live, steps):
    """Run each of `steps`: "restart", "save", the name of a cell, or the name of a cell with its new source."""
    for step in steps:
        match step:
            case "restart":
                live.restart_kernel()
            case "save":
                live.save_file()
            case ("edit", cell_name, source):
                live.cells[live.cell_ids[cell_name]]["source"] = source
            case ("scratch", source):
                live.run_source(source)
            case (cell_name, source):
                live.run_cell(live.cell_ids[cell_name], source)
            case _:
                live.run_cell(live.cell_ids[step])


SOLVED = [("q1", CORRECT_Q1), ("q2", CORRECT_Q2)]
CASES = {
    "failed-scratch-cell": ([*SOLVED, ("scratch", "fit = len(plot)"), "q2"], "q2", "passed", "(2 / 2)"),
    "failed-edit": ([*SOLVED, ("q2", "noise = fit.srr")], "q2", "passed", "from an earlier run"),
    "fixed-input": ([("q1", MISTAKEN_Q1), ("q2", CORRECT_Q2), ("q1", CORRECT_Q1)], "q2", RERUN, "`residual_df` has"),
    "filled-input": ([("q1", BLANK_Q1), ("q2", CORRECT_Q2), ("q1", CORRECT_Q1)], "q2", RERUN, "Run that cell again"),
    "outdated-helper": (
        [("q1", MISTAKEN_Q1), ("scratch", "df = residual_df"), ("q2", "noise = fit.ssr / df"), ("q1", CORRECT_Q1)],
        "q2",
        RERUN,
        "computed from `df`, and `residual_df` has changed",
    ),
    "unchanged-input": ([*SOLVED, ("q2", MISTAKEN_Q2), "data", "q1"], "q2", "a known mistake", "explained sum"),
    "reused-name": ([*SOLVED, ("q2", MISTAKEN_Q2), ("scratch", "fit = 1")], "q2", "a known mistake", "explained sum"),
    "restart": ([*SOLVED, "save", "restart", "data", "q2"], "q2", "not run yet", "needs `fit`, but the cell"),
    "restart-answer": (
        ["restart", ("q2", "noise = residual_df")],
        "q2",
        "not run yet",
        "`residual_df` from Question 1",
    ),
    "restart-import": (["restart", ("q1", CORRECT_Q1)], "q1", "not run yet", "needs `smf`"),
    "unknown-name": ([*SOLVED, ("q2", "noise = 0"), ("q2", "noise = zzz")], "q2", "stopped by an error", "`zzz`"),
    "blank-input": (["q1", ("q2", CORRECT_Q2)], "q2", "waits for other code", "from Question 1"),
    "unquoted": (["q3", ("q3", "residual_sum = a")], "q3", "wrong type", "has no quotes"),
    "unquoted-edit": (
        [("q3", 'residual_sum = "b"'), ("q3", "residual_sum = a")],
        "q3",
        "recorded, judged after you submit",
        "has no quotes",
    ),
    "unclosed-quote": (["q3", ("q3", 'residual_sum = "a')], "q3", "stopped by an error", "SyntaxError"),
    "interrupt": (["q2", ("q2", f"{INTERRUPT}\nnoise = 1")], "q2", RERUN, "interrupted"),
    "saved-edit": (["q2", ("edit", "q2", CORRECT_Q2), "save"], "q2", RERUN, "not the code that last ran"),
    "unsaved-edit": (["q2", ("edit", "q2", CORRECT_Q2)], "q2", "not attempted", "run its cell"),
    "erased-answer": ([*SOLVED, ("q2", "noise = ...")], "q2", "not attempted", "no value yet"),
    "kept-placeholder": ([*SOLVED, ("q2", f"{CORRECT_Q2}\nnoise = ...")], "q2", "has no value", "erases"),
    "misnamed": ([("q1", CORRECT_Q1), ("q2", "Noise = fit.scale")], "q2", "has no value", "sets `Noise`"),
    "printed-only": ([("q1", CORRECT_Q1), "q2", ("q2", "print(fit.scale)")], "q2", "has no value", "no line there"),
    "removed-assignment": ([*SOLVED, ("q2", "print(fit.scale)")], "q2", "passed", "no longer assigns it"),
    "reloaded-data": ([("scratch", "plots = plots[1:]"), ("q1", CORRECT_Q1), "data"], "q1", RERUN, "`plots` has"),
    "second-error": ([("q3", "residual_sum = a"), ("q3", "residual_sum = “a”")], "q3", "stopped by an error", "“a”"),
    "reused-scratch-cell": (
        ["q1", ("q2", CORRECT_Q2), ("scratch", "noise = 1 / 0"), ("scratch", "1"), ("q1", CORRECT_Q1)],
        "q2",
        RERUN,
        "`fit` has changed",
    ),
    "deleted": ([*SOLVED, ("scratch", "del noise")], "q2", "not run yet", "no value in this session"),
    "leading-blank-lines": (
        [("q1", f"\n\n{CORRECT_Q1}\nprint(zzz)")],
        "q1",
        "passed",
        "`residual_df` — passed (1 / 1)$",
    ),
}


@pytest.mark.parametrize(("steps", "question", "expected_status", "expected_text"), CASES.values(), ids=CASES)
def test_history_explains_result(live, steps, question, expected_status, expected_text):
    run_steps(live, steps)
    text = live.check_question(question)
    assert parse_statuses(text)[NAMES[question]] == expected_status, text
    assert expected_text in f"{text}$" and "No cell sets" not in text, text


def test_code_in_text_cell_is_not_run(live):
    run_steps(live, ["q2", ("edit", "q2", CORRECT_Q2)])
    live.cells[live.cell_ids["q2"]]["cell_type"] = "markdown"
    live.save_file()
    text = live.check_question("q2")
    assert parse_statuses(text) == {"noise": "not run yet"} and "Markdown" in text, text


def test_highlight_counts_characters_after_korean_text(live):
    run_steps(live, SOLVED)
    literal = repr(float(live.shell.user_ns["fit"].ssr))
    run_steps(live, [("q2", f"noise = (잔차제곱합 := {literal}) / residual_df")])
    (row,) = live.get_panel('grader.check("q2")').rows
    assert row.lines[-1].parts == ("noise = (잔차제곱합 := ", literal, ") / residual_df")
