"""Write small masters, and compose from them."""

from autograder.composing.composition import CompositionRequest, compose_master
from autograder.composing.selection import QuestionBank
from autograder.course.discovery import Course
from autograder.pipeline.composing import stage_composition
from tests.course.masters import write_master


def create_prose(text, tags=()):
    header = f"# %% [markdown] tags={list(tags)}".replace("'", '"')
    return "\n".join([header, *(f"# {line}" for line in text.split("\n"))])


def create_code(source, tags=()):
    return f"# %% tags={list(tags)}".replace("'", '"') + f"\n{source}"


def create_question(name, expression, prompt="", checks=""):
    """Return the cells of a question whose one answer `name` is `expression`."""
    cells = [
        create_prose(f"### Find {name}\nSet `{name}`. {prompt}", ["question"]),
        create_code(f"{name} = {expression}  # SOLUTION"),
        create_code(f'answer("{name}", points=1)\n{checks}', ["checks"]),
    ]
    return "\n\n".join(cells)


def write_lesson(root, assignment_id, *cells, arguments="", suffix=".py"):
    lesson_cell = create_code(f'lesson(title="Lesson {assignment_id}", {arguments})', ["lesson"])
    return write_master(root, lesson_cell, *cells, assignment_id=assignment_id, suffix=suffix)


def compose(root, selectors):
    """Return the composition of `selectors` from the course at `root`, and its parsed master."""
    numbers_by_outline = QuestionBank([Course(root)]).select_questions(selectors.split())
    composition = compose_master(CompositionRequest(numbers_by_outline, "Homework"))
    return composition, stage_composition(composition, "hw", root / "composed")
