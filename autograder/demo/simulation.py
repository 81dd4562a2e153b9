"""Write a simulated class: distinct notebooks, with known mistakes, skipped questions and unrelated cells."""

import json
import random
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from autograder.build.answer_specs import create_answer_specs
from autograder.build.notebook_json import Notebook, create_cell
from autograder.build.solution_execution import submit_solution
from autograder.course.lesson import Lesson, Mistake
from autograder.demo.notebooks import NotebookFactory
from autograder.sandbox.runner import SandboxRunner

DISRUPTIVE_CELLS = (
    "print(reslt)",
    "%pip install statsmodels",
    "import seaborn as sns\nsns.set_theme()",
    "x = [1, 2",
)
SCRATCH_CELL_TEMPLATES = ("max({a}, {b})", "sorted([{b}, {a}])", "print({a} / {b})", "scratch = {a} ** 0.5 + {b}")
MISTAKE_COUNT_WEIGHTS = {0: 30, 1: 40, 2: 22, 3: 8}
UNFINISHED_PROBABILITY = 0.12
GUESSED_CHOICE_PROBABILITY = 0.3
HARDCODED_NUMBER_PROBABILITY = 0.08
DISRUPTIVE_CELL_PROBABILITY = 0.15
MODEL_SENTENCE_PROBABILITY = 0.7


def write_class(
    lesson: Lesson, student_count: int, directory: Path, runner: SandboxRunner, *, seed: int = 0
) -> list[Path]:
    """Write `student_count` notebooks for `lesson` to `directory`, and return their paths.

    The same `seed` gives the same class, and a larger class begins with the notebooks of a smaller one.
    """
    directory.mkdir(parents=True, exist_ok=True)
    data = lesson.load_shipped_data()
    pending_solution = submit_solution(lesson, data.files, runner)  # It is executed while Otter Assign runs, next.
    factory = NotebookFactory(lesson, lesson.languages[0])
    scalar_answers = {
        name: answer.value.numbers[0]
        for name, answer in create_answer_specs(lesson, pending_solution, data).items()
        if not (answer.fixed or answer.value.shape)
    }
    # Cubing makes a few mistakes far more common than the rest, as in a real class.
    class_rng = random.Random(f"{seed} {lesson.id}")
    mistake_weights = [class_rng.random() ** 3 for _ in lesson.mistakes]
    paths = []
    for number in range(1, student_count + 1):
        student = _SimulatedStudent(number, random.Random(f"{seed} {number}"), factory)
        text = json.dumps(student.create_notebook(mistake_weights, scalar_answers), indent=1)
        if number % 100 == 17:  # One upload in a hundred is truncated.
            text = text[: len(text) // 2]
        path = directory / f"student-{number:03}.ipynb"
        path.write_text(text, encoding="ascii")
        paths.append(path)
    return paths


@dataclass(frozen=True)
class _SimulatedStudent:
    """One student's random decisions. Reordering the calls on `rng` changes every simulated class."""

    number: int
    rng: random.Random
    factory: NotebookFactory

    def create_notebook(self, mistake_weights: list[float], scalar_answers: dict[str, float]) -> Notebook:
        """Return this student's notebook. `scalar_answers` are the values that they may hardcode."""
        mistakes = self._sample_mistakes(mistake_weights)
        skipped = self._sample_skipped_questions()
        hardcoded = self._sample_hardcoded_answers(skipped, scalar_answers)
        notebook = self.factory.fill_notebook(
            mistakes=mistakes, skipped=skipped, hardcoded=hardcoded, free_response=self._sample_free_response()
        )
        self._insert_unrelated_cells(notebook)
        return notebook

    def _sample_mistakes(self, weights: list[float]) -> list[Mistake]:
        """Return up to three of the lesson's known mistakes, at most one for each question."""
        known_mistakes = self.factory.lesson.mistakes
        if not known_mistakes:
            return []
        (count,) = self.rng.choices(list(MISTAKE_COUNT_WEIGHTS), list(MISTAKE_COUNT_WEIGHTS.values()))
        sampled_mistakes = self.rng.choices(known_mistakes, weights, k=count)
        return list({mistake.question_name: mistake for mistake in sampled_mistakes}.values())

    def _sample_skipped_questions(self) -> list[str]:
        """Return the names of the last few questions if this student did not finish."""
        count = self.rng.randint(1, 3) if self.rng.random() < UNFINISHED_PROBABILITY else 0
        return [question.name for question in self.factory.lesson.questions[::-1][:count]]

    def _sample_hardcoded_answers(
        self, skipped: Collection[str], scalar_answers: dict[str, float]
    ) -> dict[str, object]:
        """Return guesses for some multiple-choice answers, and sometimes one number copied to four digits."""
        hardcoded: dict[str, object] = {}
        for question in self.factory.lesson.questions:
            if question.name in skipped:
                continue
            for answer in question.answers:
                if answer.options and self.rng.random() < GUESSED_CHOICE_PROBABILITY:
                    hardcoded[answer.name] = self.rng.choice(list(answer.options))
        if self.rng.random() < HARDCODED_NUMBER_PROBABILITY and scalar_answers:
            name = self.rng.choice(sorted(scalar_answers))
            hardcoded[name] = float(f"{scalar_answers[name]:.4g}")
        return hardcoded

    def _sample_free_response(self) -> str | None:
        """Return some sentences of the model answer, or None unless the lesson has exactly one free response."""
        responses = [question.free_response for question in self.factory.lesson.questions if question.free_response]
        if len(responses) != 1:
            return None
        sentences = re.split(r"(?<=\.)\s+", responses[0].model_answer[self.factory.language])
        return " ".join(sentence for sentence in sentences if self.rng.random() < MODEL_SENTENCE_PROBABILITY)

    def _insert_unrelated_cells(self, notebook: Notebook) -> None:
        """After a random check cell, insert a cell that makes `notebook` unique, and sometimes a disruptive one."""
        scratch_source = self.rng.choice(SCRATCH_CELL_TEMPLATES).format(a=self.number, b=self.rng.randint(2, 99))
        sources = [f"# Simulated student {self.number}\n{scratch_source}"]
        if self.rng.random() < DISRUPTIVE_CELL_PROBABILITY:
            sources.append(self.rng.choice(DISRUPTIVE_CELLS))
        cells = notebook["cells"]
        check_indexes = [index for index, cell in enumerate(cells) if cell["source"].startswith("grader.check")]
        index = self.rng.choice(check_indexes) + 1 if check_indexes else len(cells)  # Written questions have no check.
        cells[index:index] = [create_cell("code", source, f"own-{offset}") for offset, source in enumerate(sources)]
