"""The names that differ between formats 2 and 3. Each table maps a name of format 2 to that of format 3.

A key that is not listed is unchanged. Tables are named after the class that format 3 stores.
"""

# These apply to every stored `LocalizedMessage`, including those in parameters.
LOCALIZED_MESSAGE = {"words": "params"}
MESSAGE_IDS = {
    "found.lead": "found.input",
    "found.likeness": "found.suspected",
    "found.rests": "found.shared-code",
    "limit.folder-depth": "limit.directory-depth",
    "limit.zip-folders": "limit.zip-directories",
}
MESSAGE_ID_PREFIXES = {"slip": "fault", "incident": "event"}
MESSAGE_PARAMS = {"got": "actual", "want": "expected", "most": "limit", "slip": "advice"}

# Table `settings`
SETTINGS = {
    "runs": "batch_count",
    "cell_seconds": "cell_timeout",
    "set_to_class": "class_assignments",
    "marks_shown": "exported_entry_count",
    "graded_with": "environment",
}
GRADING_POLICY = {"penalty": "late_penalty_percent"}
RUBRIC_ITEM = {"number": "item_id", "assignment": "assignment_id", "written": "free_response_name"}
GRADING_ENVIRONMENT = {"when": "timestamp", "confined": "is_sandboxed"}

# Table `lessons`, column `json`
LESSON_SNAPSHOT = {"bundled": "is_bundled", "provided": "starter_cells", "version": "revision"}
QUESTION_SNAPSHOT = {
    "answers": "answer_names",
    "written": "free_response_name",
    "model": "model_answer",
    "drawn": "has_figure",
}

# Table `lessons`, column `exam`, which becomes `spec`
AUTOGRADER_SPEC = {"key": "answer_key", "figures": "plot_cells"}
ANSWER_KEY = {
    "assignment": "assignment_id",
    "data": "dataset_kind",
    "given": "starter_cells",
    "given_lines": "starter_lines",
}
QUESTION_SPEC = {"written": "free_response_name"}
ANSWER_SPEC = {
    "unmoved": "public_value",
    "landmarks": "intermediate_value_hashes",
    "gaps": "allows_nan",
    "most_error": "max_rmse",
}
KNOWN_MISTAKE = {"say": "message"}
NORMALIZED_VALUE = {"foreign": "unsupported_type"}

# Table `handins`, which becomes `submissions`. A dot leads into a part of the record.
SUBMISSION_RECORD = {
    "key": "submission_id",
    "assignment": "assignment_id",
    "among": "candidate_assignments",
    "name": "hints.name",
    "aliases": "hints.aliases",
    "platform": "hints.platform",
    "clues": "hints.path_components",
    "owner": "attribution.student_id",
    "given": "attribution.is_manually_assigned",
    "namesake": "attribution.name_collision",
    "file": "provenance.file",
    "path": "provenance.path",
    "home": "provenance.parent_directory",
    "origin": "provenance.input_digest",
    "batch": "provenance.batch",
    "inode": "provenance.inode",
    "simulated": "provenance.is_simulated",
    "late": "timing.is_late",
    "source": "content.digest",
    "shown": "content.output_digest",
    "language": "content.language",
    "written": "content.free_responses",
    "status": "outcome.status",
    "detail": "outcome.detail",
    "card": "outcome.result",
    "runs": "outcome.execution_count",
    "cell_seconds": "outcome.cell_timeout",
    "installed": "outcome.installed_libraries",
    "choice_names": "outcome.choice_names",
}
FREE_RESPONSE = {"elsewhere": "nearby_text"}
AUTOGRADE_RESULT = {
    "scores": "answers",
    "notes": "events",
    "unasked": "unasked_names",
    "not_on_colab": "colab_error",
    "passed_at_home": "passed_locally",
}
ANSWER_RESULT = {
    "possible": "max_points",
    "state": "status",
    "lines": "messages",
    "seen": "actual_summary",
    "faulty": "faulty_lines",
}
FAULTY_LINE = {"cell": "cell_number", "line": "line_number", "code": "source"}
EVENT_REPORT = {"cell": "cell_number", "kind": "event_type", "question": "question_number"}

# Table `notebooks`
NOTEBOOK_CELL = {"kind": "cell_type", "figures": "images", "sealed": "has_valid_checksum", "our_id": "has_starter_id"}

# Table `marks`, which becomes `grade_entries`
GRADE_ENTRY = {
    "points": "value",
    "out_of": "max_points",
    "handin": "submission_id",
    "lapsed": "expired_points",
    "typed": "row_digests",
    "ticked": "rubric_item_ids",
    "source": "import_path",
    "source_time": "import_mtime",
    "when": "timestamp",
}
GRADE_TARGET = {
    "assignment": "assignment_id",
    "question": "answer_names",
    "whole": "grade_field",
    "code": "response_id",
    "student": "student_id",
}

# Tables `grades` and `changes`
GRADE_SNAPSHOT = {
    "assignment": "assignment_id",
    "student": "student_id",
    "figures": "columns",
    "handin": "submission_id",
    "runs": "execution_count",
    "version": "lesson_revision",
    "marks": "manual_points",
    "rules": "adjustments",
}
GRADE_CHANGE = {
    "when": "timestamp",
    "assignment": "assignment_id",
    "student": "student_id",
    "figure": "grade_column",
    "why": "reason",
}

# Files `.reglab/earlier-work/*.json`
EARLIER_WORK = {"works": "documents"}
COMPARISON_DOCUMENT = {
    "assignment": "assignment_id",
    "student": "student_id",
    "code": "source",
    "file": "path",
    "folder": "earlier_directory",
}
