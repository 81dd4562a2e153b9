"""Extracting free responses from the tiny lesson's notebook."""

import base64
import copy

import pytest

from autograder.build.notebook_json import create_cell
from autograder.labkit.notebook.free_response import FreeResponse, read_free_responses
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN, CHECKSUM_KEY, compute_checksum
from tests.support import PLACEHOLDER, TINY_COURSE, get_cells

LESSON = TINY_COURSE.get_lesson("line")
PROSE = "Sun is a confounder.\n\n$$\n\\frac{answer}{\n$$"
IN_REGION, NEARBY = FreeResponse(PROSE), FreeResponse(nearby_text=PROSE)
# Some editors drop the metadata of cells, and some their ids too.
CELL_OVERRIDES = {"checksums": {}, "ids only": {"metadata": {}}, "stripped": {"metadata": {}, "id": ""}}


@pytest.fixture(params=CELL_OVERRIDES)
def read_response(harness, request):
    """A function that reads the blank notebook's response after `edit_cells(prompt, answer, recap)` replaces those."""

    def read_response(edit_cells, language="en"):
        cells = copy.deepcopy(harness.get_notebook_factory(LESSON, language).blank["cells"])
        index = [cell["source"] for cell in cells].index(PLACEHOLDER[language])
        cells[index - 1 : index + 2] = edit_cells(*cells[index - 1 : index + 2])
        notebook = {"cells": [cell | CELL_OVERRIDES[request.param] for cell in cells]}
        return read_free_responses(get_cells(notebook), harness.get_spec(LESSON).answer_key)["cause"]

    return read_response


def make_text(source):
    return create_cell("markdown", source, "mine")


def make_code(source):
    return create_cell("code", source, "mine")


def add_text(cell, before="", after=""):
    return cell | {"source": before + cell["source"] + after}


LAYOUTS = {
    "own cell": (lambda prompt, answer, recap: [prompt, answer | {"source": PROSE}, recap], IN_REGION),
    "below the placeholder": (
        lambda prompt, answer, recap: [prompt, add_text(answer, after=f"\n{PROSE}"), recap],
        IN_REGION,
    ),
    "new cell": (lambda prompt, answer, recap: [prompt, answer, make_code(""), make_text(PROSE), recap], IN_REGION),
    "end of the prompt": (
        lambda prompt, answer, recap: [add_text(prompt, after=f"\n{PROSE}"), answer, recap],
        IN_REGION,
    ),
    "top of the next cell": (
        lambda prompt, answer, recap: [prompt, answer, add_text(recap, before=f"{PROSE}\n")],
        IN_REGION,
    ),
    "no recap": (lambda prompt, answer, recap: [prompt, make_text(PROSE)], IN_REGION),
    "copied cells": (lambda prompt, answer, recap: [prompt, make_text(PROSE), recap] * 2, IN_REGION),
    "just above": (lambda prompt, answer, recap: [make_text(PROSE), prompt, answer, recap], NEARBY),
    "top of the prompt": (lambda prompt, answer, recap: [add_text(prompt, before=f"{PROSE}\n"), answer, recap], NEARBY),
    "end of the recap": (lambda prompt, answer, recap: [prompt, answer, add_text(recap, after=f"\n\n{PROSE}")], NEARBY),
    "last line of the recap": (
        lambda prompt, answer, recap: [prompt, answer, add_text(recap, after=f" {PROSE}")],
        NEARBY,
    ),
    "below the recap": (lambda prompt, answer, recap: [prompt, answer, recap, make_text(PROSE)], NEARBY),
    "no prompt": (lambda prompt, answer, recap: [make_text(PROSE), recap], NEARBY),
    "in two places": (
        lambda prompt, answer, recap: [prompt, make_text("First."), recap, make_text(PROSE)],
        FreeResponse("First.", PROSE),
    ),
    "nowhere": (lambda prompt, answer, recap: [prompt, answer, recap], FreeResponse()),
    "nowhere, and no prompt": (lambda prompt, answer, recap: [recap], None),
}


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_response_is_found_in_every_layout(read_response, layout, language):
    edit_cells, expected = LAYOUTS[layout]
    assert read_response(edit_cells, language) == expected


def test_quoted_starter_line_is_preserved(read_response):
    quotation = "The lesson says:\nA slope describes; an experiment explains.\nAnswer in two sentences.\nI agree."
    assert read_response(lambda prompt, answer, recap: [prompt, answer | {"source": quotation}, recap]) == FreeResponse(
        quotation
    )


def test_prompt_of_other_revision_is_not_student_text(read_response):
    def revise_prompt(prompt, answer, recap):
        source = prompt["source"].replace("Answer in two sentences.", "Say why, briefly.").replace("Does", "Might")
        return [prompt | {"source": source, "metadata": {CHECKSUM_KEY: compute_checksum(source)}}, answer, recap]

    assert read_response(revise_prompt) == FreeResponse()


@pytest.mark.parametrize(
    ("answer", "source", "expected"),
    [
        (None, "fit.summary()", FreeResponse()),
        (None, "%timeit fit.summary()", FreeResponse()),
        (None, "# Sun is a confounder.", FreeResponse(nearby_text="```\n# Sun is a confounder.\n```")),
        (None, "No, as sun is one.", FreeResponse(nearby_text="```\nNo, as sun is one.\n```")),
        ("See:", "plots.corr()", FreeResponse("See:\n\n```\nplots.corr()\n```")),
    ],
)
def test_code_beside_placeholder_is_not_a_response(read_response, answer, source, expected):
    def add_code_cell(prompt, answer_cell, recap):
        return [prompt, make_text(answer) if answer else answer_cell, make_code(source), recap]

    assert read_response(add_code_cell) == expected


def test_pasted_image_is_identified_by_content(read_response):
    def read_with_image(content, form):
        encoded = base64.b64encode(b"\x89PNG\r\n\x1a\n" + content).decode()
        cell = {
            "attached": make_text("See ![a (1).png](attachment:a (1).png)")
            | {"attachments": {"a": {"image/png": encoded}}},
            "inline": make_text(f"See ![image.png](data:image/png;base64,{encoded})"),
            "html": make_text(f'See <img width=300 src="data:image/png;base64,{encoded}">'),
        }[form]
        return read_response(lambda prompt, answer, recap: [prompt, cell, recap]).text

    (common_text,) = {read_with_image(b"one", form) for form in ("attached", "inline", "html")}
    assert ATTACHMENT_PATTERN.sub("", common_text).strip() == "See"
    assert read_with_image(b"another", "attached") != common_text
