"""Look up roster entries by id, login or name, and the two matching rules that platforms share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from autograder.file_tree.filename_parsing import join_words, split_words
from autograder.lms.download import PlatformIdentity
from autograder.lms.roster import Roster, RosterEntry

MAX_NAME_WORD_COUNT = 8
MIN_STUDENT_NUMBER_LENGTH = 5  # Shorter numbers, such as years, are no evidence against a match.

EntriesByKey = dict[str, set[RosterEntry]]


class RosterIndex:
    """The entries of `roster`, indexed so that case, punctuation, leading zeros and name order do not matter."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.entries_by_id = {entry.student_id: entry for entry in roster.entries}
        self.entries_by_id_key = self._index_entries(lambda entry: map(get_id_key, entry.ids))
        self.entries_by_login_key = self._index_entries(lambda entry: map(_get_login_key, entry.ids))
        self.entries_by_name_key = self._index_entries(lambda entry: _list_name_keys(entry.name))

    def _index_entries(self, list_keys: Callable[[RosterEntry], Iterable[str]]) -> EntriesByKey:
        entries_by_key = defaultdict(set)
        for entry in self.roster.entries:
            for key in filter(None, list_keys(entry)):
                entries_by_key[key].add(entry)
        return dict(entries_by_key)

    def find_by_id(self, text: str) -> set[RosterEntry]:
        """Return the entry whose `student_id` is exactly `text`, or else the entries with an equivalent id."""
        return self._find_entries(text, self.entries_by_id_key)

    def find_by_login(self, text: str) -> set[RosterEntry]:
        """Like `find_by_id`, but compare `text` with the part of each email address before the "@"."""
        return self._find_entries(text, self.entries_by_login_key)

    def _find_entries(self, text: str, entries_by_key: EntriesByKey) -> set[RosterEntry]:
        if text in self.entries_by_id:
            return {self.entries_by_id[text]}
        return entries_by_key.get(get_id_key(text), set())

    def find_by_name(self, name: str) -> set[RosterEntry]:
        """Return the entries called `name`, whether the given name or the family name comes first."""
        return {entry for key in _list_name_keys(name) for entry in self.entries_by_name_key.get(key, ())}

    def match_institution_ids(self, identity: PlatformIdentity) -> set[RosterEntry]:
        """Return the entries that fit `identity`, whose ids are logins, student numbers or email addresses."""
        ids = [identity.student_id, *identity.aliases]
        name_matches = self.find_by_name(identity.name)
        if id_matches := {entry for text in ids for entry in self.find_by_id(text)}:
            return id_matches & name_matches if name_matches else id_matches
        login_matches = {
            entry
            for text in ids
            for entry in self.entries_by_login_key.get(_get_login_key(text), ())
            if entry in name_matches or not (identity.name and entry.name)
        }
        return {entry for entry in login_matches or name_matches if not has_conflicting_id(ids, entry)}

    def match_internal_id(self, identity: PlatformIdentity, id_matches: set[RosterEntry]) -> set[RosterEntry]:
        """Return the entries that fit `identity`, whose id is a number internal to its platform.

        Such a number can equal an unrelated id by chance, so the name decides. `id_matches`, the entries with that
        number, only break a tie between equal names, or match if they have no name.
        """
        name_matches = self.find_by_name(identity.name)
        return (id_matches & name_matches) or name_matches or {entry for entry in id_matches if not entry.name}

    def find_by_exact_id(self, student_id: str) -> set[RosterEntry]:
        """Return a set with the entry that has exactly this `student_id`, or an empty set."""
        return self._find_entries(student_id, {})


def get_id_key(text: str) -> str:
    """Return the id `text` without case, punctuation, or the leading zeros that a spreadsheet drops.

    >>> get_id_key("0017"), get_id_key("S-017")
    ('17', 's017')
    """
    key = join_words(split_words(text))
    return (key.lstrip("0") or key) if key.isdigit() else key


def _get_login_key(text: str) -> str:
    return get_id_key(text.partition("@")[0])


def _list_name_keys(name: str) -> list[str]:
    """Return each rotation of the words of `name`, concatenated.

    >>> _list_name_keys("Park, Jo")
    ['parkjo', 'jopark']
    """
    words = split_words(name)[:MAX_NAME_WORD_COUNT]
    return [join_words(words[index:] + words[:index]) for index in range(len(words))]


def has_conflicting_id(ids: Sequence[str], entry: RosterEntry) -> bool:
    """Return True if `ids`, none of which matched `entry`, have an id of the same format as one of its own.

    Two different email addresses, or two different student numbers of equal length, belong to different students.
    """
    return bool(_list_id_formats(ids) & _list_id_formats(entry.ids))


def _list_id_formats(ids: Sequence[str]) -> set[str]:
    formats = {f"{len(text)} digits" for text in ids if text.isdigit() and len(text) >= MIN_STUDENT_NUMBER_LENGTH}
    if any("@" in text for text in ids):
        formats.add("email")
    return formats
