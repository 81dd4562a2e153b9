"""Pure functions that convert the JSON of one format-2 record to format 3.

A key that is absent from the input is absent from the output, and so takes its default. An unknown key is copied, so
that loading the result fails instead of losing its value.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any

from autograder.store.migrations import format_3_keys as keys

Json = dict[str, Any]
Converter = Callable[[Any], Any]

# The keys of a format-2 submission that `convert_submission` and `get_former_ids` restructure.
RESTRUCTURED_SUBMISSION_KEYS = ("student", "pseudonym", "former_owners", "submitted", "resubmitted")


def _rename_keys(record: Json, key_map: Mapping[str, str], **converters: Converter) -> Json:
    """Return `record` with the keys of `key_map`. `converters` apply to the values other than None, by old key."""
    renamed: Json = {}
    for key, value in record.items():
        if key in converters and value is not None:
            value = converters[key](value)
        part, _, name = key_map.get(key, key).rpartition(".")
        destination = renamed.setdefault(part, {}) if part else renamed
        destination[name] = value
    return renamed


def _create_converter(key_map: Mapping[str, str], **converters: Converter) -> Converter:
    return lambda record: _rename_keys(record, key_map, **converters)


def _map_items(convert: Converter) -> Converter:
    """Return a converter for a list of records."""
    return lambda records: [convert(record) for record in records]


def _map_values(convert: Converter) -> Converter:
    """Return a converter for a dict whose values are records or None."""
    return lambda records: {name: record and convert(record) for name, record in records.items()}


def convert_settings(settings: Json) -> Json:
    """Convert the record of the `settings` table."""
    return _rename_keys(
        settings,
        keys.SETTINGS,
        policies=_map_values(_create_converter(keys.GRADING_POLICY)),
        rubric=_map_items(_create_converter(keys.RUBRIC_ITEM)),
        graded_with=_create_converter(keys.GRADING_ENVIRONMENT),
    )


def convert_lesson(lesson: Json) -> Json:
    """Convert the `json` column of the `lessons` table."""
    return _rename_keys(lesson, keys.LESSON_SNAPSHOT, questions=_map_items(_create_converter(keys.QUESTION_SNAPSHOT)))


def convert_spec(spec: Json) -> Json:
    """Convert the `exam` column of the `lessons` table."""
    convert_value = _create_converter(keys.NORMALIZED_VALUE)

    def convert_answer_spec(answer_spec: Json) -> Json:
        # `likenesses` held hashes of the values of the solution's mutants, which nothing in format 3 reads.
        fields = {key: value for key, value in answer_spec.items() if key != "likenesses"}
        return _rename_keys(fields, keys.ANSWER_SPEC, value=convert_value, unmoved=convert_value)

    convert_answer_key = _create_converter(
        keys.ANSWER_KEY,
        questions=_map_values(_create_converter(keys.QUESTION_SPEC)),
        answers=_map_values(convert_answer_spec),
        mistakes=_map_values(_create_converter(keys.KNOWN_MISTAKE, values=_map_values(convert_value))),
    )
    return _rename_keys(spec, keys.AUTOGRADER_SPEC, key=convert_answer_key, practice=convert_spec)


def convert_notebook(notebook: Json) -> Json:
    """Convert the `json` column of the `notebooks` table."""
    return _rename_keys(notebook, {}, cells=_map_items(_create_converter(keys.NOTEBOOK_CELL)))


def convert_message(message: Json) -> Json:
    """Convert a message, and those among its parameters."""
    return _rename_keys(message, keys.LOCALIZED_MESSAGE, id=convert_message_id, words=_convert_message_params)


def convert_message_id(message_id: str) -> str:
    """Return the id that the catalogs of format 3 have for `message_id`."""
    prefix, separator, suffix = message_id.partition(".")
    return keys.MESSAGE_IDS.get(message_id, keys.MESSAGE_ID_PREFIXES.get(prefix, prefix) + separator + suffix)


def _convert_message_params(params: Json) -> Json:
    return {
        keys.MESSAGE_PARAMS.get(name, name): convert_message(value) if isinstance(value, dict) else value
        for name, value in params.items()
    }


def convert_submission(old: Json) -> Json:
    """Convert a record of the `handins` table. Its former ids move to its student: see `get_former_ids`."""
    convert_result = _create_converter(
        keys.AUTOGRADE_RESULT,
        scores=_map_items(convert_answer_result),
        notes=_map_items(_create_converter(keys.EVENT_REPORT, message=convert_message)),
    )
    submission = _rename_keys(
        {key: value for key, value in old.items() if key not in RESTRUCTURED_SUBMISSION_KEYS},
        keys.SUBMISSION_RECORD,
        written=_map_values(_create_converter(keys.FREE_RESPONSE)),
        detail=convert_message,
        card=convert_result,
    )
    submitter_id = _parse_submitter_id(old)
    submission["hints"] |= {"claimed_id": submitter_id.pop("base")} | submitter_id
    first_student_id = [*get_former_ids(old), old["owner"]][0]
    submission["attribution"]["initial_id"] = parse_student_id(first_student_id, old)
    submission["attribution"]["anonymous_id_seed"] = {"base": old["pseudonym"]}
    submission["timing"]["times"] = [old["submitted"], *old.get("resubmitted", [])] if old["submitted"] else []
    return submission


def get_former_ids(submission: Json) -> list[str]:
    """Return the ids of the students whom the format-2 `submission` belonged to before."""
    return [student_id for student_id in submission["former_owners"] if student_id]


def _parse_submitter_id(submission: Json) -> Json:
    """Return the `DisplayId` of the `student` of `submission`, which format 2 qualified as in "tue/kim+"."""
    directory, slash, name = submission["student"].partition("/")
    if submission["platform"] or not slash:
        return {"base": submission["student"]}
    base = submission.get("namesake") or name.rstrip("+")
    collision_count = len(name) - len(base)
    if name != base + "+" * collision_count:
        return {"base": submission["student"]}
    return {"base": base, "directory": directory, "collision_count": collision_count}


def parse_student_id(student_id: str, submission: Json) -> Json:
    """Return the `DisplayId` of the text `student_id`, which the format-2 `submission` has or had.

    Only an id that was derived from the submitter's has qualifiers. One from a roster or `--give` is opaque.
    """
    for name, is_unmatched in product(("", submission["name"]), (False, True)):
        suffix = (f" {name}" if name else "") + (" (unmatched)" if is_unmatched else "")
        if student_id == submission["student"] + suffix:
            return _parse_submitter_id(submission) | {"name": name, "is_unmatched": is_unmatched}
    return {"base": student_id}


def convert_answer_result(old: Json) -> Json:
    """Convert an element of `card.scores`. Its `mistake` held a known mistake, an option or a suspected fault type."""
    answer = _rename_keys(
        old,
        keys.ANSWER_RESULT,
        lines=_map_items(convert_message),
        faulty=_map_items(_create_converter(keys.FAULTY_LINE)),
    )
    mistake, fault_type = answer.pop("mistake", ""), answer.pop("slip", "")
    is_suspected = mistake == fault_type
    letters = (message["words"]["letter"] for message in old["lines"] if message["id"] == "choice.seen")
    selected_option = next(letters, "")
    return answer | {
        "known_mistake": "" if is_suspected or selected_option else mistake,
        "selected_option": selected_option,
        "verified_fault_type": "" if is_suspected else fault_type,
        "suspected_fault_type": fault_type if is_suspected else "",
        "is_question_absent": any(message["id"] == "absent" for message in old["lines"]),
    }


def convert_grade_entry(entry: Json) -> Json:
    """Convert a record of the `marks` table."""
    return _rename_keys(
        entry,
        keys.GRADE_ENTRY,
        target=_create_converter(keys.GRADE_TARGET),
        points=partial(_convert_entry_value, grade_field=entry["target"]["whole"]),
    )


def _convert_entry_value(points: float | str, grade_field: str) -> Json:
    """Convert a number, or a rule such as "-10%", "until 2030-01-31 23:59" or "void", to a tagged value."""
    if not isinstance(points, str):
        return {"kind": "point-adjustment" if grade_field == "adjust" else "points", "points": points}
    if points.startswith("until "):
        return {"kind": "extension", "due": points.removeprefix("until ")}
    if points.endswith("%"):
        return {"kind": "percent-adjustment", "percent": float(points.removesuffix("%"))}
    return {"kind": points}


def convert_grade_snapshot(grade: Json) -> Json:
    """Convert a record of the `grades` table."""
    return _rename_keys(grade, keys.GRADE_SNAPSHOT)


def convert_grade_change(change: Json) -> Json:
    """Convert a record of the `changes` table."""
    return _rename_keys(change, keys.GRADE_CHANGE)


def convert_earlier_work(earlier_work: Json) -> Json:
    """Convert the content of a file in `.reglab/earlier-work`."""
    return _rename_keys(earlier_work, keys.EARLIER_WORK, works=_map_items(_create_converter(keys.COMPARISON_DOCUMENT)))
