"""Find the tag that gives a master's cell its role, among tags that mean nothing to the build."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from autograder.course.conditions import CONDITION_TAG_PREFIX
from autograder.course.markers import SOLUTION_MARKERS, has_marker
from autograder.course.master_file import MasterCell

RAISES_EXCEPTION_TAG = "raises-exception"  # Jupyter's tag for a cell that is meant to fail.
# An author who sets one of these expects the cell to be withheld from students.
PRIVATE_TAGS = ("solution", "solutions", "answer", "answers", "hidden", "hide", "private", "instructor")
MIN_TAG_SIMILARITY = 0.75
# The start of a cell that only has a meaning with the tag, and that must not be handed out.
CALL_PATTERNS = {
    "lesson": re.compile(r"^lesson\(\s*\w+\s*=", re.MULTILINE),
    "test": re.compile(r"^test_case\(\s*(\)|\w+\s*=)", re.MULTILINE),
    "checks": re.compile(r"""^(answer|choice|written|predictions)\(\s*["']\w+["'],\s*points\s*=""", re.MULTILINE),
}


def get_tags(cell: MasterCell) -> list[str]:
    """Return the tags of `cell`, which are none if its metadata is malformed."""
    tags = cell.metadata.get("tags", [])
    return list(map(str, tags)) if isinstance(tags, list) else []


def find_role_tag(cell: MasterCell, role_tags: Collection[str]) -> tuple[str, str]:
    """Return the one of `role_tags` that `cell` has or "", and an error message or "".

    With a message, the tag is the one that the author probably meant, so that parsing can continue.
    """
    tags = get_tags(cell)
    own_tags = list(dict.fromkeys(tag for tag in tags if tag in role_tags))
    if len(own_tags) > 1:
        return own_tags[0], f"a cell takes only one of the tags {' and '.join(own_tags)}"
    if own_tags and own_tags[0] not in ("question", "figure"):  # Students do not get the cell as it is.
        return own_tags[0], ""
    for tag in tags:
        if tag in role_tags or tag.startswith(CONDITION_TAG_PREFIX):
            continue
        if similar_tag := _find_similar_tag(tag, set(role_tags) - set(own_tags)):
            return similar_tag, f"the tag {tag!r} is unknown; write {similar_tag!r}, or rename it if it is unrelated"
        if tag.lower() in PRIVATE_TAGS and not has_marker(cell.source, SOLUTION_MARKERS):
            return "", f"the tag {tag!r} hides nothing; use `# SOLUTION` markers, or the tag explanation"
    if intended_tag := _find_intended_tag(cell, set(role_tags) - set(own_tags)):
        return intended_tag, f'this cell needs the tag {intended_tag}, in a script as `tags=["{intended_tag}"]`'
    return next(iter(own_tags), ""), ""


def _find_similar_tag(text: str, role_tags: Collection[str]) -> str:
    """Return the one of `role_tags` that `text` or a word in it resembles, or ""."""
    for word in (text.lower(), *re.findall("[a-z]+", text.lower())):
        if matches := get_close_matches(word, sorted(role_tags), n=1, cutoff=MIN_TAG_SIMILARITY):
            return str(matches[0])
    return ""


def _find_intended_tag(cell: MasterCell, role_tags: Collection[str]) -> str:
    """Return the tag that the calls of `cell` need, or that a malformed `# %%` line names, or ""."""
    for key, value in cell.metadata.items():
        if key == "tags" and isinstance(value, list):  # These are well formed, and have been checked one by one.
            continue
        is_malformed_tags = key == "incorrectly_encoded_metadata" or get_close_matches(key.lower(), ["tags"])
        if is_malformed_tags and (tag := _find_similar_tag(str(value), role_tags)):
            return tag
        # A bare word is read as the cell's title, or as a key without a value.
        bare_word = (str(value) if key == "title" else key if value is None else "").strip("[]\"' ")
        if bare_word in role_tags:
            return bare_word
    if cell.cell_type == "code":
        return next((tag for tag, pattern in CALL_PATTERNS.items() if pattern.search(cell.source)), "")
    return ""
