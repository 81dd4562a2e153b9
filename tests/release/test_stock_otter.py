"""Stock `otter run` on the released autograder agrees with our runner, question by question."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from autograder.labkit.checks.enums import CheckStatus
from tests.release.stock_otter import run_stock_otter
from tests.support import COURSE, insert_cells


def get_points_without_diagnosis(result):
    """Return the points by question, without the carried-forward credit of a patch search, which otter lacks."""
    answers = [
        replace(answer, points=0)
        if answer.status == CheckStatus.CARRIED_FORWARD and not answer.mistake_label
        else answer
        for answer in result.answers
    ]
    return replace(result, answers=tuple(answers)).get_points_by_question()


@pytest.mark.exhaustive
@pytest.mark.parametrize("assignment_id", COURSE.ids)
def test_stock_otter_gives_the_same_scores(harness, tmp_path, assignment_id):
    lesson = COURSE.get_lesson(assignment_id)
    harness.write_release(lesson, tmp_path, lesson.languages[0])
    factory, mistakes = harness.get_notebook_factory(lesson), lesson.mistakes
    public_specs = harness.get_public_spec(lesson).answer_key.answers
    literals = {
        name: spec.value.items[0] for name, spec in public_specs.items() if not (spec.fixed or spec.value.shape)
    }
    overwrite_source = "; ".join(f"{answer.name} = 0" for answer in lesson.answers)
    last_question = [question.name for question in lesson.questions if question.answers][-1]
    notebooks = {
        "solution": factory.fill_notebook(),
        "blank": factory.blank,
        "hardcoded": factory.fill_notebook(hardcoded=literals),
        "first mistake": insert_cells(
            factory.fill_notebook(mistakes=mistakes[:1]), overwrite_source, after=last_question
        ),
        "middle mistake": factory.fill_notebook(mistakes=[mistakes[len(mistakes) // 2]]),
        "last mistake": factory.fill_notebook(mistakes=mistakes[-1:]),
    }

    def get_otter_points(name):
        tests = run_stock_otter(notebooks[name], tmp_path / "autograder.zip", tmp_path / name)
        return {test["name"]: test["score"] for test in tests}

    with ThreadPoolExecutor(2) as executor:
        otter_points = executor.map(get_otter_points, notebooks)
        runner_points = {
            name: get_points_without_diagnosis(harness.grade_notebook(lesson, notebook))
            for name, notebook in notebooks.items()
        }
        assert dict(zip(notebooks, otter_points, strict=True)) == runner_points
    assert 0 < sum(runner_points["first mistake"].values()) < lesson.points
