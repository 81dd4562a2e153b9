"""Decide whether plain files are named after their students, or lie in directories that are.

docs/downloads.md states the rule for users. Each of the two possibilities is a `Naming`, and `assign_students` chooses
between them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from autograder.collect.candidate_files import CandidateFile, count_notebooks_per_assignment
from autograder.collect.options import CollectOptions
from autograder.errors import ReglabError
from autograder.file_tree.filename_parsing import contains_id, get_label, strip_copy_suffix

MAX_LISTED_NAME_COUNT = 6

# For each file, the path whose last component names its student: the file's own path, or that of an ancestor.
Naming = dict[CandidateFile, PurePosixPath]
FilesByDirectory = dict[PurePosixPath, list[CandidateFile]]


def assign_students(candidates: list[CandidateFile], root: PurePosixPath, options: CollectOptions) -> Naming:
    """Return the naming of `candidates`, which are all the plain files below the directory `root`.

    The first rule that applies decides. Raise ReglabError if naming by file and by directory give different students,
    and there is no evidence for either.
    """
    is_flat = all(candidate.directory == root for candidate in candidates)
    unnamed = [candidate for candidate in candidates if options.is_student_package_name(get_label(candidate.node))]
    if is_flat and unnamed == candidates and _may_have_one_author(candidates):
        return dict.fromkeys(candidates, root)

    by_file = {candidate: candidate.path for candidate in candidates}
    by_file |= {candidate: candidate.directory for candidate in unnamed if candidate.directory != root}
    if options.student_from == "file" or (options.student_from is None and is_flat and not unnamed):
        return by_file

    if is_flat and (count_notebooks_per_assignment(candidates) <= 1 or root.suffix == ".zip"):
        # `root` may itself be a student's directory. A zip in it that has a name of its own is another student's.
        student_directories = {
            root: unnamed + [candidate for candidate in candidates if candidate.path.suffix != ".zip"]
        }
    else:
        student_directories = _find_student_directories(root, candidates)
    by_directory = by_file | {file: directory for directory, files in student_directories.items() for file in files}
    if options.student_from == "folder":
        return by_directory

    notebook_files = [candidate for candidate in candidates if candidate.notebooks]
    if _are_namings_equivalent(by_file, by_directory, notebook_files):
        return by_directory
    if earlier_naming := _find_earlier_naming(by_file, by_directory, notebook_files, options.known_students):
        return earlier_naming
    has_one_author_each = all(count_notebooks_per_assignment(files) <= 1 for files in student_directories.values())
    nested_files = [file for file in notebook_files if file.directory != root]
    if has_one_author_each and _has_generic_file_names(nested_files, options):
        return by_directory
    if options.roster or _are_all_in_class_directories(notebook_files):
        return by_file
    raise ReglabError(
        "These files can be read in two ways, so nothing was graded. Pass --student-from or --roster.\n"
        f"  --student-from file    gives {_format_student_names(by_file, notebook_files)}\n"
        f"  --student-from folder  gives {_format_student_names(by_directory, notebook_files)}"
    )


def _may_have_one_author(candidates: list[CandidateFile]) -> bool:
    # A browser numbers downloads of the same name, so "hw.ipynb" and "hw (1).ipynb" may be two students' files.
    has_numbered_copies = len(candidates) > 1 and any("(" in candidate.node.name for candidate in candidates)
    return not has_numbered_copies and count_notebooks_per_assignment(candidates) <= 1


def _find_student_directories(parent: PurePosixPath, candidates: list[CandidateFile]) -> FilesByDirectory:
    """Group `candidates` by the subdirectories of `parent`, descending into each that is a section.

    A section is a directory that only groups students' directories, such as `monday` in `monday/kim/hw.ipynb`.
    """
    files_by_directory = _group_by_subdirectory(parent, candidates)
    subdirectories = {
        directory: list(_group_by_subdirectory(directory, files)) for directory, files in files_by_directory.items()
    }
    name_counts = Counter(subdirectory.name for paths in subdirectories.values() for subdirectory in paths)
    student_directories: FilesByDirectory = {}
    for directory, files in files_by_directory.items():
        children = subdirectories[directory]
        has_only_subdirectories = all(file.directory != directory for file in files)
        if count_notebooks_per_assignment(files) > 1:
            has_all_files = len(files) == len(candidates)
            is_section = bool(children) and (has_only_subdirectories or has_all_files)
        else:
            # A section with one student, unless the child's name recurs, as in `kim/week 1` and `lee/week 1`.
            has_one_unique_child = len(children) == 1 and name_counts[children[0].name] == 1
            is_section = has_only_subdirectories and has_one_unique_child and not contains_id(directory.name)
        student_directories |= _find_student_directories(directory, files) if is_section else {directory: files}
    return student_directories


def _group_by_subdirectory(parent: PurePosixPath, candidates: list[CandidateFile]) -> FilesByDirectory:
    """Group `candidates` by the child of `parent` that contains them. Omit those whose `directory` is `parent`."""
    files_by_directory = defaultdict(list)
    for candidate in candidates:
        if relative_names := candidate.directory.parts[len(parent.parts) :]:
            files_by_directory[parent / relative_names[0]].append(candidate)
    return files_by_directory


def _are_namings_equivalent(first: Naming, second: Naming, files: list[CandidateFile]) -> bool:
    return all(
        strip_copy_suffix(file.get_student_name(first[file])) == strip_copy_suffix(file.get_student_name(second[file]))
        for file in files
    )


def _find_earlier_naming(
    by_file: Naming, by_directory: Naming, files: list[CandidateFile], known_students: Mapping[str, str]
) -> Naming | None:
    """Return the only naming that agrees with `known_students`, the students of earlier runs by path, or else None.

    If none of `files` is new, each keeps its student whatever the naming, so the result is never None.
    """
    known_files = [file for file in files if str(file.path) in known_students]
    consistent_namings = [
        naming
        for naming in (by_file, by_directory)
        if all(file.get_student_name(naming[file]) == known_students[str(file.path)] for file in known_files)
    ]
    if len(consistent_namings) == 1:
        return consistent_namings[0]
    return by_file if len(known_files) == len(files) else None


def _has_generic_file_names(files: list[CandidateFile], options: CollectOptions) -> bool:
    """Return True if the names of `files` evidently do not identify students.

    That is so if an answered notebook has a student package name, or if each assignment has one file name, which
    recurs in several directories.
    """
    answered = [(notebook, file) for file in files for notebook in file.answered_notebooks]
    labels = {(notebook.assignment_id, strip_copy_suffix(get_label(file.node))) for notebook, file in answered}
    if any(options.is_student_package_name(label) for _, label in labels):
        return True
    # Damaged notebooks, whose assignment is unknown, count only if there are no others.
    labels = {(assignment_id, label) for assignment_id, label in labels if assignment_id} or labels
    has_one_label_per_assignment = len(labels) == len({assignment_id for assignment_id, _ in labels})
    has_repeated_label = len(labels) < len(answered)
    directory_count = len({file.directory for _, file in answered})
    return has_one_label_per_assignment and has_repeated_label and directory_count > 1


def _are_all_in_class_directories(files: list[CandidateFile]) -> bool:
    """Return True if each directory of `files` has too many notebooks of one assignment to be one student's.

    That takes three notebooks, or two if no assignment occurs in two directories.
    """
    files_by_directory = defaultdict(list)
    directories_by_assignment = defaultdict(set)
    for file in files:
        files_by_directory[file.path.parent].append(file)
        for notebook in file.answered_notebooks:
            directories_by_assignment[notebook.assignment_id].add(file.path.parent)
    has_one_directory_per_assignment = all(len(paths) == 1 for paths in directories_by_assignment.values())
    min_notebook_count = 2 if has_one_directory_per_assignment else 3
    return all(count_notebooks_per_assignment(group) >= min_notebook_count for group in files_by_directory.values())


def _format_student_names(naming: Naming, files: list[CandidateFile]) -> str:
    names = sorted({file.get_student_name(naming[file]) for file in files})
    omitted_count = len(names) - MAX_LISTED_NAME_COUNT
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(map(repr, names[:MAX_LISTED_NAME_COUNT])) + suffix
