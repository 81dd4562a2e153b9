"""Read the YAML of an Otter Assign master: the configuration of the assignment, of a question and of a test."""

import difflib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from autograder.importing.model import Cell, ImportedAssignment

Config = dict[str, Any]

CONVERTED_KEYS = frozenset(
    {"autograder_files", "config_file", "environment", "files", "generate", "plugins", "requirements", "seed"}
    | {"student_files", "tests", "strip_solutions_from_all_cells"}
)
# These configure otter's own cells, PDFs, logs and images, and have no effect on a grade.
IRRELEVANT_KEYS = frozenset(
    {"channel_priority_strict", "check_all_cell", "export_cell", "ignore_modules", "init_cell", "name"}
    | {"overwrite_requirements", "python_version", "run_tests", "runs_on", "save_environment", "show_question_points"}
    | {"solutions_pdf", "suppress_no_tests_warning", "template_pdf", "test_files", "colab", "variables"}
)
SCORING_KEYS = ("points_possible", "score_threshold", "grade_from_log", "points", "threshold")


def parse_config(cell: Cell, text: str) -> Config:
    """Return the mapping in the YAML `text` of `cell`. Raises SourceError."""
    try:
        config = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise cell.create_error(f"the configuration is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict | None):
        raise cell.create_error("the configuration must consist of `key: value` lines")
    return {str(key): value for key, value in (config or {}).items()}


def report_unknown_keys(
    cell: Cell, config: Config, known_keys: Collection[str], assignment: ImportedAssignment
) -> None:
    """Add a notice for each key of `config` outside `known_keys`. Raises SourceError for a misspelled `hidden`."""
    for key in config.keys() - set(known_keys):
        if difflib.get_close_matches(key.lower(), ["hidden", "hide"], cutoff=0.7):
            raise cell.create_error(f"the key `{key}` is unknown here. A test is hidden by its own `hidden: true`")
        assignment.add_notice(cell.cell_number, f"the key `{key}` is unknown, and was not converted")


def apply_assignment_config(cell: Cell, config: Config, directory: Path, assignment: ImportedAssignment) -> Config:
    """Record `config`, from `cell` of a notebook in `directory`, and return it with the keys of its `config_file`."""
    if config_file := config.get("config_file"):
        if not (directory / str(config_file)).is_file():
            raise cell.create_error(f"the config_file {config_file} does not exist")
        config = parse_config(cell, (directory / str(config_file)).read_text("utf-8", "replace")) | config
    report_unknown_keys(cell, config, CONVERTED_KEYS | IRRELEVANT_KEYS, assignment)
    generate, seed = get_section(config, "generate"), get_section(config, "seed")
    assignment.config_cell_number = cell.cell_number
    assignment.declared_files += _get_strings(config, "files")
    assignment.declared_grader_files += _get_strings(config, "autograder_files") + _get_strings(generate, "files")
    assignment.generated_files += _get_strings(config, "student_files")
    if isinstance(config.get("requirements"), list):
        assignment.declared_requirements += _get_strings(config, "requirements")
    for key in ("requirements", "environment"):
        if isinstance(path := config.get(key), str):
            assignment.requirement_files.append(path)
            if not (directory / path).is_file():
                assignment.add_notice(cell.cell_number, f"the file {path} is missing")

    assignment.seed_variable = str(seed.get("variable") or generate.get("seed_variable") or "")
    assignment.seed = seed.get("autograder_value") if seed.get("variable") else generate.get("seed")
    if not isinstance(assignment.seed, int) and (assignment.seed is not None or assignment.seed_variable):
        raise cell.create_error(f"the autograder's seed must be an integer, not {assignment.seed!r}")

    for plugin in [*_get_strings(config, "plugins"), *_get_strings(generate, "plugins")]:
        assignment.add_notice(cell.cell_number, f"the plugin {plugin} was not converted")
    for key in SCORING_KEYS:
        if generate.get(key):
            assignment.add_notice(
                cell.cell_number, f"`generate: {key}` was not converted: a score is the sum of points"
            )
    return config


def get_section(config: Config, key: str) -> Config:
    """Return the mapping under `key` of `config`, which is empty for a value such as `generate: true`."""
    section = config.get(key)
    return section if isinstance(section, dict) else {}


def _get_strings(config: Config, key: str) -> list[str]:
    """Return the items under `key`. A mapping, such as a plugin with its settings, stands for its keys."""
    value = config.get(key) or []
    items = value if isinstance(value, list) else [value]
    return [str(name) for item in items for name in (item if isinstance(item, dict) else [item])]
