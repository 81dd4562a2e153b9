"""Extract student names and ids from the names of files and directories."""

import re
import unicodedata

from autograder.file_tree import file_types
from autograder.file_tree.nodes import FileNode, TreeNode

_COPY_AFFIX_PATTERN = re.compile(r"^(copy of |사본 - )+|( ?\(\d+\)| - (copy|복사본)|의 사본| copy|-submission)+$")


def get_label(node: TreeNode) -> str:
    """Return the name of `node` without file extensions: the part that may name a student."""
    return file_types.get_stem(node.name) if isinstance(node, FileNode) else get_directory_label(node.name)


def get_directory_label(name: str) -> str:
    """Return the label of the directory or opened zip called `name`."""
    return file_types.get_stem(name) if name.lower().endswith(".zip") else name


def contains_id(name: str) -> bool:
    """Return True if `name` has three consecutive digits, which are taken to be part of a student id."""
    return bool(re.search(r"\d{3}", name))


def strip_copy_suffix(name: str) -> str:
    """Return `name` in lower case, without what a browser, a file manager or `grader.export` adds to a copy.

    >>> strip_copy_suffix("Copy of HW (2)"), strip_copy_suffix("hw-submission (1)")
    ('hw', 'hw')
    """
    return _COPY_AFFIX_PATTERN.sub("", name.casefold())


def split_words(text: str) -> list[str]:
    """Return the sequences of letters and of digits in `text`, in lower case.

    >>> split_words("Hw1_0017학생")
    ['hw', '1', '0017', '학생']
    """
    return re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())


def join_words(words: list[str]) -> str:
    """Concatenate `words`, with a dot between two numbers so that they remain distinct.

    >>> join_words(["s", "1", "2", "x"])
    's1.2x'
    """
    return re.sub(r"(?<=\d) (?=\d)", ".", " ".join(words)).replace(" ", "")
