"""Choose the titles of the lesson and of its questions from the author's text.

The build puts "Question N." before each title. The author's own number follows the title in parentheses, so that
references to it still resolve.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.course.markers import parse_code, remove_private_lines
from autograder.importing.model import Cell, ImportedAssignment, ImportedQuestion
from autograder.importing.solution_code import has_solution

NUMBER = r"(?P<number>(?:\d+[a-z]?|[A-Z](?![\w']))(?:\.\w{1,2}\b)*(?:\([a-z]\))?)"
LABEL_PATTERN = re.compile(rf"(?P<word>(?i:question|exercise|problem|task|part)\b|Q)\s*{NUMBER}[\s.:)–—-]*")
SECTION_NUMBER_PATTERN = re.compile(r"(?P<number>\d+(?:\.\d+)*)[.:)]?\s+")
HEADING_PATTERN = re.compile(r" {0,3}#{1,6}\s+(?P<title>.*?)[\s#]*$")
BOLD_START_PATTERN = re.compile(r"\s*(?:\*\*|__|<b>|<strong>)(?P<title>.+?)(?:\*\*|__|</b>|</strong>)[.:]?\s*")
RULE_PATTERN = re.compile(r"\s*(-{3,}|\*{3,}|<hr\s*/?>|<br\s*/?>)?\s*$")
MAX_TITLE_NAME_COUNT = 3


@dataclass(frozen=True)
class QuestionText:
    """The `title` of a question, its `prompt`, the text before it, and its other `cells`."""

    title: str
    prompt: Cell
    introduction: list[Cell]
    cells: list[Cell]


def extract_lesson_title(assignment: ImportedAssignment) -> str:
    """Return the first top-level heading before any question, or "". It is removed, as the build repeats it."""
    for index, item in enumerate(assignment.items):
        cell = item if isinstance(item, Cell) else next(iter(item.cells), None)
        if cell and cell.cell_type == "markdown" and not cell.is_explanation:
            for line_index, line in _list_text_lines(cell):
                if line.startswith("# ") and (title := _clean_title(line.strip("# "))):
                    lines = cell.lines[:line_index] + cell.lines[line_index + 1 :]
                    shortened_cell = replace(cell, source="\n".join(lines).strip("\n"))
                    if isinstance(item, Cell):
                        assignment.items[index] = shortened_cell
                    elif not LABEL_PATTERN.match(title):
                        item.cells[0] = shortened_cell
                    else:
                        return ""
                    return title
                if HEADING_PATTERN.match(line):
                    return ""
        if isinstance(item, ImportedQuestion):
            break
    return ""


def iter_question_texts(assignment: ImportedAssignment) -> Iterator[QuestionText]:
    """Yield the text of each question of `assignment`.

    A title is in the first line that starts with a label such as "Question 2.1", or else in a heading that opens the
    prompt. Failing both, it lists the names that the student defines, or repeats the heading of the section.
    """
    response_count = sum(bool(question.response) for question in assignment.questions)
    question_number, response_number, section_title = 0, 0, ""
    for item in assignment.items:
        if isinstance(item, Cell):
            section_title = _find_section_title([item]) or section_title
            continue
        question_number += 1
        text, own_number = _split_prompt(item)
        suffix = f" ({own_number})" if own_number not in ("", str(question_number)) else ""
        section_title = _find_section_title(text.introduction) or section_title
        if item.response:  # If a student deletes its marker, grading finds it by its title, so that is unique.
            response_number += 1
            position = f" {response_number} of {response_count}" if response_count > 1 and not suffix else ""
            default_title = f"Written answer{position}"
        elif not item.cells:
            default_title = "Further tests"
        else:
            default_title = _list_answer_names(item) or ("" if own_number else section_title) or "Code"
        yield replace(text, title=(text.title or default_title) + suffix)
        section_title = "" if text.title or own_number else _find_section_title(item.cells) or section_title


def _split_prompt(question: ImportedQuestion) -> tuple[QuestionText, str]:
    """Return the text of `question`, whose title is "" if the author gave none, and the author's number for it."""
    cells = list(question.cells)
    has_prompt = bool(cells) and cells[0].cell_type == "markdown"
    prompt = cells.pop(0) if has_prompt else Cell(question.cell_number, "markdown", "")
    title, own_number, introduction = "", "", []
    if title_line := _find_title_line(prompt):
        line_index, title, remainder = title_line
        label = LABEL_PATTERN.match(title) or SECTION_NUMBER_PATTERN.match(title)
        if label and (label.re is SECTION_NUMBER_PATTERN or label["word"].lower() in ("question", "q")):
            own_number, title = label["number"], title[label.end() :]
        if title.startswith("("):  # Such as "(2 points)".
            title, remainder = "", f"{title} {remainder}"
        lines_before = prompt.lines[:line_index]
        if not all(map(RULE_PATTERN.match, lines_before)):
            introduction = [replace(prompt, source="\n".join(lines_before).rstrip())]
        prompt = replace(prompt, source="\n".join([remainder, *prompt.lines[line_index + 1 :]]).strip("\n"))
    return QuestionText(title.strip(" .:"), prompt, introduction, cells), own_number


def _find_section_title(cells: Sequence[Cell]) -> str:
    """Return the last heading that students get in `cells`, without its number, or ""."""
    text_cells = [cell for cell in cells if cell.cell_type == "markdown" and not cell.is_explanation]
    headings = [
        match for cell in text_cells for _, line in _list_text_lines(cell) if (match := HEADING_PATTERN.match(line))
    ]
    title = _clean_title(headings[-1]["title"]) if headings else ""
    number = SECTION_NUMBER_PATTERN.match(title)
    return title[number.end() if number else 0 :].strip(" .:")


def _list_text_lines(cell: Cell) -> list[tuple[int, str]]:
    """Return the lines of `cell` with their indexes, except those inside a fenced block or an HTML container."""
    lines = []
    is_fenced, depth = False, 0
    for index, line in enumerate(cell.lines):
        if not is_fenced and depth <= 0:
            lines.append((index, line))
        is_fenced ^= line.count("```") % 2 == 1
        depth += len(re.findall("<(?:div|table|details)|<!--", line)) - len(re.findall("</(?:div|table|det)|-->", line))
    return lines


def _find_title_line(prompt: Cell) -> tuple[int, str, str] | None:
    """Return the index of the line of `prompt` that has its title, that title, and the rest of the line."""
    candidates = []
    for index, line in _list_text_lines(prompt):
        if match := HEADING_PATTERN.match(line) or BOLD_START_PATTERN.match(line):
            title = _clean_title(match["title"])
            label = LABEL_PATTERN.match(title)
            opens_prompt = match.re is HEADING_PATTERN and all(map(RULE_PATTERN.match, prompt.lines[:index]))
            if label or opens_prompt:
                is_section = not label or label["word"].lower() == "part"
                candidates.append((is_section, index, title, line[match.end() :]))
    return min(candidates)[1:] if candidates else None


def _clean_title(text: str) -> str:
    return re.sub(r"</?[A-Za-z][^>]*>|\*\*", "", text).strip()


def _list_answer_names(question: ImportedQuestion) -> str:
    """Return the few names that the stubs of `question` define, or that its text mentions and its solution defines."""
    text = "\n".join(cell.source for cell in question.cells if cell.cell_type == "markdown")
    mentioned_names = set(re.findall(r"(?:`|<tt>|<code>)(\w+)", text))
    names: list[str] = []
    for cell in question.cells:
        if cell.cell_type == "code" and has_solution(cell):
            student_statements = parse_code(remove_private_lines(cell.source)).body
            names += map(_get_defined_name, filter(_has_blank, student_statements))
            new_names = mentioned_names - set(map(_get_defined_name, student_statements))
            names += filter(new_names.__contains__, map(_get_defined_name, parse_code(cell.source).body))
    names = list(dict.fromkeys(filter(None, names)))
    return ", ".join(f"`{name}`" for name in names) if len(names) <= MAX_TITLE_NAME_COUNT else ""


def _has_blank(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(statement))


def _get_defined_name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""
