"""Read the cells of a notebook file, tolerating every defect that leaves them recoverable."""

import hashlib
import json
import re
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .errors import ParseErrorCode, UnreadableSubmissionError, create_limit_error, create_parse_error

MB = 1_000_000
MAX_NOTEBOOK_BYTES = 50 * MB
MAX_JSON_VALUE_COUNT = 2_000_000  # A parsed value takes far more memory than its text.
MAX_CELL_COUNT = 5_000
MAX_OUTPUT_LENGTH = 2_000  # Per cell.
MAX_GRADE_ID_LENGTH = 200
MAX_IMAGE_COUNT = 40  # Per notebook.
MAX_IMAGES_LENGTH = 16 * MB  # Per notebook, in base64 characters.

CHECKSUM_KEY = "reglab"  # The metadata key under which a handed-out text cell holds the checksum of its source.
ATTACHMENT_PATTERN = re.compile(r"!\[\]\(picture:([0-9a-f]{16})\)")  # The reference that replaces a pasted image.

CellType = Literal["code", "markdown", "raw"]

# A Markdown or HTML image that is an attachment or a `data:` URL. Group 1 or 2 is the URL's base64 text.
_PASTED_IMAGE_PATTERN = re.compile(
    r"!\[[^\[\]\n]*+\]\((?:attachment:[^()\n]{0,300}+(?:\(\d+\)[^()\n]{0,20}+)?|data:image/[\w+]++;base64,([\w+/=]*+))\)"
    r"|<img [^<>]{0,200}?src=.(?:attachment:|data:image/[\w+]++;base64,([\w+/=]*+))[^<>]*+>"
)
_STARTER_ID_PATTERN = re.compile(r"cell-\d+|title|notice|progress-note|hand-in-note")
_NOTEBOOK_START_PATTERN = re.compile(r'\s*\{\s*("|$|<<<)')
_SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")
_ANSI_ESCAPE_PATTERN = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CELL_TYPES: dict[str, CellType] = {"code": "code", "markdown": "markdown"}
_MAGIC_BYTES_BY_MIME_TYPE = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff"}


@dataclass(frozen=True)
class NotebookCell:
    """One cell of a notebook. It is stored, so its field names are a file format."""

    cell_type: CellType
    source: str
    images: tuple[str, ...] = ()  # Saved outputs and attachments, as PNG or JPEG `data:` URLs.
    output: str = ""  # The saved text output, truncated to `MAX_OUTPUT_LENGTH`.
    has_valid_checksum: bool = False  # A text cell that is unchanged since any revision of the lesson handed it out.
    has_starter_id: bool = False  # A cell that was handed out without a checksum, so it may have been edited.
    grade_id: str = ""  # nbgrader's name for the cell.
    is_nbgrader_test: bool = False  # Whether nbgrader's metadata marks it as a cell of autograder tests.
    is_nbgrader_task: bool = False  # Whether it marks it as the prompt of a task, which has no answer cell.

    @property
    def code(self) -> str:
        """The source of a code cell, and "" for any other cell."""
        return self.source if self.cell_type == "code" else ""


class ImageBudget:
    """Counts the images read from one notebook, and drops those beyond `MAX_IMAGE_COUNT` or `MAX_IMAGES_LENGTH`."""

    def __init__(self) -> None:
        self.image_count = 0
        self.total_length = 0

    def take_images(self, bundle: dict[str, Any]) -> Iterator[str]:
        """Yield, as a `data:` URL, the first valid image in the MIME `bundle` that fits the budget."""
        for declared_type in _MAGIC_BYTES_BY_MIME_TYPE:
            if declared_type not in bundle or self.image_count >= MAX_IMAGE_COUNT:
                continue
            encoded = _as_text(bundle[declared_type]).replace("\n", "").replace("\r", "")
            if self.total_length + len(encoded) <= MAX_IMAGES_LENGTH and (mime_type := _detect_mime_type(encoded)):
                self.image_count += 1
                self.total_length += len(encoded)
                yield f"data:{mime_type};base64,{encoded}"
                return


def compute_checksum(text: str) -> str:
    """Return 16 hexadecimal digits that identify `text`, ignoring leading and trailing whitespace."""
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def read_cells(data: bytes) -> tuple[NotebookCell, ...]:
    """Return the cells of the notebook file `data`, in order. Raises UnreadableSubmissionError."""
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise create_limit_error("bytes", MAX_NOTEBOOK_BYTES // MB)
    notebook = _as_dict(_parse_json(data))
    cells = notebook.get("cells")
    if cells is None and "worksheets" in notebook:
        cells = _upgrade_cells(notebook)
    if not isinstance(cells, list):
        raise create_parse_error(ParseErrorCode.NO_CELL_LIST)
    _check_cell_count(len(cells))
    if not cells:
        raise create_parse_error(ParseErrorCode.NO_CELLS)
    image_budget = ImageBudget()
    return tuple(_read_cell(_as_dict(cell), image_budget) for cell in cells)


def extract_attachments(
    source: str, attachments: Sequence[dict[str, Any]], image_budget: ImageBudget
) -> tuple[str, list[str]]:
    """Return the `source` of a text cell without its pasted images, and those images as `data:` URLs.

    For each image, a line that matches `ATTACHMENT_PATTERN` is appended to the source. It names the image by checksum.
    """
    inline_bundles = [
        {"image/png": encoded} for match in _PASTED_IMAGE_PATTERN.finditer(source) if (encoded := match[1] or match[2])
    ]
    images, references = [], []
    for bundle in [*attachments, *inline_bundles]:
        urls = list(image_budget.take_images(bundle))
        images += urls
        content = "".join(urls or map(_as_text, bundle.values()))
        references.append(f"![](picture:{compute_checksum(content)})")
    if not references:
        return source, images
    text = _PASTED_IMAGE_PATTERN.sub("", source).rstrip()
    return "\n\n".join([text, *references]).lstrip("\n"), images


def _check_cell_count(cell_count: int) -> None:
    if cell_count > MAX_CELL_COUNT:
        raise create_limit_error("cells", MAX_CELL_COUNT)


def _parse_json(data: bytes) -> object:
    if len(data) > MAX_JSON_VALUE_COUNT and sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUE_COUNT:
        raise create_limit_error("values", MAX_JSON_VALUE_COUNT)
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        # No integer in the file is used, and int() rejects very long ones.
        return json.loads(text, strict=False, parse_int=lambda digits: int(digits[:9]))
    except RecursionError:
        raise create_parse_error(ParseErrorCode.NESTED_TOO_DEEPLY) from None
    except json.JSONDecodeError as error:
        raise _classify_json_error(error, text) from None


def _classify_json_error(error: json.JSONDecodeError, text: str) -> UnreadableSubmissionError:
    if not _NOTEBOOK_START_PATTERN.match(text):
        return create_parse_error(ParseErrorCode.NOT_JSON)
    if "\n<<<<<<< " in text:
        return create_parse_error(ParseErrorCode.MERGE_CONFLICT)
    is_at_end = error.pos >= len(text.rstrip()) - 5
    if is_at_end or error.msg.startswith("Unterminated"):
        return create_parse_error(ParseErrorCode.TRUNCATED)
    return create_parse_error(ParseErrorCode.INVALID_JSON, line=error.lineno)


def _upgrade_cells(notebook: dict[str, Any]) -> object:
    """Return the cells of `notebook`, which is in nbformat 3, converted to nbformat 4."""
    from nbformat import from_dict, v3, v4

    cells = [cell for sheet in _as_list(notebook["worksheets"]) for cell in _as_list(_as_dict(sheet).get("cells"))]
    _check_cell_count(len(cells))
    try:
        version_3 = v3.to_notebook_json(from_dict({"metadata": {}, "worksheets": [{"cells": cells}]}))  # type: ignore[no-untyped-call]
        return [v4.convert.upgrade_cell(cell) for cell in version_3.worksheets[0].cells]  # type: ignore[no-untyped-call]
    except Exception as error:  # The converter assumes a valid notebook.
        raise create_parse_error(ParseErrorCode.INVALID_VERSION_3) from error


def _read_cell(cell: dict[str, Any], image_budget: ImageBudget) -> NotebookCell:
    cell_type = _CELL_TYPES.get(_as_text(cell.get("cell_type")), "raw")
    source = _sanitize_text(_as_text(cell.get("source")))
    checksum = _as_dict(cell.get("metadata")).get(CHECKSUM_KEY)
    has_valid_checksum = bool(checksum) and checksum == compute_checksum(source)
    has_starter_id = not checksum and bool(_STARTER_ID_PATTERN.fullmatch(_as_text(cell.get("id"))))

    outputs = [_as_dict(output) for output in _as_list(cell.get("outputs"))]
    output_text = "\n".join(filter(None, map(_get_output_text, outputs)))
    if len(output_text) > MAX_OUTPUT_LENGTH:
        output_text = output_text[: MAX_OUTPUT_LENGTH - 1] + "…"
    output_text = _sanitize_text(_ANSI_ESCAPE_PATTERN.sub("", output_text))

    images = [image for output in outputs for image in image_budget.take_images(_as_dict(output.get("data")))]
    if cell_type != "code":
        attachments = [_as_dict(bundle) for bundle in _as_dict(cell.get("attachments")).values()]
        source, images = extract_attachments(source, attachments, image_budget)
    nbgrader = _as_dict(_as_dict(cell.get("metadata")).get("nbgrader"))
    grade_id = _sanitize_text(_as_text(nbgrader.get("grade_id")))[:MAX_GRADE_ID_LENGTH]
    is_test = cell_type == "code" and bool(nbgrader.get("grade")) and not nbgrader.get("solution")
    return NotebookCell(
        cell_type,
        source,
        tuple(images),
        output_text,
        has_valid_checksum,
        has_starter_id,
        grade_id,
        is_test,
        bool(nbgrader.get("task")),
    )


def _get_output_text(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{_as_text(output['ename'])}: {_as_text(output.get('evalue'))}"
    bundle = _as_dict(output.get("data"))
    if bundle.keys() & _MAGIC_BYTES_BY_MIME_TYPE.keys():
        return ""  # The text beside an image is only a placeholder, such as <Figure size 640x480>.
    return _as_text(output.get("text", bundle.get("text/plain"))).rstrip("\n")


def _detect_mime_type(encoded: str) -> str | None:
    """Return the MIME type of the base64 text `encoded` by its magic bytes, or None if it is not PNG or JPEG."""
    try:
        image = b64decode(encoded, validate=True)
    except ValueError:
        return None
    return next((mime_type for mime_type, magic in _MAGIC_BYTES_BY_MIME_TYPE.items() if image.startswith(magic)), None)


def _sanitize_text(text: str) -> str:
    """Normalize the line endings of `text`, and replace NUL characters and lone surrogates."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    return text if text.isascii() else _SURROGATE_PATTERN.sub("\ufffd", text)


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _as_text(value: object) -> str:
    """Return nbformat's multiline string `value`, a string or a list of them, as one string."""
    return value if isinstance(value, str) else "".join(line for line in _as_list(value) if isinstance(line, str))
