"""Collect the files and the third-party modules that an imported assignment needs, and decide who gets each file."""

import glob
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from urllib.parse import unquote

from autograder.course.data_files import RESERVED_PATH_PATTERN
from autograder.course.markers import remove_markers, remove_private_lines
from autograder.importing import source_files
from autograder.importing.code_references import CodeReferences, find_references
from autograder.importing.model import Cell, ImportedAssignment

# The target of a Markdown link or image, of a reference definition, or of an HTML attribute.
LINK_PATTERN = re.compile(
    r"\]\(\s*<([^>\n]+)>|\]\(\s*([^)\s]+)|^\[[^\]\n]+\]:[ \t]+(\S+)"
    r"""|\b(?:src|href)\s*=\s*(?:["']([^"'\n]+)|([^\s>]+))""",
    re.MULTILINE,
)
FILE_NAME_PATTERN = re.compile(r"[^:#]*\.[A-Za-z]\w{0,7}")


class Usage(Enum):
    """What names a file."""

    DECLARED = auto()  # The configuration, for students.
    PUBLIC = auto()  # Text or code that students get.
    SOLUTION = auto()  # A solution, so that a student's answer may need it too.
    PRIVATE = auto()  # A hidden test or a model answer.
    DECLARED_PRIVATE = auto()  # The configuration, for the autograder.
    DIRECTORY = auto()  # Nothing, but it is in a directory that students get.


@dataclass
class Dependencies:
    """The files of an assignment, by the relative path that the master uses, and its other imports."""

    student_files: dict[str, Path] = field(default_factory=dict)
    grader_files: dict[str, Path] = field(default_factory=dict)
    moved_paths: dict[str, str] = field(default_factory=dict)  # The new form of each path that starts with `../`.
    cell_numbers_by_module: dict[str, int] = field(default_factory=dict)  # Of the imports that are not local.
    installed_packages: list[str] = field(default_factory=list)  # By `%pip install`.


def collect_dependencies(assignment: ImportedAssignment, notebook: Path) -> Dependencies:
    """Return what `assignment`, which was read from `notebook`, depends on. Notices are added to `assignment`."""
    return _DependencyCollector(assignment, notebook).collect_dependencies()


class _DependencyCollector:
    def __init__(self, assignment: ImportedAssignment, notebook: Path) -> None:
        self._assignment = assignment
        self._notebook = notebook
        self._directory = notebook.parent
        self._dependencies = Dependencies()
        self._usages: dict[str, dict[Usage, int]] = {}  # By path, the first cell number of each usage.
        self._paths: dict[str, Path] = {}
        self._written_paths = set(map(source_files.normalize_path, assignment.generated_files))
        self._search_paths = [""]

    def collect_dependencies(self) -> Dependencies:
        assignment = self._assignment
        for paths, usage in (
            (assignment.declared_files, Usage.DECLARED),
            (assignment.declared_grader_files, Usage.DECLARED_PRIVATE),
        ):
            for path in paths:
                if not self._add_path(path, usage, assignment.config_cell_number):
                    self._add_notice(assignment.config_cell_number, f"the declared file {path} is missing")
        for path in assignment.generated_files:
            self._add_notice(assignment.config_cell_number, f"{path} of `student_files` is not collected from students")
        texts = sorted(self._iter_texts(), key=lambda entry: entry[0].cell_number)
        for cell, text, usage in texts:
            if cell.cell_type == "code":
                self._add_code(find_references(text), usage, cell.cell_number)
            else:
                self._add_links(text, usage, cell.cell_number)
        if assignment.distributes_directory:
            for name in source_files.iter_files(self._directory, ""):
                self._add_file(name, self._directory / name, Usage.DIRECTORY, 0)
        public_words = {
            word for _, text, usage in texts if usage is Usage.PUBLIC for word in re.findall(r"[\w./-]*\w", text)
        }
        for name, usages in sorted(self._usages.items()):
            if "." in name and name in public_words:  # As in "Read survey_answers.csv".
                usages.setdefault(Usage.PUBLIC, 0)
            self._assign_file(name, usages)
        return self._dependencies

    def _iter_texts(self) -> Iterator[tuple[Cell, str, Usage]]:
        for cell in self._assignment.iter_cells():
            if cell.cell_type == "code":
                yield cell, remove_private_lines(cell.source), Usage.PUBLIC
                yield cell, remove_markers(cell.source), Usage.SOLUTION
            else:
                yield cell, cell.source, Usage.PRIVATE if cell.is_explanation else Usage.PUBLIC
        for question in self._assignment.questions:
            if response := question.response:
                text = f"{response.model_answer}\n{response.rubric}"
                yield Cell(question.cell_number, "markdown", text), text, Usage.PRIVATE
        for case in self._assignment.cases:
            if not case.hidden:
                yield case.cell, remove_private_lines(case.cell.source), Usage.PUBLIC
            yield case.cell, case.cell.source, Usage.PRIVATE

    def _add_links(self, text: str, usage: Usage, cell_number: int) -> None:
        for match in LINK_PATTERN.finditer(re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)):
            link = "".join(match.groups(""))
            path = unquote(link)
            is_file_link = FILE_NAME_PATTERN.fullmatch(path) and not path.endswith(".ipynb")
            if is_file_link and not self._add_path(path, usage, cell_number, literal=link):
                self._add_notice(cell_number, f"the linked file {path} is missing")

    def _add_code(self, references: CodeReferences, usage: Usage, cell_number: int) -> None:
        self._written_paths |= set(map(source_files.normalize_path, references.written_paths))
        self._search_paths += sorted(references.search_paths)
        self._dependencies.installed_packages += references.installed_packages
        for download in references.downloads:
            self._add_notice(cell_number, f"{download} may need the network, which grading does not have")
        for command in references.commands:
            self._add_notice(cell_number, f"`{command}` does not run in grading")
        for literal in sorted(references.literals - references.search_paths):
            if source_files.normalize_path(literal) in self._written_paths:
                continue
            if not self._add_path(literal, usage, cell_number) and literal in references.read_paths:
                self._add_notice(cell_number, f"the file {literal} is missing, or its path is absolute")
        for pattern in sorted(references.patterns):
            if source_files.normalize_path(pattern) and not pattern.startswith(".."):
                for path in sorted(glob.glob(pattern, root_dir=self._directory)):  # noqa: PTH207
                    self._add_path(path, usage, cell_number)
        for module in sorted(references.modules):
            if not self._add_module(module, usage, cell_number) and module not in sys.stdlib_module_names:
                self._dependencies.cell_numbers_by_module.setdefault(module, cell_number)

    def _add_module(self, module: str, usage: Usage, cell_number: int) -> bool:
        """Add the files of `module`, and return True, if it is local. One from a parent directory moves here."""
        for search_path in self._search_paths:
            if posixpath.isabs(search_path):
                continue
            root = self._directory / search_path
            names = [name for path in (f"{module}.py", module) for name in source_files.iter_files(root, path)]
            if any(name.endswith(".py") for name in names):
                prefix = "" if search_path.startswith("..") else source_files.normalize_path(search_path)
                for name in names:
                    self._add_file(posixpath.join(prefix, name), root / name, usage, cell_number)
                return True
        return f"{module}.py" in self._written_paths

    def _add_path(self, path: str, usage: Usage, cell_number: int, *, literal: str = "") -> bool:
        """Add the file or directory `path`, which the notebook spells as `literal`. Return False if there is none."""
        normalized_path = source_files.normalize_path(path)
        names = list(source_files.iter_files(self._directory, normalized_path)) if normalized_path else []
        is_outside = normalized_path.startswith("../")
        if is_outside and self._notebook.is_relative_to((self._directory / normalized_path).resolve()):
            return False
        if names and is_outside:
            literal = literal or path
            self._dependencies.moved_paths[literal] = re.sub(r"^(\.\.?[/\\])+", "", literal)
            self._add_notice(cell_number, f"the path {literal} is now {self._dependencies.moved_paths[literal]}")
        for name in names:
            is_member = name != normalized_path and usage not in (Usage.PRIVATE, Usage.DECLARED_PRIVATE)
            member_usage = Usage.SOLUTION if is_member else usage  # Only its directory is named.
            self._add_file(source_files.remove_parent_prefix(name), self._directory / name, member_usage, cell_number)
        if names and usage is not Usage.DECLARED and not self._is_declared(normalized_path):
            self._add_notice(cell_number, f"{path} is not declared, and was copied because this cell names it")
        return bool(names)

    def _is_declared(self, path: str) -> bool:
        """Return True if the original tool would distribute `path` too."""
        assignment = self._assignment
        declared_paths = map(source_files.normalize_path, assignment.declared_files + assignment.declared_grader_files)
        is_beside_notebook = assignment.distributes_directory and not path.startswith("../")
        return is_beside_notebook or any(f"{path}/".startswith(f"{declared}/") for declared in declared_paths)

    def _add_file(self, name: str, path: Path, usage: Usage, cell_number: int) -> None:
        if self._paths.setdefault(name, path).resolve() != path.resolve():
            self._add_notice(cell_number, f"{path} was not copied, because another file is named {name}")
            return
        usages = self._usages.setdefault(name, {})
        if usage in usages:
            return
        usages[usage] = cell_number
        if name.endswith(".py") and usage is not Usage.DIRECTORY:
            references = find_references(path.read_text("utf-8-sig", "replace"))
            references.modules -= {sibling.stem for sibling in path.parent.glob("*.py") if "/" in name}
            is_private = usage in (Usage.PRIVATE, Usage.DECLARED_PRIVATE) or source_files.has_solution_name(name)
            self._add_code(references, Usage.PRIVATE if is_private else Usage.SOLUTION, cell_number)

    def _assign_file(self, name: str, usages: dict[Usage, int]) -> None:
        """Give the file `name` to students, to the grader only, or to neither."""
        path, cell_number = self._paths[name], next(iter(usages.values()))
        is_needed = set(usages) != {Usage.DIRECTORY}
        if path.resolve() == self._notebook or (name in self._written_paths and not is_needed):
            return
        if RESERVED_PATH_PATTERN.fullmatch(name):
            if name != "requirements.txt":
                self._add_notice(cell_number, f"{name} was not copied, because reglab writes a file of that name")
        elif not is_needed and name.endswith(".ipynb"):
            self._add_notice(0, "the other notebooks of the directory were not copied. Import each with its own --id")
        elif not is_needed and not path.resolve().is_relative_to(self._directory):
            self._add_notice(0, f"{name} was not copied, because it is a link to another directory")
        elif set(usages) - {Usage.DIRECTORY} == {Usage.PRIVATE} or (
            Usage.DECLARED_PRIVATE in usages and Usage.DECLARED not in usages
        ):
            self._dependencies.grader_files[name] = path
        elif _may_hold_solutions(name, path, usages):
            self._add_notice(cell_number, f"{name} may hold solutions, so students do not get it")
            if is_needed:
                self._dependencies.grader_files[name] = path
        else:
            self._dependencies.student_files[name] = path

    def _add_notice(self, cell_number: int, message: str) -> None:
        self._assignment.add_notice(cell_number, message)


def _may_hold_solutions(name: str, path: Path, usages: dict[Usage, int]) -> bool:
    """Judge by the file's content, and by its `name` unless the author evidently meant students to have it."""
    is_code = name.endswith(source_files.CODE_SUFFIXES)
    is_intended = Usage.DECLARED in usages or (Usage.PUBLIC in usages and not is_code)
    return source_files.has_solution_content(path) or (source_files.has_solution_name(name) and not is_intended)
