"""Measure how often diagnosis locates the faults in sets of simulated student work.

Usage: python -m tests.labkit.diagnosis.measure [SET_DIRECTORY ...]

The default is the held-out sets. docs/diagnosis.md describes the method. A set has one JSON file for each lesson,
with `solutions` (correct code by question, in several styles) and `variants` (edits of one of those solutions).
"""

import copy
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.labkit.notebook.structure import CHECK_CALL_PATTERN, END_MARKER
from autograder.pipeline.runners import create_course_runner
from tests.support import COURSE, GradingHarness

SETS_DIRECTORY = Path(__file__).with_name("sets")
# The values of a variant's "kind".
SINGLE_FAULT_KINDS = ("small", "method", "error", "concept", "state")
MULTIPLE_FAULT_KINDS = ("two", "several")
CORRECT_KIND = "right"


@dataclass
class Variant:
    """A simulated student's notebook."""

    id: str
    kind: str
    note: str  # The writer's description of the fault.
    edits: list
    notebook: dict
    edited_lines: dict  # For each question with a fault, the set of (cell number, line number) that were edited.


def load_variants(path, blank_notebook):
    """Yield each variant in the JSON file at `path`, with its code filled into a copy of `blank_notebook`."""
    lesson_set = json.loads(path.read_bytes())
    for number, variant in enumerate(lesson_set["variants"], 1):
        sources, spans = apply_edits(lesson_set["solutions"][variant["solution"]], variant["edits"])
        notebook, cell_numbers = fill_notebook(blank_notebook, sources)
        edited_lines = {}
        for question, start, end in spans:
            first_line = sources[question].count("\n", 0, start) + 1
            last_line = sources[question].count("\n", 0, max(start, end - 1)) + 1
            lines = {(cell_numbers[question], line_number) for line_number in range(first_line, last_line + 1)}
            edited_lines.setdefault(question, set()).update(lines)
        variant_id = variant.get("id", f"{path.stem[:2]}-{number}")
        yield Variant(variant_id, variant["kind"], variant["note"], variant["edits"], notebook, edited_lines)


def apply_edits(solution, edits):
    """Return each question's source after `edits`, and the (question, start, end) of each edit's new text in it."""
    sources, spans = dict(solution), []
    for edit in edits:
        question, old, new = edit["question"], edit["old"], edit["new"]
        start = sources[question].index(old)
        shift = len(new) - len(old)
        for index, (span_question, span_start, span_end) in enumerate(spans):
            if span_question == question and span_start > start:
                spans[index] = (question, span_start + shift, span_end + shift)
        spans.append((question, start, start + len(new)))
        sources[question] = sources[question].replace(old, new)
    return sources, spans


def fill_notebook(blank_notebook, sources):
    """Return a notebook with each question's source in its first answer cell, and those cells' numbers by question."""
    notebook = copy.deepcopy(blank_notebook)
    answer_cells, cell_numbers = {}, {}
    for cell_number, cell in enumerate(notebook["cells"], 1):
        is_code = cell["cell_type"] == "code"
        if is_code and (check_call := CHECK_CALL_PATTERN.match(cell["source"])):
            question = f"q{check_call[1]}"
            cell_numbers[question] = min(answer_cells)
            for number, answer_cell in answer_cells.items():
                answer_cell["source"] = sources[question] if number == cell_numbers[question] else ""
            answer_cells = {}
        elif END_MARKER in cell["source"]:  # The code of a manually graded plot stays blank.
            answer_cells = {}
        elif is_code and "otter_answer_cell" in cell["metadata"].get("tags", []):
            answer_cells[cell_number] = cell
    return notebook, cell_numbers


def count_outcomes(variant, result, choice_names):
    """Return the counts that `variant` adds, given its `AutogradeResult`. The answers `choice_names` are ignored.

    A *claim* is a failed answer whose feedback shows a line or names a mistake.
    """
    failed_answers = [
        answer for answer in result.answers if answer.points < answer.max_points and answer.name not in choice_names
    ]
    if variant.kind == CORRECT_KIND:
        return Counter({CORRECT_KIND: 1, "correct but failed": bool(failed_answers)})
    all_edited_lines = set().union(*variant.edited_lines.values())
    claims = [answer for answer in failed_answers if answer.faulty_lines or answer.mistake_label]

    def get_shown_lines(answer):
        return {(line.cell_number, line.line_number) for line in answer.faulty_lines}

    def is_true_claim(answer):
        names_mistake = answer.mistake_label and answer.question in variant.edited_lines
        return names_mistake or get_shown_lines(answer) & all_edited_lines

    def is_located(question):
        return any(
            (answer.mistake_label and answer.question == question)
            or get_shown_lines(answer) & variant.edited_lines[question]
            for answer in failed_answers
        )

    # A fault that leaves its own question's answers correct has to cost points in a later question.
    failed_questions = {answer.question for answer in failed_answers}
    latent_fault_count = len(variant.edited_lines.keys() - failed_questions)
    other_failure_count = sum(answer.question not in variant.edited_lines for answer in failed_answers)
    return Counter(
        {
            variant.kind: 1,
            f"{variant.kind} located": all(map(is_located, variant.edited_lines)),
            "faulty but passed": not failed_answers,
            "failed in another question": other_failure_count > 0,
            "penalized twice": other_failure_count > latent_fault_count,
            "claims": len(claims),
            "false claims": sum(not is_true_claim(answer) for answer in claims),
            "shown lines": sum(len(answer.faulty_lines) for answer in failed_answers),
            "answers with lines": sum(bool(answer.faulty_lines) for answer in failed_answers),
        }
    )


def grade_variants(path, harness, variant_ids=()):
    """Yield (variant, result, names of the choices) for the variants in `path`, or only for those in `variant_ids`."""
    lesson = COURSE.get_lesson(path.stem)
    choice_names = {answer.name for answer in lesson.answers if answer.options}
    variants = load_variants(path, harness.get_notebook_factory(lesson).blank)
    variants = [variant for variant in variants if not variant_ids or variant.id in variant_ids]
    grade_notebook = partial(harness.grade_notebook, lesson, spec=harness.get_spec(lesson))
    with ThreadPoolExecutor(harness.runner.worker_count) as executor:
        results = executor.map(grade_notebook, (variant.notebook for variant in variants))
        for variant, result in zip(variants, results, strict=True):
            yield variant, result, choice_names


def measure_set(set_directory, harness):
    """Grade every variant in `set_directory`, and return the sum of their `count_outcomes`."""
    counts = Counter()
    for path in sorted(set_directory.glob("*.json")):
        for graded in grade_variants(path, harness):
            counts.update(count_outcomes(*graded))
    return counts


def print_report(counts):
    """Print the rates for the `counts` of `measure_set`."""

    def print_rate(label, count, total):
        print(f"{label}: {count:d} of {total} ({100 * count / max(total, 1):.1f}%)")

    single_fault_count = sum(counts[kind] for kind in SINGLE_FAULT_KINDS)
    located_count = sum(counts[f"{kind} located"] for kind in SINGLE_FAULT_KINDS)
    multiple_fault_count = sum(counts[kind] for kind in MULTIPLE_FAULT_KINDS)
    faulty_count = single_fault_count + multiple_fault_count
    print_rate("single faults named or located", located_count, single_fault_count)
    for kind in filter(counts.get, SINGLE_FAULT_KINDS):
        print_rate(f"  {kind}", counts[f"{kind} located"], counts[kind])
    print_rate("false claims", counts["false claims"], counts["claims"])
    print(f"lines shown for each located answer: {counts['shown lines'] / max(counts['answers with lines'], 1):.2f}")
    print_rate("lose a point in a question without a fault", counts["failed in another question"], faulty_count)
    print_rate("  beyond the first answer that the fault changes", counts["penalized twice"], faulty_count)
    all_located_count = sum(counts[f"{kind} located"] for kind in MULTIPLE_FAULT_KINDS)
    print_rate("several faults, all located", all_located_count, multiple_fault_count)
    print_rate("correct variants that lose a point", counts["correct but failed"], counts[CORRECT_KIND])
    print_rate("faulty variants that earn every point", counts["faulty but passed"], faulty_count)


def main():
    set_directories = [Path(argument) for argument in sys.argv[1:]] or sorted(SETS_DIRECTORY.glob("*held-out*"))
    with create_course_runner() as runner:
        harness = GradingHarness(runner)
        for set_directory in set_directories:
            print(f"\n{set_directory.name}")
            print_report(measure_set(set_directory, harness))


if __name__ == "__main__":
    main()
