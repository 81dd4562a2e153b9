"""The entry point of collection: from input paths to submitted files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.collect.candidate_files import CandidateFile
from autograder.collect.input_tree import load_input_tree
from autograder.collect.options import CollectOptions
from autograder.collect.path_identity import assign_students
from autograder.collect.scanner import TreeScanner
from autograder.collect.submission_reader import StudentFiles, read_student_files
from autograder.collect.submitted_file import SubmittedFile
from autograder.file_tree.filename_parsing import get_directory_label, get_label
from autograder.file_tree.nodes import normalize_name
from autograder.lms import DownloadedSubmission


def collect_files(
    paths: Sequence[Path], options: CollectOptions | None = None, *, skip: Sequence[Path] = ()
) -> Iterator[SubmittedFile]:
    """Return an iterator over every notebook in `paths`, and a file with an `error` for each student who has none.

    The files and directories in `skip` are omitted where they occur inside a directory of `paths`. Students are
    identified during the call, which raises ReglabError if that is ambiguous. Notebooks are read during iteration.
    """
    options = options or CollectOptions()
    disk_path, tree = load_input_tree({path.resolve() for path in paths}, {path.resolve() for path in skip})
    tree_path = PurePosixPath(normalize_name(disk_path.as_posix()))
    root = _find_named_directory(tree_path, options)
    # A single input file is reported whatever its name, unless it is a class's zip and so is the tree itself.
    is_single_file = len(paths) == 1 and paths[0].is_file() and paths[0].resolve() != disk_path
    scanner = TreeScanner(root, options, include_course_files=is_single_file)
    scanner.scan_tree(tree, tree_path)

    uploads = [
        _convert_downloaded_submission(submission, download.path)
        for download in scanner.downloads
        for submission in download.submissions
    ]
    for candidate, naming_path in assign_students(scanner.plain_files, root, options).items():
        uploads.append(_convert_plain_file(candidate, naming_path, root, options))
    return _read_uploads(uploads)


def _find_named_directory(path: PurePosixPath, options: CollectOptions) -> PurePosixPath:
    """Return `path` or its nearest ancestor that does not have a student package name, and so may name a student."""
    return next(
        directory
        for directory in (path, *path.parents)
        if not options.is_student_package_name(get_directory_label(directory.name))
    )


def _convert_downloaded_submission(submission: DownloadedSubmission, download_path: PurePosixPath) -> StudentFiles:
    metadata = SubmittedFile(
        submission.identity.student_id,
        submission.relative_path,
        error=submission.error,
        name=submission.identity.name,
        aliases=submission.identity.aliases,
        submitted_at=submission.submitted_at,
        is_late=submission.is_late,
        platform=submission.platform_name,
        parent_directory=str(download_path),
        path=str(download_path),
    )
    return StudentFiles(metadata, submission.nodes)


def _convert_plain_file(
    candidate: CandidateFile, naming_path: PurePosixPath, root: PurePosixPath, options: CollectOptions
) -> StudentFiles:
    """Attribute `candidate` to its roster match, else its student of an earlier run, else that of `naming_path`."""
    path_components = _list_path_components(candidate, root)
    student = candidate.get_student_name(naming_path)
    if options.roster and (entry := options.roster.match_path(path_components)):
        student = entry.student_id
    elif not options.student_from:
        student = options.known_students.get(str(candidate.path), student)
    metadata = SubmittedFile(
        student,
        candidate.node.relative_path,
        path_components=path_components,
        parent_directory=str(naming_path.parent),
        path=str(candidate.path).removesuffix(f"/{candidate.node.relative_path}"),
    )
    return StudentFiles(metadata, [candidate.node])


def _list_path_components(candidate: CandidateFile, root: PurePosixPath) -> tuple[str, ...]:
    """Return the labels from `root` down to `candidate`, and if it is a zip, on to its notebooks."""
    directory_names = candidate.path.parent.relative_to(root.parent).parts
    components = [*map(get_directory_label, directory_names), get_label(candidate.node)]
    if candidate.path.suffix.lower() == ".zip":
        components += [name for notebook in candidate.notebooks for name in notebook.normalized_path.split("/")]
    return tuple(components)


def _read_uploads(uploads: Sequence[StudentFiles]) -> Iterator[SubmittedFile]:
    """Read `uploads`, one student of one directory at a time, and complete the `path` of each file."""
    uploads_by_student = defaultdict(list)
    for upload in uploads:
        metadata = upload.metadata
        uploads_by_student[metadata.parent_directory, metadata.claimed_id, metadata.name].append(upload)
    for student_uploads in uploads_by_student.values():
        for submitted_file in read_student_files(student_uploads):
            yield replace(submitted_file, path=f"{submitted_file.path}/{submitted_file.file}")
