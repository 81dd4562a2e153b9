"""Collect the errors of independent checks, so that an author reads all of them after one build."""

from collections.abc import Iterator
from contextlib import contextmanager

from autograder.course.lesson import AuthorError, UnsuitableDataError


class ErrorCollector:
    """The `AuthorError`s that were found so far."""

    def __init__(self) -> None:
        self.errors: list[AuthorError] = []

    def add_error(self, error: AuthorError) -> None:
        """Record `error`."""
        self.errors.append(error)

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        """Record an AuthorError that the block raises, and continue after the block."""
        try:
            yield
        except AuthorError as error:
            self.add_error(error)

    @property
    def line_numbers(self) -> set[int]:
        """The lines of the master that have an error."""
        return {problem.line_number for error in self.errors for problem in error.problems}

    def raise_errors(self) -> None:
        """Raise the result of `combine_errors`, if any error was recorded."""
        if self.errors:
            raise self.combine_errors()

    def combine_errors(self) -> AuthorError:
        """Return one error with each distinct problem that was recorded, in the master's order.

        It is an UnsuitableDataError only if all of them are, since other data would not fix the rest.
        """
        if len(self.errors) == 1:
            return self.errors[0]
        error = next((error for error in self.errors if not isinstance(error, UnsuitableDataError)), self.errors[0])
        problems = dict.fromkeys(problem for recorded in self.errors for problem in recorded.problems)
        error.set_problems(sorted(problems, key=lambda problem: problem.line_number))
        return error
