"""What the parts contain, and which responses they get."""

import base64
import io
import re
from collections import Counter

import pytest
from PIL import Image, PngImagePlugin

from autograder.gradebook.parts.images import strip_image_metadata
from autograder.web.app import create_app
from autograder.web.session import GradingSession
from tests.downloads import Student, write_download, write_roster
from tests.gradebook.parts.graders import fill_marks_csv, list_texts, split_workspace
from tests.support import SECRET
from tests.workspace import LINE_LESSON, GradingWorkspace, encode_notebook, read_csv_rows

EXIF_ARTIST, EXIF_ORIENTATION = 0x013B, 0x0112
NAMES = ("Ada Quillfeather", "Bruno Zabrowski", "Chiara Oyelaran", "Dmitri Vanterpool", "Esme Thackeray", "김민준")
TEXTS = ("The same.", "The  same.", "Sun.", "Rain.", "Wind.", "See ![](attachment:sketch.png)")


def encode_image(image_format, color, author):
    """Return a 4 × 2 image in base64, with `author` in its metadata."""
    png_info, exif = PngImagePlugin.PngInfo(), Image.Exif()
    png_info.add_text("Author", author)
    exif.update({EXIF_ARTIST: author, EXIF_ORIENTATION: 6})
    output = io.BytesIO()
    Image.new("RGB", (4, 2), color).save(output, image_format, pnginfo=png_info, exif=exif, comment=author)
    return base64.b64encode(output.getvalue()).decode()


def decode_images(content):
    return [base64.b64decode(text) for text in re.findall(rb"data:image/\w+;base64,([\w+/]+=*)", content)]


@pytest.fixture(scope="module")
def canvas_class(harness, cached_spec, tmp_path_factory):
    """A workspace with a student for each of NAMES, who are also in the code and in the images, and its students."""
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("canvas"))
    students = []
    for number, (name, text) in enumerate(zip(NAMES, TEXTS, strict=True), 7_654_321):
        notebook = workspace.create_notebook(free_response=text)
        output = {
            "output_type": "display_data",
            "metadata": {},
            "data": {"image/png": encode_image("PNG", "red", name)},
        }
        signature = {"cell_type": "code", "metadata": {}, "source": f"# {name}", "outputs": [output]}
        attachments = {"sketch.png": {"image/png": encode_image("PNG", "blue", name)}}
        cells = [
            cell | {"attachments": attachments} if "sketch.png" in cell["source"] else cell
            for cell in notebook["cells"]
        ]
        files = {"private-draft.ipynb": encode_notebook(notebook | {"cells": [signature, *cells]})}
        students.append(Student(number, files, name=name))
    roster = write_roster("canvas", students, workspace.root)
    workspace.run_grade(write_download("canvas", students, workspace.root), roster=roster)
    return workspace, students


def test_no_byte_of_a_part_identifies_a_student_or_reveals_a_solution(canvas_class, tmp_path):
    original, students = canvas_class
    workspace = original.copy_to(tmp_path)
    private_texts = [SECRET, "private-draft", original.root.name, "Not by this fit alone", "residual_sum"]
    private_texts += [mistake.name for mistake in LINE_LESSON.mistakes]
    for student in students:
        private_texts += [student.name.split()[-1], student.login, student.sid, student.get_download_id("canvas")]
    store_content = b"".join(path.read_bytes() for path in original.results_directory.rglob("*") if path.is_file())
    assert all(text.encode() in store_content for text in private_texts[1:])  # The search can find them.
    private_texts += [row["answer"] for row in read_csv_rows(workspace.marks_csv)]

    parts = split_workspace(workspace, 2)
    paths = [path for part in parts for path in part.rglob("*") if path.is_file()]
    contents = [path.read_bytes() for path in paths]
    images = [image for content in contents for image in decode_images(content)]
    assert len(images) >= len(students) + 1
    searched = b"\0".join([*contents, *images, *(path.name.encode() for path in paths)]).lower()
    escaped_texts = [text.encode("unicode_escape") for text in private_texts]
    assert [text for text in (*map(str.encode, private_texts), *escaped_texts) if text.lower() in searched] == []
    assert workspace.warnings == []


def test_part_shows_prompt_rubric_and_figures_and_no_page_of_the_class(canvas_class, tmp_path):
    (part,) = split_workspace(canvas_class[0].copy_to(tmp_path))
    client = create_app(GradingSession(part)).test_client()
    page = client.get("/?assignment=line").text
    for text in ("Answer in two sentences.", "names sun as a confounder"):
        assert text in page
        assert text in (part / "questions.txt").read_text(encoding="utf-8")
    assert not re.search(r'href="(students?\?|report)|A model answer', page)
    response_id = read_csv_rows(part / "marks.csv")[0]["answer"]
    figures = client.get(f"/figures?response_id={response_id}&question=q4").data
    for content, color in ((page.encode(), (0, 0, 255)), (figures, (255, 0, 0))):
        assert color in [Image.open(io.BytesIO(image)).getpixel((0, 0)) for image in decode_images(content)]
    for route in ("students", f"student?response_id={response_id}", "feedback", "report", "results/marks.csv"):
        assert client.get(f"/{route}").status_code == 404
    finish_page = client.get("/finish").text
    assert "still has 6 to mark" in finish_page
    assert "What to send back" in finish_page
    assert {path.name for path in part.iterdir()} == {".reglab", "README.txt", "questions.txt", "marks.csv"}


def test_parts_are_balanced_and_identical_responses_stay_together(canvas_class, tmp_path):
    workspace = canvas_class[0].copy_to(tmp_path)
    workspace.edit_marks_csv({"Wind.": "1"})
    texts = [Counter(list_texts(part)) for part in split_workspace(workspace, 2)]
    assert [len(counts) for counts in texts] == [2, 2]
    assert sorted(counts["The same."] for counts in texts) == [0, 2]
    assert not any("Wind." in counts for counts in texts)


def test_second_split_has_only_late_work_and_overwrites_nothing(workspace):
    first_part, second_part = split_workspace(workspace, 2)
    fill_marks_csv(first_part, {text: {"points": "1"} for text in list_texts(first_part)})
    content = (first_part / "marks.csv").read_bytes()
    arguments = ("split", workspace.results_directory, "--parts", 2, "--out", first_part.parent)
    assert "No part was written" in workspace.run_cli(*arguments).stdout

    workspace.submit_notebook("latecomer", workspace.create_notebook(free_response="By Latecomer."))
    workspace.run_grade()
    process = workspace.run_cli(*arguments)
    assert "part-1 has 2, part-2 has 1" in process.stdout
    assert "typed their own name or id into an answer, and their grader will see it: 'latecomer'" in process.stderr
    (late_row,) = read_csv_rows(first_part.with_name("part-3") / "marks.csv")
    index = {row["part_answer"]: row["student"] for row in read_csv_rows(workspace.results_directory / "parts.csv")}
    assert index[late_row["answer"]] == "latecomer"
    assert (first_part / "marks.csv").read_bytes() == content

    workspace.run_report(first_part)
    (reassigned_part,) = split_workspace(workspace, reassign=True)
    assert sorted(list_texts(reassigned_part)) == sorted([*list_texts(second_part), "By Latecomer."])


def test_other_commands_refuse_a_part(workspace):
    (part,) = split_workspace(workspace)
    commands = [("report", part), ("split", part, "--parts", 2, "--out", part)]
    for command in [*commands, ("grade", workspace.submissions_directory, "--out", part)]:
        assert "is a grader's part" in workspace.run_cli(*command, status=2).stderr


def test_photograph_loses_its_metadata_and_keeps_its_orientation():
    data_url = strip_image_metadata(f"data:image/jpeg;base64,{encode_image('JPEG', 'red', 'Quillfeather')}")
    (content,) = decode_images(data_url.encode())
    assert b"Quillfeather" not in content
    assert Image.open(io.BytesIO(content)).size == (2, 4)
    assert strip_image_metadata("data:image/jpeg;base64,/9j/AAAA") is None
