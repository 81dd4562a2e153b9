"""Data that a hidden test leaves in an object do not show through a later public test."""

import pytest

from autograder.build.hidden_probes import remove_hidden_probes
from autograder.build.key_generation import build_answer_key
from autograder.build.solution_execution import submit_solution
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.probe_execution import run_probe
from autograder.labkit.checks.result_messages import describe_result
from tests.course.masters import LESSON, PROMPT, read_lesson, write_master

STARTER = "# %%\nimport math\nlog = []\nalias = log\ndef double(x):\n    return 2 * x"
SOLUTION = "# %%\ndef push(x):\n    log.append(x)  # SOLUTION\n    return list(log)\nsize = 1  # SOLUTION"
HIDDEN_TEST = "test_case(hidden=True)\npush(double(math.floor(4871)))"


def read_tested_lesson(root, *tests, checks=""):
    cells = [f'# %% tags=["test"]\n{test}' for test in tests]
    cells += [f'# %% tags=["checks"]\n{checks}'] if checks else []
    return read_lesson(write_master(root, LESSON, STARTER, PROMPT, SOLUTION, *cells))


@pytest.mark.parametrize(
    ("code", "is_dependent"), [("push(1)", True), ("log", True), ("alias", True), ("double(math.floor(size))", False)]
)
def test_only_a_later_test_of_the_same_objects_is_marked(tmp_path, code, is_dependent):
    lesson = read_tested_lesson(tmp_path, f"test_case()\n{code}", HIDDEN_TEST, f"test_case()\n{code}")
    assert [answer.probe.follows_hidden_test for answer in lesson.answers] == [False, False, is_dependent]


@pytest.mark.slow
def test_neither_feedback_nor_student_key_shows_hidden_data(harness, tmp_path):
    tests = [HIDDEN_TEST, 'test_case(name="shown")\nlog', 'test_case(name="raised")\nassert len(log) < 2, log']
    lesson = read_tested_lesson(tmp_path, *tests, checks='answer("push", points=1, public_inputs=[1])')
    data, runner = lesson.load_shipped_data(), harness.runner
    answer_key = build_answer_key(lesson, data, runner, DatasetKind.PRACTICE, submit_solution(lesson, {}, runner))
    student_key = remove_hidden_probes(answer_key)
    assert "9742" not in student_key.to_text() and student_key.answers["shown"].value.report.output == "[]"
    assert not any(probe.follows_hidden_test for probe in student_key.get_probes().values())

    namespace = {}
    exec(f"{STARTER}\n{SOLUTION.replace('append(x)', 'extend([x, x])')}", namespace)
    values = {name: run_probe(probe, namespace).value for name, probe in answer_key.get_probes().items()}
    source = NotebookSource([])
    results = check_answers(answer_key, values, source)
    for name in ("shown", "raised", "push"):
        text = " ".join(message.render_text("en") for message in describe_result(results[name], answer_key, source))
        assert "a hidden test used the same objects" in text and "9742" not in text
