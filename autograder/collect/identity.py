"""Decide which student a submission belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from autograder.collect.display_id import DisplayId
from autograder.collect.roster_matching import RosterMatcher
from autograder.collect.submitted_file import IdentityHints


@dataclass(frozen=True)
class Resolution:
    """The result of `resolve_student`."""

    display_id: DisplayId
    is_on_roster: bool = False


class KnownStudents:
    """The names that each claimed id has had in the submissions for one assignment.

    Separate downloads can give one id to several students: Moodle numbers the participants of each section from the
    start. The first student keeps the plain id, and the others are qualified by name.
    """

    def __init__(self, history: Iterable[tuple[IdentityHints, DisplayId]] = ()) -> None:
        """`history` has the hints of each stored submission and the id that it first resolved to, oldest first."""
        self._primary_names: dict[str, str] = {}
        self._qualified_id_name_pairs: set[tuple[str, str]] = set()
        # A submission that matched a roster entry received that entry's id, so a later one may hold the plain id.
        # That later one must keep it, and is therefore processed first.
        for hints, initial_id in sorted(history, key=lambda entry: not _resolved_to_plain_id(*entry)):
            if initial_id.name:  # The id was qualified by name.
                self._qualified_id_name_pairs.add((hints.claimed_id, hints.name))
            elif hints.name:
                self._primary_names.setdefault(hints.claimed_id, hints.name)

    def reserve_id(self, hints: IdentityHints) -> bool:
        """Reserve `hints.claimed_id` for `hints.name`. Return False if a student with another name has it."""
        if not hints.name:
            return True
        if (hints.claimed_id, hints.name) in self._qualified_id_name_pairs:
            return False
        return self._primary_names.setdefault(hints.claimed_id, hints.name) == hints.name


def _resolved_to_plain_id(hints: IdentityHints, initial_id: DisplayId) -> bool:
    return initial_id.base == hints.claimed_id and not initial_id.name


def resolve_student(hints: IdentityHints, roster: RosterMatcher | None, known_students: KnownStudents) -> Resolution:
    """Return the student whom `hints` identify.

    That is the one matching entry of `roster`, if there is one. Otherwise it is the claimed id, qualified so that it
    equals neither the id of another of `known_students` nor an id on `roster`. A new id is added to `known_students`.
    """
    if roster and (entry := roster.match_hints(hints)):
        return Resolution(DisplayId(entry.student_id), is_on_roster=True)
    display_id = hints.display_id
    if not known_students.reserve_id(hints):
        display_id = replace(display_id, name=hints.name)
    if roster and display_id.render() in roster.entries_by_id:
        display_id = replace(display_id, is_unmatched=True)
    return Resolution(display_id)
