"""The requirements on every bundled lesson. `facts/` holds each one's reference statistics and a second solution."""

import re
import runpy
from decimal import Decimal
from pathlib import Path

import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.build import artifacts
from autograder.build.data_sampling import sample_dataset
from autograder.build.key_generation import build_answer_key
from autograder.build.notebook_json import get_cell_sources
from autograder.build.otter_assign import run_otter_assign
from autograder.build.otter_master import get_cell_id
from autograder.labkit.checks.comparison import is_missing
from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.execution.protocol import ExecutionRequest
from tests.real_data import get_real_data_directory
from tests.support import COURSE, ROOT, create_lesson_params, get_failed_answers

FACTS_DIRECTORY = Path(__file__).with_name("facts")
# Only the lessons that have facts: an instructor's own lesson need not meet these requirements.
ASSIGNMENT_IDS = sorted(path.stem for path in FACTS_DIRECTORY.glob("*.py"))
POSITIONAL_REFERENCE_PATTERN = re.compile(
    r"(question|lesson) \d|(first|last|next|previous|earlier|later) (two )?(question|lesson)"
    r"|(문제|실습) \d|(첫|앞|앞의|뒤의|다음|이전|이후) (두 )?(문제|실습)",
    re.IGNORECASE,
)


@pytest.fixture(scope="module", params=create_lesson_params(ASSIGNMENT_IDS))
def lesson(request):
    return COURSE.get_lesson(request.param)


def load_facts(lesson):
    return runpy.run_path(str(FACTS_DIRECTORY / f"{lesson.id}.py"))


def matches_printed_number(number, printed):
    """Return True if `number` rounds to the text `printed`."""
    return abs(number - float(printed)) <= 0.5001 * 10.0 ** Decimal(printed).as_tuple().exponent


def create_second_solution(harness, lesson):
    """Return the student notebook of `lesson`, filled in with the cells of its `SECOND_SOLUTION`."""
    cell_ids = [get_cell_id(lesson, block) for block in lesson.blocks if block.role == "solution"]
    sources = dict(zip(cell_ids, load_facts(lesson)["SECOND_SOLUTION"], strict=True))
    blank = harness.get_notebook_factory(lesson).blank
    return blank | {"cells": [cell | {"source": sources.get(cell["id"], cell["source"])} for cell in blank["cells"]]}


def create_literal(items, shape, digit_count):
    """Return `items` as nested lists of `shape`, with floats rounded to `digit_count` significant digits."""
    if shape:
        stride = len(items) // shape[0]
        rows = [items[start : start + stride] for start in range(0, len(items), stride)]
        return [create_literal(row, shape[1:], digit_count) for row in rows]
    if is_missing(items[0]):
        return None  # `nan` is not a literal.
    return float(f"{items[0]:.{digit_count}g}") if isinstance(items[0], float) else items[0]


@pytest.mark.parametrize("assignment_id", ASSIGNMENT_IDS)
def test_lesson_has_all_required_parts(assignment_id):
    lesson = COURSE.get_lesson(assignment_id)
    assert lesson.languages == ("en", "ko")
    assert 6 <= len(lesson.questions) <= 10
    assert len(lesson.mistakes) >= 8
    assert sum(bool(answer.options) for answer in lesson.answers) >= 2
    assert any(question.free_response for question in lesson.questions)
    assert any(question.conclusions for question in lesson.questions)
    assert [question.name for question in lesson.questions if not question.hint] == []
    assert "image/png" in lesson.master.with_name(f"{lesson.id}.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize("assignment_id", ASSIGNMENT_IDS)
def test_student_text_refers_to_no_question_or_lesson_by_position(assignment_id):
    """Such a reference is wrong once a question is reordered, or is used in another assignment."""
    lesson = COURSE.get_lesson(assignment_id)
    texts = [block.text for block in lesson.blocks if block.role in ("prose", "prompt")]
    texts += [question.hint for question in lesson.questions]
    texts += [step.description for question in lesson.questions for step in question.steps]
    texts += [mistake.message for mistake in lesson.mistakes]
    options = [option for answer in lesson.answers for option in answer.options.values()]
    texts += [text for option in options for text in (option.text, option.explanation)]
    translations = [translation for text in texts for translation in text.values()]
    assert [match[0] for text in translations for match in POSITIONAL_REFERENCE_PATTERN.finditer(text)] == []


def test_committed_artifacts_are_up_to_date(harness, lesson):
    files = artifacts.build_lesson_artifacts(lesson, harness.get_public_datasets(lesson), harness.runner)
    assert artifacts.find_stale_paths(ROOT, lesson, files) == []


def test_solution_gives_reference_statistics_on_real_data(harness, lesson):
    real_files = lesson.load_real_data(get_real_data_directory()).files
    reference_statistics = load_facts(lesson)["REFERENCE_STATISTICS"]
    solution = get_cell_sources(run_otter_assign(lesson, "en", {}).solution)
    probes = [f"_statistic_{name} = {expression}" for name, (_, expression) in reference_statistics.items()]
    names_by_question = {question.name: [answer.name for answer in question.answers] for question in lesson.questions}
    names_by_question["statistics"] = [f"_statistic_{name}" for name in reference_statistics]
    request = ExecutionRequest([*solution, *probes], real_files, names_by_question, record_outputs=True)
    execution = harness.runner.submit_request(request).result()
    assert execution.events == []

    outputs = [output for cell_outputs in execution.outputs.values() for output in cell_outputs]
    text = " ".join(output.get("text") or output["data"]["text/plain"] for output in outputs)
    visible_numbers = [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text)]
    visible_numbers += [number for answer in lesson.answers for number in execution.answers[answer.name].numbers]
    for name, (expected, _) in reference_statistics.items():
        (actual,) = execution.answers[f"_statistic_{name}"].numbers
        assert matches_printed_number(actual, expected), f"{name} is {actual}, not {expected}"
        is_visible = any(matches_printed_number(number, expected) for number in visible_numbers)
        assert is_visible, f"{name} is neither asked for nor shown"


@pytest.mark.slow
def test_conclusions_and_mistakes_hold_on_real_data(harness, lesson):
    """`build_answer_key` raises if a conclusion does not hold."""
    answer_key = build_answer_key(lesson, lesson.load_real_data(get_real_data_directory()), harness.runner)
    assert list(answer_key.mistakes) == [mistake.name for mistake in lesson.mistakes]


def test_second_solution_earns_full_points(harness, lesson):
    for spec in (harness.get_spec(lesson), harness.get_public_spec(lesson)):
        result = harness.grade_notebook(lesson, create_second_solution(harness, lesson), spec=spec)
        assert (get_failed_answers(result), result.events) == ({}, ())


@pytest.mark.exhaustive
def test_solutions_earn_full_points_under_20_secrets(harness, lesson):
    notebooks = [harness.get_notebook_factory(lesson, language).fill_notebook() for language in lesson.languages]
    notebooks.append(create_second_solution(harness, lesson))
    for index in range(20):
        files, answer_key = sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN, f"secret {index}")
        spec = AutograderSpec(answer_key, files, harness.get_spec(lesson).tests)
        for notebook in notebooks:
            assert harness.grade_notebook(lesson, notebook, spec=spec).points == lesson.points


def test_blank_notebook_earns_nothing_and_raises_nothing(harness, lesson):
    result = harness.grade_notebook(lesson, harness.get_notebook_factory(lesson).blank)
    assert get_failed_answers(result) == {answer.name: CheckStatus.BLANK for answer in lesson.answers}
    assert result.events == ()


@pytest.mark.parametrize("digit_count", [4, pytest.param(17, marks=pytest.mark.slow)])
def test_hardcoded_numbers_are_detected(harness, lesson, digit_count):
    literals = {
        name: create_literal(spec.value.items, spec.value.shape, digit_count)
        for name, spec in harness.get_public_spec(lesson).answer_key.answers.items()
        if not spec.fixed
    }
    result = harness.grade_notebook(lesson, harness.get_notebook_factory(lesson).fill_notebook(hardcoded=literals))
    assert get_failed_answers(result) == dict.fromkeys(literals, CheckStatus.HARDCODED)


@pytest.mark.parametrize("dataset_kind", [DatasetKind.HIDDEN, pytest.param(DatasetKind.PUBLIC, marks=pytest.mark.slow)])
def test_each_mistake_is_named_and_penalized_once(harness, lesson, dataset_kind):
    spec = harness.get_spec(lesson) if dataset_kind == DatasetKind.HIDDEN else harness.get_public_spec(lesson)
    factory = harness.get_notebook_factory(lesson)
    for mistake in lesson.mistakes:
        (answer,) = harness.grade_notebook(lesson, factory.fill_notebook(mistakes=[mistake]), spec=spec).failed_answers
        assert answer.known_mistake == mistake.name
        assert mistake.message["en"] in answer.render_text("en")


def test_shortcut_through_an_identity_loses_points(harness, lesson):
    shortcut_names = load_facts(lesson)["SHORTCUTS"]
    shortcuts = [mistake for mistake in lesson.mistakes if mistake.name in shortcut_names]
    assert len(shortcuts) == len(shortcut_names) > 0
    for shortcut in shortcuts:
        notebook = harness.get_notebook_factory(lesson).fill_notebook(mistakes=[shortcut])
        assert harness.grade_notebook(lesson, notebook).points < lesson.points


def test_korean_notebook_has_no_english_comment_docstring_or_label(harness, lesson):
    source = "\n".join(get_cell_sources(harness.get_notebook_factory(lesson, "ko").blank))
    comments = re.findall(r"(?m)(?:^|  )# (.+)$", source) + re.findall(r'(?s)"""(.*?)"""', source)
    labels = re.findall(r'(?:label|title)[=(]f?"([^"]*[a-z]{3} [^"]*)"', source)
    assert [text for text in comments + labels if re.search("[a-z]{3}", text) and not re.search("[가-힣]", text)] == []


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("select_length", [min, max])
def test_option_length_does_not_predict_the_correct_option(language, select_length):
    """Compare choosing the shortest or longest option with guessing, over the course. Ties share points."""
    earned_points = chance_points = 0
    for lesson in COURSE.get_lessons(ASSIGNMENT_IDS):
        master_source = lesson.master.read_text(encoding="utf-8")
        for choice in (answer for answer in lesson.answers if answer.options):
            (correct_option,) = re.findall(rf'(?m)^{choice.name} = "(\w)"', master_source)
            lengths = {letter: len(option.text[language]) for letter, option in choice.options.items()}
            selected = [letter for letter, length in lengths.items() if length == select_length(lengths.values())]
            earned_points += choice.points * (correct_option in selected) / len(selected)
            chance_points += choice.points / len(lengths)
    assert abs(earned_points - chance_points) <= 3


def test_every_computed_answer_has_a_step(harness, lesson):
    answers = harness.get_spec_inputs(lesson).practice.answer_key.answers
    assert [name for name, spec in answers.items() if not spec.options and not spec.steps] == []
