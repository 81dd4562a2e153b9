"""Classify a file by its name and its first bytes."""

import re

from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import SubmissionError

HEAD_BYTES = 2_048  # The length of each `head` below: the first bytes of a file.
SUPPORT_DIRECTORIES = {"data", "labkit", "tests", "practice", "figures", "images", "venv", "env"}

_NOTEBOOK_NAME_PATTERN = re.compile(r"\.ipynb\b", re.IGNORECASE)
_NOTEBOOK_HEAD_PATTERN = re.compile(rb'.{0,3}\s*\{.*"(cells|nbformat|worksheets)"', re.DOTALL)
_PYTHON_IMPORT_PATTERN = re.compile(rb"^(import \w|from [\w.]+ import )", re.MULTILINE)
_EXTENSIONS_PATTERN = re.compile(r"(\.(ipynb|tar))*(\.[a-z][a-z0-9]{0,5}|\.7z)$", re.IGNORECASE)
_COURSE_FILE_PATTERN = re.compile(
    r"index\.html?|check\.py|makefile|(readme|licen[cs]e|requirements|roster|syllabus)(\.\w+)?"
    r"|.*\.(csv|tsv|xlsx?|ods|ya?ml|toml|ini|cfg|lock|log|tmp|xml|md|json)",
    re.IGNORECASE,
)
# Each file type has a message "kind.<type>" in the catalogs.
_TYPES_BY_MAGIC_BYTES = {
    b"%PDF": "pdf",
    b"<!doctype html": "html",
    b"<html": "html",
    b"{\\rtf": "rtf",
    b"\x89PNG": "picture",
    b"\xff\xd8\xff": "picture",
    b"version https://git-lfs": "lfs",
}
# The types that students most often submit instead of a notebook come first.
_EXTENSIONS_BY_TYPE = {
    "pdf": ("pdf",),
    "html": ("html", "htm", "mhtml"),
    "document": ("docx", "doc", "odt", "rtf", "pages", "hwp", "hwpx"),
    "archive": ("rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "egg", "alz"),
    "python": ("py",),
    "r": ("r", "rmd", "qmd"),
    "shortcut": ("lnk", "url", "webloc"),
    "picture": ("png", "jpg", "jpeg", "heic", "gif"),
    "text": ("txt", "md"),
    "table": ("csv", "tsv", "xlsx", "xls"),
}


def _get_extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def _get_type_by_extension(name: str) -> str | None:
    extension = _get_extension(name)
    return next((file_type for file_type, extensions in _EXTENSIONS_BY_TYPE.items() if extension in extensions), None)


def get_stem(name: str) -> str:
    """Return the file name `name` without its extensions.

    >>> get_stem("s.017.ipynb"), get_stem("s017.ipynb.txt"), get_stem("s.017")
    ('s.017', 's017', 's.017')
    """
    return _EXTENSIONS_PATTERN.sub("", name).strip() or name


def may_be_notebook(name: str) -> bool:
    """Return True if a browser or an editor might have saved a notebook as `name`."""
    return _get_extension(name) in ("", "txt", "json") or has_notebook_name(name)


def has_notebook_name(name: str) -> bool:
    """Return True if `name` declares a notebook, so that any other contents must be reported as an error.

    >>> has_notebook_name("hw.ipynb.txt"), has_notebook_name("hw.ipynb.pdf")
    (True, False)
    """
    is_converted = _get_type_by_extension(name) not in (None, "text") or _get_extension(name) == "zip"
    return bool(_NOTEBOOK_NAME_PATTERN.search(name)) and not is_converted


def starts_like_notebook(head: bytes) -> bool:
    """Return True if `head` is the start of a notebook's JSON, in UTF-8 or UTF-16."""
    return bool(_NOTEBOOK_HEAD_PATTERN.match(head.replace(b"\0", b"")))


def is_course_file(path: str) -> bool:
    """Return True if a file at `path` comes with the assignment or the download, and so is no student's work."""
    *directory_names, name = path.split("/")
    return bool(_COURSE_FILE_PATTERN.fullmatch(name) or SUPPORT_DIRECTORIES.intersection(directory_names[-1:]))


def rank_file(path: str) -> tuple[bool, int]:
    """Return a sort key for `path` that is lowest for the file that the student most likely meant to submit."""
    type_order = [*_EXTENSIONS_BY_TYPE, None]
    return is_course_file(path), type_order.index(_get_type_by_extension(path))


def describe_file(name: str, head: bytes) -> SubmissionError:
    """Return an error that says which type of file `name` is, given that it is not a notebook."""
    content = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not content.strip(b"\0\xff\xfe"):
        return SubmissionError("empty-file", create_message("file.empty"))
    file_type = _detect_type(name, content)
    if file_type is None:
        return SubmissionError("not-a-notebook", create_message("file.not-a-notebook"))
    return SubmissionError(
        "not-a-notebook", create_message("file.other-kind", kind=create_message(f"kind.{file_type}"))
    )


def _detect_type(name: str, lowercase_head: bytes) -> str | None:
    for magic_bytes, file_type in _TYPES_BY_MAGIC_BYTES.items():
        if lowercase_head.startswith(magic_bytes.lower()):
            return file_type
    if extension_type := _get_type_by_extension(name):
        return extension_type
    if _PYTHON_IMPORT_PATTERN.search(lowercase_head):
        return "python"
    return "office" if lowercase_head.startswith(b"pk\3\4") else None  # Office documents are zips.
