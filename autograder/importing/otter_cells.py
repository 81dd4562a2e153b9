"""Convert the code cells of an Otter Assign master that are not tests."""

import re
from dataclasses import replace

from autograder.importing.markers import IGNORED_LINE_PATTERN, SEED_MARKER_PATTERN, has_region, remove_regions
from autograder.importing.model import Cell, ImportedAssignment
from autograder.importing.solution_code import convert_code_cell, format_solution_region

# Whole lines that set up otter, check a question or export the notebook. The build adds its own.
OTTER_CALL_PATTERN = re.compile(
    r"^(?:import otter|grader\s*=\s*otter\.Notebook\([^()]*\)|grader\.(?:check|check_all|export|to_pdf)\([^()]*\))"
    r"[ \t;]*(?:#.*)?$\n?",
    re.MULTILINE,
)


def convert_otter_code(
    cell: Cell, assignment: ImportedAssignment, *, is_answer: bool, hides_seeds: bool, student_seed: int | None
) -> Cell | None:
    """Return `cell` for the master, or None if nothing is left of it. `is_answer` says that it is in a solution block.

    `hides_seeds` says that otter removes its `# SEED` lines for students.
    `student_seed` is the value that students get for the assignment's seed variable.
    """
    if not cell.source:
        return replace(cell, source="\n".join(format_solution_region([]))) if is_answer else None
    if has_region(cell, "PLUGIN"):
        assignment.add_notice(cell.cell_number, "a call of a plugin was removed")
    lines = remove_regions(cell, remove_regions(cell, cell.lines, "PLUGIN"), "IGNORE")
    source = "\n".join(line for line in lines if not IGNORED_LINE_PATTERN.search(line))
    source, removed_count = OTTER_CALL_PATTERN.subn("", source)
    if not re.search(r"^\s*[^#\s]" if removed_count else r"\S", source, re.MULTILINE):
        return None
    if re.search(r"(?m)^[^#\n]*\b(otter\.\w|grader\.(run_plugin|add_plugin_files|export))", source):
        assignment.add_notice(cell.cell_number, "this cell uses otter or its grader, which was not converted")

    # Students keep the line unless grading sets a seed in its place.
    seed_marker = "  # SOLUTION NO PROMPT" if hides_seeds and assignment.seed is not None else ""
    lines = [SEED_MARKER_PATTERN.sub(seed_marker, line) for line in source.strip("\n").split("\n")]
    if assignment.seed_variable and student_seed is not None:
        lines = [_set_student_seed(line, assignment.seed_variable, student_seed) for line in lines]
    cell = replace(cell, source="\n".join(lines))
    return convert_code_cell(cell, assignment, is_answer=is_answer)


def _set_student_seed(line: str, variable: str, seed: int) -> str:
    assignment = re.match(rf"\s*{re.escape(variable)}\s*=(?!=)", line)
    return f"{assignment[0]} {seed}" if assignment else line
