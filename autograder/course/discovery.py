"""Find the course and its lessons."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.course.lesson import AuthorError, Lesson
from autograder.course.master_file import NOTEBOOK_NAME, SCRIPT_NAME, find_master
from autograder.course.parser import read_master
from autograder.errors import ReglabError

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]


@dataclass
class Course:
    """The directory `root`, which holds `solutions/` and `data/`. Each master is parsed on first use."""

    root: Path
    is_bundled: bool = False  # True for the package's own course, used because the working directory is in no course.
    _lessons_by_id: dict[str, Lesson] = field(default_factory=dict)

    @property
    def ids(self) -> list[str]:
        """The sorted assignment ids."""
        return _find_assignment_ids(self.root)

    @property
    def bundled_ids(self) -> list[str]:
        """The ids of the bundled lessons that are not among `ids`. They can be released and graded here too."""
        own_ids = self.ids
        return [assignment_id for assignment_id in self._bundled_course.ids if assignment_id not in own_ids]

    @cached_property
    def _bundled_course(self) -> "Course":
        return self if self.is_bundled else find_bundled_course()

    def get_source_course(self, id_prefix: str) -> "Course":
        """Return the bundled course if only it has the id `id_prefix` or a match for it, and otherwise this one."""
        has_only_match = not match_ids(id_prefix, self.ids) and match_ids(id_prefix, self._bundled_course.ids)
        return self._bundled_course if has_only_match or id_prefix in self.bundled_ids else self

    def resolve_id(self, id_prefix: str) -> str:
        """Return `find_id(id_prefix, self.ids)`. The error says so if the course is not the working directory's."""
        try:
            return find_id(id_prefix, self.ids)
        except ReglabError as error:
            if not self.is_bundled:
                raise
            raise ReglabError(
                f"{error} That is the course that came with reglab: neither this directory nor a parent has "
                f"solutions/<id>/{SCRIPT_NAME} or {NOTEBOOK_NAME}."
            ) from None

    def get_lesson(self, id_prefix: str) -> Lesson:
        """Return the lesson of `get_source_course` whose id is `id_prefix`, or else the only one that starts so."""
        if id_prefix not in self._lessons_by_id and (source_course := self.get_source_course(id_prefix)) is not self:
            return source_course.get_lesson(id_prefix)
        assignment_id = id_prefix if id_prefix in self._lessons_by_id else self.resolve_id(id_prefix)
        if assignment_id not in self._lessons_by_id:
            self._lessons_by_id[assignment_id] = read_master(find_master(self.root / "solutions" / assignment_id))
        return self._lessons_by_id[assignment_id]

    def get_valid_lessons(self) -> list[Lesson]:
        """Return every lesson whose master parses without an AuthorError, so that a draft does not block the rest."""
        lessons = []
        for assignment_id in self.ids:
            with suppress(AuthorError):
                lessons.append(self.get_lesson(assignment_id))
        return lessons

    def get_lessons(self, id_prefixes: Sequence[str] = ()) -> list[Lesson]:
        """Return the lessons that `id_prefixes` select, each once, or all lessons if it is empty."""
        lessons = map(self.get_lesson, id_prefixes or self.ids)
        return list({lesson.id: lesson for lesson in lessons}.values())


def match_ids(id_prefix: str, assignment_ids: Sequence[str]) -> list[str]:
    """Return the one of `assignment_ids` that equals `id_prefix`, or else all that start with it."""
    if id_prefix in assignment_ids:
        return [id_prefix]
    return [assignment_id for assignment_id in assignment_ids if assignment_id.startswith(id_prefix.lower())]


def find_id(id_prefix: str, assignment_ids: Sequence[str]) -> str:
    """Return the one of `assignment_ids` that equals `id_prefix`, or else the only one that starts with it."""
    matches = match_ids(id_prefix, assignment_ids)
    if len(matches) != 1:
        raise ReglabError(f"There is no assignment {id_prefix!r}. The course has: {', '.join(assignment_ids)}.")
    return matches[0]


def find_course() -> Course:
    """Return the course that contains the working directory, or else the one that came with the package."""
    for root in (Path.cwd(), *Path.cwd().parents):
        if _find_assignment_ids(root):
            return Course(root)
    return find_bundled_course()


def find_bundled_course() -> Course:
    """Return the course that came with the package."""
    for root in (PACKAGE_DIRECTORY / "bundled", PACKAGE_DIRECTORY.parent):
        if _find_assignment_ids(root):
            return Course(root, is_bundled=True)
    raise ReglabError(
        f"No course was found: neither this directory nor the package has solutions/<id>/{SCRIPT_NAME} or "
        f"{NOTEBOOK_NAME}."
    )


def _find_assignment_ids(root: Path) -> list[str]:
    masters = [*root.glob(f"solutions/*/{SCRIPT_NAME}"), *root.glob(f"solutions/*/{NOTEBOOK_NAME}")]
    return sorted({master.parent.name for master in masters})
