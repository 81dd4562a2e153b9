"""Verify that the students' files contain no solution code, correct option, explanation, rubric or hidden test."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from autograder.build.private_texts import (
    SOLUTION_CODE,
    PrivateText,
    get_given_code,
    get_public_text,
    list_private_groups,
)
from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Lesson
from autograder.course.markers import PRIVATE_MARKERS, has_marker
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.execution.data_files import FileContent

# The data files that may be a copy of the solution or of the tests.
SEARCHED_DATA_SUFFIXES = (".py", ".ipynb", ".md", ".txt", ".json", ".html")


def check_for_leaks(
    lesson: Lesson, files: Mapping[str, str], data_files: Mapping[str, FileContent] | None = None
) -> None:
    """Raise one AuthorError for all private texts of `lesson` in the built `files` and the author's `data_files`.

    Code that starter code or a public test has too is not private. A data file counts only if it has all the private
    text of a cell, because a module may share a line with a solution. If `lesson` is not strict, what the author's own
    text or files show is only a warning, except in a file with markers, which is a copy of a master.
    """
    built_texts = {name: _normalize_text(_extract_text(name, content)) for name, content in files.items()}
    data_sources = {
        name: _extract_text(name, content)
        for name, content in (data_files or {}).items()
        if name.endswith(SEARCHED_DATA_SUFFIXES)
    }
    data_texts = {name: _normalize_text(source) for name, source in data_sources.items()}
    given_code, public_text = _normalize_text(get_given_code(lesson)), _normalize_text(get_public_text(lesson))
    errors = ErrorCollector()
    for group in list_private_groups(lesson):
        secrets = [secret for secret in group if not (secret.may_be_given and _contains_text(given_code, secret))]
        for secret in secrets:
            file_name = next((name for name, text in built_texts.items() if _contains_text(text, secret)), None)
            if file_name is None:
                continue
            # A key has the expected values, and a line of the solution may be such a value.
            is_expected_value = secret.description == SOLUTION_CODE and file_name.endswith(KEY_FILE)
            if is_expected_value or _contains_text(public_text, secret):
                with errors.catch_errors():
                    lesson.report_problem(secret.line_number, _describe_leak(secret, file_name))
            else:
                errors.add_error(lesson.create_error(secret.line_number, _describe_leak(secret, file_name)))
        for file_name, text in data_texts.items():
            if not (secrets and all(_contains_text(text, secret) for secret in secrets)):
                continue
            problem = secrets[0].line_number, _describe_leak(secrets[0], file_name)
            if has_marker(data_sources[file_name], PRIVATE_MARKERS):
                errors.add_error(lesson.create_error(*problem))
            else:
                with errors.catch_errors():
                    lesson.report_problem(*problem)
    errors.raise_errors()


def _describe_leak(secret: PrivateText, file_name: str) -> str:
    return f"{secret.description} would be handed out in {file_name}: {secret.text.strip()}"


def _contains_text(normalized_text: str, secret: PrivateText) -> bool:
    """Return True if `normalized_text` has all of `secret`: `half = a / b2` does not have `f = a / b`."""
    secret_text = _normalize_text(secret.text)
    if secret_text not in normalized_text:  # This test is much faster.
        return False
    return bool(re.search(rf"(?<![\w.]){re.escape(secret_text)}(?![\w.(\[])", normalized_text))


def _extract_text(file_name: str, content: FileContent) -> str:
    """Return the `content` of a file as a student would read it, which for JSON means its strings."""
    text = content if isinstance(content, str) else content.decode(errors="replace")
    if file_name.endswith((".ipynb", ".json")):
        with suppress(ValueError, RecursionError):  # An author's file may not be valid.
            text = "\n".join(_iter_strings(json.loads(text)))
    return text


def _iter_strings(json_value: object) -> Iterator[str]:
    if isinstance(json_value, str):
        yield json_value
    elif isinstance(json_value, dict):
        yield from _iter_strings(list(json_value.values()))
    elif isinstance(json_value, list):
        for item in json_value:
            yield from _iter_strings(item)


def _normalize_text(text: str) -> str:
    """Remove differences of whitespace and quote style."""
    return " ".join(text.replace("'", '"').split())
