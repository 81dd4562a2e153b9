"""Find the known mistakes that change no answer of a lesson."""

from collections.abc import Collection

from autograder.build.answer_specs import create_answer_specs
from autograder.build.separation import find_changed_values
from autograder.build.solution_execution import submit_solution, wait_for_mistake
from autograder.course.lesson import Lesson
from autograder.sandbox.runner import SandboxRunner


def find_ineffective_mistakes(lesson: Lesson, mistake_names: Collection[str], runner: SandboxRunner) -> list[str]:
    """Return those of `mistake_names` that give the solution's answers on the shipped data. Raises AuthorError."""
    data = lesson.load_shipped_data()
    mistakes = [mistake for mistake in lesson.mistakes if mistake.name in mistake_names]
    solution_future = submit_solution(lesson, data.files, runner)
    futures = [submit_solution(lesson, data.files, runner, mistake) for mistake in mistakes]
    specs = create_answer_specs(lesson, solution_future, data)
    return [
        mistake.name
        for mistake, future in zip(mistakes, futures, strict=True)
        if not find_changed_values(wait_for_mistake(lesson, future, mistake), specs)
    ]
