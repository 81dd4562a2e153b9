"""Merge the `lesson(...)` arguments of several lessons."""

from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.composing.data_plan import DataPlan
from autograder.composing.excerpt import Excerpt
from autograder.composing.literals import INDENT, format_literal
from autograder.course.lesson import Lesson
from autograder.errors import ReglabError
from autograder.labkit.checks.probes import CaseProbe


def select_languages(lessons: Sequence[Lesson], requested_languages: Sequence[str]) -> list[str]:
    """Return `requested_languages`, or if it is empty those that all `lessons` have. Raises ReglabError."""
    common_languages = [code for code in lessons[0].languages if all(code in lesson.languages for lesson in lessons)]
    if not common_languages or not set(requested_languages) <= set(common_languages):
        subject = f"are not all in {' and '.join(requested_languages)}" if common_languages else "share no language"
        descriptions = "; ".join(f"{lesson.id} has {', '.join(lesson.languages)}" for lesson in lessons)
        raise ReglabError(f"The lessons {subject}: {descriptions}.")
    return list(dict.fromkeys(requested_languages)) or common_languages


def find_seeded_lesson(excerpts: Sequence[Excerpt]) -> Lesson | None:
    """Return the lesson whose `seed` and `seed_variable` the composed master takes: the first that has a seed."""
    return next((excerpt.lesson for excerpt in excerpts if excerpt.lesson.seed is not None), None)


def create_seeding_code(excerpt: Excerpt, seeded_lesson: Lesson | None) -> str:
    """Return the code that gives each cell of `excerpt` its own lesson's seed, or "" if that of `seeded_lesson` serves.

    The build records all expected values anew, so only a test cell can depend on the seed's value.
    """
    lesson = excerpt.lesson
    if lesson.seed is None or seeded_lesson is None:
        return ""
    if lesson.seed_variable:
        return "" if lesson is seeded_lesson else f"{lesson.seed_variable} = {lesson.seed}"
    has_tests = any(
        isinstance(answer.probe, CaseProbe) for question in excerpt.questions for answer in question.answers
    )
    if seeded_lesson.seed_variable or (has_tests and lesson.seed != seeded_lesson.seed):
        return f"import random, numpy\nrandom.seed({lesson.seed})\nnumpy.random.seed({lesson.seed})"
    return ""


def merge_arguments(excerpts: Sequence[Excerpt], data_plan: DataPlan, *, is_perturbed: bool) -> dict[str, object]:
    """Return the data and runtime arguments of `lesson(...)` that differ from their defaults."""
    lessons = [excerpt.lesson for excerpt in excerpts]
    arguments: dict[str, object] = {
        "data": data_plan.entry_names,
        "grader_data": data_plan.grader_file_names,
        "requirements": _merge_requirements(lessons),
        "timeout": max(lesson.cell_timeout for lesson in lessons),
        "stub": lessons[0].stub if len({lesson.stub for lesson in lessons}) == 1 else "",
    }
    arguments = {name: value for name, value in arguments.items() if value}
    if data_plan.files and not is_perturbed:
        arguments["perturb"] = False
    elif data_plan.files and any(lesson.verbatim_files for lesson in lessons):
        arguments["perturb"] = data_plan.perturbed_names
    if seeded_lesson := find_seeded_lesson(excerpts):
        arguments["seed"] = seeded_lesson.seed
        if seeded_lesson.seed_variable:
            arguments["seed_variable"] = seeded_lesson.seed_variable
    if not all(lesson.strict for lesson in lessons):
        arguments["strict"] = False
    return arguments


def format_lesson_cell(arguments: dict[str, object]) -> str:
    """Return the source of a `lesson` cell that passes `arguments`."""
    lines = [
        f"{INDENT}{name}={format_literal(value, INDENT if name == 'in_code' else None)},"
        for name, value in arguments.items()
    ]
    return "\n".join(["%reload_ext autograder", "lesson(", *lines, ")"])


def _merge_requirements(lessons: Sequence[Lesson]) -> list[str]:
    """Return the requirements of all `lessons`. Raises ReglabError if one excludes a version that another pins."""
    requirements = [(lesson, Requirement(text)) for lesson in lessons for text in lesson.requirements]
    for lesson, requirement in requirements:
        versions = [item.version for item in requirement.specifier if item.operator == "==" and "*" not in item.version]
        for other_lesson, other in requirements:
            is_same_package = canonicalize_name(other.name) == canonicalize_name(requirement.name)
            is_excluded = any(not other.specifier.contains(version, prereleases=True) for version in versions)
            if is_same_package and is_excluded and other.marker == requirement.marker:
                raise ReglabError(
                    f"{lesson.id} requires {requirement} and {other_lesson.id} requires {other}. "
                    "One notebook cannot have both, so change one of the masters."
                )
    return list(dict.fromkeys(str(requirement) for _, requirement in requirements))
