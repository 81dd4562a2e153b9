"""Print each variant of a set with the feedback that it gets, for a judge to label. The rates go to stderr.

Usage: python -m tests.labkit.diagnosis.transcripts LESSON_FILE ... [--ids ID ...]
"""

import argparse
import sys
import textwrap
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from autograder.pipeline.runners import create_course_runner
from tests.labkit.diagnosis.measure import CORRECT_KIND, count_outcomes, grade_variants, print_report
from tests.support import GradingHarness


def format_transcript(variant, result, choice_names):
    """Return the writer's account of `variant`, its changed code, and the messages in its `AutogradeResult`."""
    lines = [f"=== {variant.id} ({variant.kind}): {variant.note}"]
    for edit in variant.edits:
        lines += [f"--- in {edit['question']}, in place of:", textwrap.indent(edit["old"], "  - ")]
        lines += [textwrap.indent(edit["new"], "  + ")]
    for answer in result.answers:
        if answer.name in choice_names or answer.status == "right":
            continue
        loses_elsewhere = answer.points < answer.max_points and answer.question not in variant.edited_lines
        remark = " IN A QUESTION WITHOUT A FAULT" if loses_elsewhere or variant.kind == CORRECT_KIND else ""
        lines.append(f">>> {answer.question} {answer.name}: {answer.points:g} of {answer.max_points:g}{remark}")
        lines.append(textwrap.indent(answer.render_text("en"), "    "))
    if result.diagnosis_error:
        lines.append(f">>> The search did not finish: {result.diagnosis_error}")
    return "\n".join(lines) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--ids", nargs="+", default=())
    arguments = parser.parse_args()
    with create_course_runner() as runner:
        harness = GradingHarness(runner)
        counts = Counter()
        for path in arguments.paths:
            for graded in grade_variants(path, harness, arguments.ids):
                print(format_transcript(*graded), flush=True)
                counts.update(count_outcomes(*graded))
    with redirect_stdout(sys.stderr):
        print_report(counts)


if __name__ == "__main__":
    main()
