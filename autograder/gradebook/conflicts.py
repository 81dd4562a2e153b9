"""The one rule for concurrent edits of a grade entry, from marks files and from the web app.

An edit names what its author saw, and is refused if it would overwrite something else. The rule applies to each
field of an entry separately, so one grader can change the points while another changes the comment.

- A web request lists what the page showed, and what the page has sent since.
- A row of a marks file names an entry in its `stored` column. It can always fill a field that is empty in the store.
  `merge.py` exempts marks.csv itself from the rule, except against an unseen entry from the web app or a part,
  and also a later version of the file that made the stored entry.
- A part of `reglab split` has seen only what was last merged from it.
"""

from collections.abc import Collection
from typing import TypeVar

FieldValue = TypeVar("FieldValue")


def is_conflicting_edit(*, stored: FieldValue, proposed: FieldValue, seen: Collection[FieldValue]) -> bool:
    """Return True if `proposed` would replace a different `stored` value that is not among those its author has `seen`.

    >>> is_conflicting_edit(stored=2, proposed=3, seen=[1]), is_conflicting_edit(stored=2, proposed=3, seen=[2])
    (True, False)
    >>> is_conflicting_edit(stored=2, proposed=2, seen=[1])
    False
    """
    return stored != proposed and stored not in seen
