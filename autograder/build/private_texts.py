"""List the texts of a lesson that students must not get, and those that its author gives them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.course.call_rendering import render_calls
from autograder.course.lesson import Answer, Block, Lesson
from autograder.course.markers import parse_marked_lines, remove_private_lines
from autograder.labkit.checks.probes import CaseProbe, InputSource, Probe

MIN_LEAKED_SOURCE_LENGTH = 16  # A shorter line, such as `return f`, occurs by chance and reveals nothing.
MIN_LEAKED_PROSE_LENGTH = 40
SOLUTION_CODE = "solution code"
COMMENT_PATTERN = re.compile(r"(^|\s)#.*")


class PrivateText(NamedTuple):
    """A `text` that is at `line_number` of the master."""

    line_number: int
    description: str
    text: str
    may_be_given: bool = False  # Whether it is no secret once starter code or a public test has it.


def list_private_groups(lesson: Lesson) -> list[list[PrivateText]]:
    """Return the private texts of `lesson`, grouped by the cell or the declaration that has them."""
    choice_names = {answer.name for answer in lesson.answers if answer.options}
    groups = [list(_iter_block_texts(block, choice_names)) for block in lesson.blocks]
    for question in lesson.questions:
        if free_response := question.free_response:
            for text in (free_response.rubric, free_response.model_answer):
                groups.append(list(_iter_paragraphs(question.line_number, "a rubric or model", text.values())))
        groups += [list(_iter_answer_texts(answer)) for answer in question.answers]
    return [group for group in groups if group]


def get_given_code(lesson: Lesson) -> str:
    """Return the starter code and the public tests, without comments, which may hold a forgotten solution."""
    return "\n".join(COMMENT_PATTERN.sub("", source) for source in _iter_public_sources(lesson))


def get_public_text(lesson: Lesson) -> str:
    """Return all that the author wrote for students to read."""
    texts = [block.text for block in lesson.blocks if block.role in ("prose", "prompt")]
    for question in lesson.questions:
        texts += [question.title, question.hint, *(step.description for step in question.steps)]
    for answer in lesson.answers:
        texts += [answer.success_message, answer.failure_message, *(option.text for option in answer.options.values())]
    texts += [mistake.message for mistake in lesson.mistakes]
    return "\n".join([*_iter_public_sources(lesson), *(version for text in texts for version in text.values())])


def _iter_public_sources(lesson: Lesson) -> Iterator[str]:
    # This does not trust `remove_private_lines`, whose result is being checked, beyond the targets that it leaves.
    yield from lesson.starter_lines
    for block in lesson.blocks:
        if block.role == "solution":
            yield from (line for line in remove_private_lines(block.source).split("\n") if line.endswith("= ..."))
    for answer in lesson.answers:
        probe = answer.probe  # Nor does it trust `get_public_part`.
        if isinstance(probe, CaseProbe):
            yield from (line.text for line in parse_marked_lines(probe.source) if not (probe.hidden or line.is_private))
        elif probe and probe.public_inputs:
            yield from _list_input_lines(probe.public_inputs)
            yield render_calls(answer.name, probe.public_inputs)


def _iter_block_texts(block: Block, choice_names: set[str]) -> Iterator[PrivateText]:
    for line_number, source in block.iter_solution_lines():
        if source.partition("=")[0].strip() in choice_names and "=" in source:
            yield PrivateText(line_number, "the key of a choice", source)
        else:
            yield from _iter_code(line_number, SOLUTION_CODE, source)
    if block.role == "explanation":
        yield from _iter_paragraphs(block.line_number, "an explanation", block.text.values())


def _iter_answer_texts(answer: Answer) -> Iterator[PrivateText]:
    for option in answer.options.values():
        yield from _iter_paragraphs(answer.line_number, "the reason for an option", option.explanation.values())
    if answer.options or answer.is_withheld:
        yield PrivateText(answer.line_number, "a hidden test", f"def test_judge_{answer.name}(env):")
    if answer.probe:
        yield from _iter_probe_texts(answer.line_number, answer.probe)


def _iter_probe_texts(line_number: int, probe: Probe) -> Iterator[PrivateText]:
    if isinstance(probe, CaseProbe):
        for line in parse_marked_lines(probe.source):
            if probe.hidden or line.is_private:
                yield from _iter_code(line_number + line.line_index, "a hidden test", line.code.strip())
    else:
        for source in _list_input_lines(probe.hidden_inputs):
            yield from _iter_code(line_number, "a hidden input", source.strip())


def _list_input_lines(inputs: InputSource | None) -> list[str]:
    return [*inputs.setup.split("\n"), inputs.expression] if inputs else []


def _iter_code(line_number: int, description: str, source: str) -> Iterator[PrivateText]:
    """Yield the line `source` without its comment, unless it is short, an import or only a name."""
    code = COMMENT_PATTERN.sub("", source).strip()
    if len(code) >= MIN_LEAKED_SOURCE_LENGTH and not code.startswith(("import ", "from ")) and not code.isidentifier():
        yield PrivateText(line_number, description, code, may_be_given=True)


def _iter_paragraphs(line_number: int, description: str, texts: Iterable[str]) -> Iterator[PrivateText]:
    """Yield the paragraphs of `texts`, except for short ones and displayed formulas."""
    for text in texts:
        for paragraph in text.split("\n\n"):
            if len(paragraph) >= MIN_LEAKED_PROSE_LENGTH and not paragraph.startswith("$$"):
                yield PrivateText(line_number, description, paragraph)
