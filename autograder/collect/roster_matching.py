"""Match a submitted file to a roster entry. If more than one entry fits, there is no match."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.collect.submitted_file import IdentityHints
from autograder.file_tree.filename_parsing import join_words, split_words, strip_copy_suffix
from autograder.lms import PlatformIdentity, Roster, RosterEntry, get_platform
from autograder.lms.roster_index import MAX_NAME_WORD_COUNT, RosterIndex, get_id_key, has_conflicting_id

MIN_EMBEDDED_ID_LENGTH = 4  # Within a longer file name, a shorter number is the homework's or the course's.


class _PathMatch(NamedTuple):
    """The entries that fit one id or name in a path."""

    entries: set[RosterEntry]
    is_id: bool


class RosterMatcher:
    """Finds the entry of `roster` for a submitted file, or for an id or name that the instructor typed."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._index = RosterIndex(roster)
        self.entries_by_id = self._index.entries_by_id

    def match_hints(self, hints: IdentityHints) -> RosterEntry | None:
        """Return the entry that fits `hints`: by its platform's rule, or by its path if it is a plain file."""
        if not hints.platform:
            return self.match_path(hints.path_components)
        identity = PlatformIdentity(hints.claimed_id, hints.name, hints.aliases)
        return _get_only_entry(get_platform(hints.platform).match_student(identity, self._index))

    def match_path(self, path_components: Sequence[str]) -> RosterEntry | None:
        """Return the entry that fits every id and name in `path_components`."""
        matches = [match for component in path_components for match in self._match_component(component)]
        if not matches:
            return None
        entries = set.intersection(*(match.entries for match in matches))
        if not any(match.is_id for match in matches):
            # Beside an unknown student number, the name is that of a student who is not on the roster.
            words = [word for component in path_components for word in split_words(component)]
            entries = {entry for entry in entries if not has_conflicting_id(words, entry)}
        return _get_only_entry(entries)

    def find_entry(self, text: str) -> RosterEntry | None:
        """Return the entry whose id or name is `text`."""
        return _get_only_entry(self._index.find_by_id(text) or self._index.find_by_name(text))

    def _match_component(self, component: str) -> Iterator[_PathMatch]:
        """Yield a match if the whole of `component` is an id, or else one for each id or name among its words."""
        original_name = strip_copy_suffix(component)
        if entries := self._index.find_by_login(component) or self._index.find_by_id(original_name):
            yield _PathMatch(entries, is_id=True)
            return
        words = split_words(original_name)
        previous_stop = 0
        for start in range(len(words)):
            # Try the longest n-gram first, and none inside the previous match: a name may contain a shorter name.
            max_stop = min(start + MAX_NAME_WORD_COUNT, len(words))
            for stop in range(max_stop, max(start, previous_stop), -1):
                if match := self._match_ngram(join_words(words[start:stop])):
                    yield match
                    previous_stop = stop
                    break

    def _match_ngram(self, ngram: str) -> _PathMatch | None:
        is_short_number = ngram.isdigit() and len(ngram) < MIN_EMBEDDED_ID_LENGTH
        if not is_short_number:
            key = get_id_key(ngram)
            if entries := self._index.entries_by_id_key.get(key) or self._index.entries_by_login_key.get(key):
                return _PathMatch(entries, is_id=True)
        entries = self._index.entries_by_name_key.get(ngram)
        return _PathMatch(entries, is_id=False) if entries else None


def _get_only_entry(entries: set[RosterEntry]) -> RosterEntry | None:
    return next(iter(entries)) if len(entries) == 1 else None
