"""Convert a store from format 1 (release 0.1.0) to format 2, without changing any result.

The string keys in this module are those of the two formats, and must not follow later renames. Format 1 lacks some
values, which are reconstructed from its notebooks, its rosters and its grades.csv.
"""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.collect.display_id import DisplayId
from autograder.collect.identity import KnownStudents, resolve_student
from autograder.collect.roster import read_roster
from autograder.collect.roster_matching import RosterMatcher
from autograder.collect.submitted_file import IdentityHints
from autograder.errors import ReglabError
from autograder.file_tree.file_types import get_stem
from autograder.fileio import decode_text, write_atomically
from autograder.labkit.notebook.reader import ImageBudget, extract_attachments
from autograder.serialization import compute_digest
from autograder.spreadsheets import read_sheet
from autograder.store.environment import find_installed_libraries
from autograder.store.paths import ResultPaths

Json = dict[str, Any]

FORMAT_1_TABLES = ("facts", "exams", "handins", "notebooks")
FORMAT_2_TABLES = (
    "settings (json TEXT NOT NULL)",
    "lessons (assignment TEXT PRIMARY KEY, json TEXT NOT NULL, exam TEXT)",
    "handins (key TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "notebooks (key TEXT PRIMARY KEY, json TEXT NOT NULL, figures TEXT NOT NULL)",
    "marks (json TEXT NOT NULL)",
    "grades (assignment TEXT, student TEXT, json TEXT NOT NULL, PRIMARY KEY (assignment, student))",
    "changes (json TEXT NOT NULL)",
)
SETTING_KEYS_BY_FACT = {
    "runs": "runs",
    "cell seconds": "cell_seconds",
    "rosters": "rosters",
    "columns": "columns",
    "graded with": "graded_with",
    "simulated files": "simulated_files",
}
REMOVED_SUBMISSION_KEYS = ("stamp", "root", "first_id")
REMOVED_LESSON_KEYS = ("stamp", "parts", "reasons")
PLATFORM_FILE_PATTERNS = {"moodle": "_assignsubmission_", "blackboard": "_attempt_", "brightspace": r"\d-\d+ - "}


def migrate_database(database: sqlite3.Connection, paths: ResultPaths) -> None:
    """Replace the format-1 tables of `database` with those of format 2. It does not commit."""
    for table in FORMAT_1_TABLES:
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for definition in FORMAT_2_TABLES:
        database.execute(f"CREATE TABLE {definition}")
    facts = {name: json.loads(text) for name, text in database.execute("SELECT name, json FROM old_facts")}
    lesson_rows = database.execute("SELECT assignment, outline, exam FROM old_exams").fetchall()
    outlines = {assignment_id: json.loads(outline) for assignment_id, outline, _ in lesson_rows}

    submissions, text_cells = _migrate_notebooks(database, outlines, facts.get("cell seconds", 0))
    for assignment_id, _, spec_text in lesson_rows:
        outline = outlines[assignment_id]
        lesson = _omit_keys(outline, REMOVED_LESSON_KEYS)
        lesson |= {"fingerprint": "", "bundled": False, "questions": outline["parts"]}
        spec = _convert_spec(json.loads(spec_text), outline, text_cells[assignment_id]) if spec_text else None
        values = [assignment_id, json.dumps(lesson), spec and json.dumps(spec)]
        database.execute("INSERT INTO lessons VALUES (?, ?, ?)", values)

    settings = _convert_settings(facts, submissions, list(outlines))
    database.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])
    _assign_students(submissions, settings.get("rosters", {}), paths)
    for submission in submissions:
        database.execute("INSERT INTO handins VALUES (?, ?)", [submission["key"], json.dumps(submission)])

    output_files = facts.get("feedback files", []) + facts.get("gradebook files", [])
    write_atomically(paths.manifest, json.dumps({name: [] for name in output_files}))
    for table in FORMAT_1_TABLES:
        database.execute(f"DROP TABLE old_{table}")
    database.execute("PRAGMA user_version = 2")


def _omit_keys(record: Json, keys: tuple[str, ...]) -> Json:
    return {key: value for key, value in record.items() if key not in keys}


def _migrate_notebooks(
    database: sqlite3.Connection, outlines: dict[str, Json], cell_timeout: float
) -> tuple[list[Json], dict[str, dict[str, list[set[str]]]]]:
    """Fill the `notebooks` table.

    Return the converted submissions, and by assignment and language the text cells of each notebook, other than
    those that hold a free response.
    """
    submissions: dict[str, Json] = {}
    text_cells: dict[str, dict[str, list[set[str]]]] = defaultdict(lambda: defaultdict(list))
    tables = "old_handins LEFT JOIN old_notebooks USING (key)"
    for text, cells_text, figures in database.execute(
        f"SELECT json, cells, figures FROM {tables} ORDER BY old_handins.rowid"
    ):
        old = json.loads(text)
        submission = _convert_submission(old, outlines, cell_timeout)
        cells, images = _convert_cells(json.loads(cells_text), figures) if cells_text else ([], "")
        if cells:
            digest = submission["source"] = compute_digest([(cell["kind"], cell["source"]) for cell in cells])
        else:
            digest = compute_digest(old["file"], old["status"], old["assignment"])
        submission_id = submission["key"] = compute_digest(old["student"], old["name"], digest)
        submissions[submission_id] = submission
        if cells:
            values = [submission_id, json.dumps({"cells": cells}), images]
            database.execute("REPLACE INTO notebooks VALUES (?, ?, ?)", values)
            text_cells[old["assignment"]][old["language"]].append(_find_text_cells(cells, old["written"]))
    return list(submissions.values()), text_cells


def _convert_cells(old_cells: list[list[str]], figures: str) -> tuple[list[Json], str]:
    """Return the cells and the `figures` column of format 2, in which a text cell refers to its images by checksum."""
    cells, image_lines, image_budget = [], [], ImageBudget()
    for (cell_type, source, output), line in zip(old_cells, figures.split("\n"), strict=True):
        data_urls = line.split()
        if cell_type != "code":
            attachments = [{"image/png": data_url.partition(",")[2]} for data_url in data_urls]
            source, data_urls = extract_attachments(source, attachments, image_budget)
        cells.append({"kind": cell_type, "source": source, "output": output})
        image_lines.append(" ".join(data_urls))
    return cells, "\n".join(image_lines)


def _find_text_cells(cells: list[Json], free_responses: dict[str, str | None]) -> set[str]:
    """Return the sources of the text cells among `cells` that share no line with `free_responses`."""
    response_lines = {line for text in free_responses.values() for line in (text or "").split("\n") if line}
    sources = (cell["source"] for cell in cells if cell["kind"] != "code")
    return {source for source in sources if response_lines.isdisjoint(source.split("\n"))}


def _convert_submission(old: Json, outlines: dict[str, Json], cell_timeout: float) -> Json:
    """Return the format-2 record for `old`, except for its `key`, `source` and `owner`."""
    result = old["card"] and _convert_result(old["card"], outlines[old["assignment"]])
    failed_imports = [event["detail"] for event in result["notes"] if event["kind"] == "library"] if result else []
    return _omit_keys(old, REMOVED_SUBMISSION_KEYS) | {
        "card": result,
        # Recording what is installed now keeps the next run from executing a final result again.
        "installed": sorted(find_installed_libraries(failed_imports)),
        "written": {name: None if text is None else {"text": text} for name, text in old["written"].items()},
        "detail": _create_verbatim_message(old["detail"]) if old["detail"] else None,
        "cell_seconds": cell_timeout,
        "pseudonym": old["first_id"] or old["student"],
        "former_owners": [old["first_id"]],
        "platform": _infer_platform(old),
        "home": infer_parent_directory(old["path"], old["student"]),
        "clues": [old["student"], *map(get_stem, old["file"].split("/"))],
    }


def _convert_result(old: Json, outline: Json) -> Json:
    """Format 1 stored rendered sentences. Each becomes a message that renders as the same text."""
    answers = []
    for answer in old["scores"]:
        messages = [_convert_message(text, answer, outline, index == 0) for index, text in enumerate(answer["lines"])]
        answers.append(answer | {"lines": messages})
    events = []
    for event in old["notes"]:
        quoted_code = "".join(event["message"].split("`")[1:2])
        events.append(event | {"detail": quoted_code, "message": _create_verbatim_message(event["message"])})
    return {"scores": answers, "notes": events}


def _convert_message(text: str, answer: Json, outline: Json, is_first: bool) -> Json:
    if text in outline["reasons"] or text in outline["mistakes"].get(answer["mistake"], {}).values():
        return {"id": "authored", "words": {"en": text, "ko": text}}
    if is_first and answer["name"] in outline["options"] and answer["state"] in ("right", "wrong"):
        return {"id": "choice.seen", "words": {"letter": re.findall(r"\((\w)\)", text)[0]}}
    return _create_verbatim_message(text)


def _create_verbatim_message(text: str) -> Json:
    return {"id": "verbatim", "words": {"text": text}}


def infer_parent_directory(path: str, student_id: str) -> str:
    """Return the parent of the directory or zip in `path` that is named after `student_id`, or else of the file."""
    file_path = PurePosixPath(path)
    name = student_id.rpartition("/")[2]  # Format 1 stored a directory qualifier as part of the id.
    named_paths = (parent for parent in file_path.parents if name in (parent.name, get_stem(parent.name)))
    return str(next(named_paths, file_path).parent)


def _infer_platform(old: Json) -> str:
    if old["late"] is not None:
        return "canvas"
    for platform, pattern in PLATFORM_FILE_PATTERNS.items():
        if re.search(pattern, old["file"]):
            return platform
    return "gradescope" if old["name"] or old["submitted"] else ""


def _convert_spec(old: Json, outline: Json, text_cells_by_language: dict[str, list[set[str]]]) -> Json:
    answer_key = json.loads(old["key"])
    for question in outline["parts"]:
        answer_key["questions"][question["name"]]["written"] = question["written"]
    answer_key["given"] = {
        language: _infer_starter_cells(text_cells) for language, text_cells in text_cells_by_language.items()
    }
    return old | {"key": answer_key}


def _infer_starter_cells(text_cells_by_notebook: list[set[str]]) -> list[str]:
    """Return the text cells that most notebooks have. Format 1 did not store those of the lesson."""
    counts = Counter(source for text_cells in text_cells_by_notebook for source in text_cells)
    return sorted(source for source, count in counts.items() if 2 * count > len(text_cells_by_notebook))


def _convert_settings(facts: Json, submissions: list[Json], assignment_ids: list[str]) -> Json:
    settings = {key: facts[name] for name, key in SETTING_KEYS_BY_FACT.items() if name in facts}
    # Format 1 expected the whole class to submit an assignment that has over a tenth of the highest count.
    counts = Counter(submission["assignment"] for submission in submissions if submission["source"])
    common_ids = [assignment_id for assignment_id, count in counts.items() if 10 * count > max(counts.values())]
    settings["set_to_class"] = sorted({*common_ids, *facts.get("named", [])})
    if latest_roster := settings.get("rosters", {}).get(""):
        settings["rosters"] = dict.fromkeys(assignment_ids, latest_roster) | settings["rosters"]
    return settings


def _assign_students(submissions: list[Json], roster_files: dict[str, str], paths: ResultPaths) -> None:
    """Set the `owner` of each of `submissions`.

    Format 1 matched files to students on every run, by other rules. Its last decision is read from grades.csv, and
    the current rules decide the rest.
    """
    matchers = {file: _load_matcher(paths.internal_directory / file) for file in set(roster_files.values())}
    reported_ids = _read_reported_student_ids(submissions, paths.root / "grades.csv")
    histories = defaultdict(list)
    for submission in sorted(submissions, key=lambda submission: submission["batch"]):
        hints, (first_id,) = _get_hints(submission), submission["former_owners"]
        qualified_id = DisplayId(hints.claimed_id, name=hints.name)
        initial_id = qualified_id if first_id == qualified_id.render() else DisplayId(first_id)
        histories[submission["assignment"]].append((hints, initial_id))
    known_students = {assignment_id: KnownStudents(history) for assignment_id, history in histories.items()}
    for submission in submissions:
        assignment_id = submission["assignment"]
        student_id = reported_ids.get(_get_submitter(submission))
        if not student_id:
            matcher = matchers.get(roster_files.get(assignment_id, ""))
            resolution = resolve_student(_get_hints(submission), matcher, known_students[assignment_id])
            student_id = resolution.display_id.render()
        submission["owner"] = student_id


def _load_matcher(roster_path: Path) -> RosterMatcher:
    """Read a stored roster. One in an unrecognized encoding is first rewritten as format 1 decoded it."""
    data = roster_path.read_bytes()
    is_workbook = data.startswith(b"PK")
    if not is_workbook and decode_text(data) is None:
        write_atomically(roster_path, data.decode("cp949", "replace"))
    return RosterMatcher(read_roster(roster_path))


def _read_reported_student_ids(submissions: list[Json], grades_csv: Path) -> dict[tuple[str, str, str], str]:
    """Return the student id in `grades_csv` of each submitter who has a file that only one row and submitter have."""
    student_ids_by_file: dict[tuple[str, str], set[str]] = defaultdict(set)
    with suppress(ReglabError, KeyError):  # The instructor may have deleted the file, or removed a column.
        sheet = read_sheet(grades_csv)
        for row in sheet.rows:
            fields = dict(zip(sheet.header, row.fields, strict=True))
            student_ids_by_file[fields["assignment"], fields["file"]].add(fields["student"])
    submitters_by_file = defaultdict(set)
    for submission in submissions:
        submitters_by_file[submission["assignment"], submission["file"]].add(_get_submitter(submission))
    return {
        min(submitters_by_file[file]): min(student_ids)
        for file, student_ids in student_ids_by_file.items()
        if len(student_ids) == len(submitters_by_file[file]) == 1
    }


def _get_submitter(submission: Json) -> tuple[str, str, str]:
    return submission["assignment"], submission["student"], submission["name"]


def _get_hints(submission: Json) -> IdentityHints:
    return IdentityHints(
        claimed_id=submission["student"],
        name=submission["name"],
        aliases=tuple(submission["aliases"]),
        platform=submission["platform"],
        path_components=tuple(submission["clues"]),
    )
