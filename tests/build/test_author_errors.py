"""The build reports an error in a master with its file and line."""

import pytest

from autograder.build import artifacts
from autograder.course.discovery import Course
from autograder.course.lesson import AuthorError
from tests.support import copy_tiny_course

NOISE = "noise = fit.ssr / residual_df  # SOLUTION"
HINT = '"en": "The response goes left of `~`."'
# The text to replace, its replacement, text on the line that the error must name, and part of the message.
MASTER_ERRORS = {
    "solution-raises": (NOISE, "noise = fit.ssr / dof  # SOLUTION", "noise = fit.ssr / dof", "NameError"),
    "unset-answer": ('answer("noise"', 'answer("nose"', 'answer("nose"', "leaves nose unset"),
    "answer-is-a-model": ("= fit.params ", "= fit ", 'answer("coefficients"', "must set coefficients to a number"),
    "marker-on-last-line": (NOISE, "noise = (fit.ssr\n    / residual_df)  # SOLUTION", "noise = (", "several lines"),
    "two-names": (NOISE, "noise, n = fit.scale, 1  # SOLUTION", "noise, n", "several lines or names"),
    "deleted-by-otter": ("import matplotlib", "# Ignored variables\nimport matplotlib", "# Ignored", "deletes"),
    "misspelt-call": ("hint({", "hnit({", "hnit(", "hnit"),
    "misspelt-argument": ('answer("noise", points', 'answer("noise", point', 'answer("noise"', "point"),
    "name-used-twice": ('answer("noise"', 'answer("residual_df"', 'answer("residual_df", points=2', "no other"),
    "no-translated-text": (', "ko": "반응변수는 `~`의 왼쪽에 씁니다."', "", "hint(", "'ko' version"),
    "no-translated-cell": ("# <!-- ko -->\n# ## 정리", "# ## 정리", "## Recap", "'ko' version"),
    "edit-not-found": ('replace="- 2"', 'replace="- 3"', 'mistake("one-df"', "not 0 times"),
    "step-not-found": ('step("fit.ssr"', 'step("fit.ss"', 'step("fit.ss"', "whole expression once"),
    "step-of-other-question": ('step("noise"', 'step("fit"', 'step("fit",', "be assigned once"),
    "step-is-a-statement": ('step("noise"', 'step("noise = 1"', 'step("noise = 1"', "must be a Python expression"),
    "step-used-twice": ('step("noise"', "step('fit.ssr'", "step('fit.ssr'", "already a step"),
    "step-without-value": ('step("coefficients"', 'step("smf.ols"', 'step("smf.ols"', "no value of 'smf.ols'"),
    "harmless-mistake": ('by="- 1"', 'by="- 2.0"', 'mistake("one-df"', "cannot be told from the right answer"),
    "near-mistake": ('by="fit.ess"', 'by="fit.ssr * 1.000002"', 'mistake("explained"', "cannot be told"),
    "equal-mistakes": ('replace="- 2", by="- 1"', "replace='~ water', by='~ sun'", 'mistake("one-df"', "'with-sun'"),
    "false-conclusion": ('["water"] > 3', '["water"] < 0', "conclusion(", "does not hold"),
    "unchanging-answer": (", fixed=True", "", 'answer("residual_df"', "declare it fixed"),
    "changing-fixed-answer": ('"noise", points=2', '"noise", points=2, fixed=True', 'answer("noise"', "changes"),
    "unknown-correct-option": ('residual_sum = "b"', 'residual_sum = "c"', "choice(", "one of"),
    "blank-earns": ("- 2  # SOLUTION", "- 2", 'answer("residual_df"', "the blank notebook earns"),
    "blank-raises": ("if grader.filled(coefficients):", "if fit.nobs:", "if fit.nobs:", "grader.filled"),
    "leaked-code": (HINT, '"en": "Try noise = fit.ssr / residual_df"', NOISE, "would be handed out"),
    "leaked-option": ("# 하나를 고르세요.", "# residual_sum = 'b'", 'residual_sum = "b"', "key of a choice"),
    "solution-loses": (
        "# %% [markdown]\n# ## Recap",
        '# %% tags=["explanation"]\nnoise = 0; grader.check("q2")\n\n# %% [markdown]\n# ## Recap',
        'answer("noise"',
        "the solution notebook loses",
    ),
}


@pytest.mark.parametrize("case_name", MASTER_ERRORS)
def test_error_names_master_and_line(harness, tmp_path, monkeypatch, case_name):
    monkeypatch.setattr("autograder.build.data_sampling.MAX_SAMPLE_COUNT", 2)
    old, new, line_text, message = MASTER_ERRORS[case_name]
    course = Course(copy_tiny_course(tmp_path))
    master = course.root / "solutions" / "line" / "master.py"
    text = master.read_text(encoding="utf-8")
    assert text.count(old) == 1
    text = text.replace(old, new)
    master.write_text(text, encoding="utf-8")

    with pytest.raises(AuthorError) as error:
        list(artifacts.build_artifacts(course.get_lessons(), harness.runner))
    line_number = text[: text.index(line_text)].count("\n") + 1
    assert str(error.value).startswith(f"{master}:{line_number}: ")
    assert message in str(error.value)
