"""Gradescope's export of submissions. The autograder that runs on Gradescope is in `autograder.release.gradescope`.

The export has a directory for each submission, and a YAML manifest with its submitters and its time, which has a zone.
Its roster is read as a plain table, and no gradebook file is written.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from autograder.file_tree.nodes import FileNode, TreeNode, normalize_name
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import SubmissionError, UnreadableSubmissionError
from autograder.labkit.notebook.reader import MB
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity

MANIFEST_NAME = "submission_metadata.yml"
_MAX_MANIFEST_BYTES = 200 * MB  # It contains the autograder output of every attempt.
_MAX_MANIFEST_DEPTH = 50
_YAML_NULLS = ("", "~", "null")

# The keys and list indexes that lead to a YAML value. The last is None while a mapping's next key is awaited.
_YamlPath = list[str | int | None]


@dataclass
class _Manifest:
    """The parts of the manifest that identify submissions."""

    # The "name", "sid" and "email" of each submitter, by directory name and index in the group. Missing ones are "".
    submitters: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)
    times: dict[str, datetime] = field(default_factory=dict)  # By directory name.


class Gradescope(Platform):
    """The rules for Gradescope's export of submissions."""

    name = "gradescope"
    has_manifest = True
    has_zoned_times = True

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return one submission for each submitter in the manifest, so a group's files occur once for each member."""
        nodes_by_name = {node.name: node for node in nodes}
        manifest_file = nodes_by_name.get(MANIFEST_NAME)
        if not isinstance(manifest_file, FileNode):
            return []
        try:
            manifest = _read_manifest(manifest_file)
        except UnreadableSubmissionError as error:
            identity = PlatformIdentity(MANIFEST_NAME)
            return [DownloadedSubmission(self.name, identity, [], manifest_file.relative_path, error.error)]
        return [
            DownloadedSubmission(
                self.name,
                identity,
                nodes=[nodes_by_name[directory_name]] if directory_name in nodes_by_name else [],
                relative_path=manifest_file.relative_path.removesuffix(MANIFEST_NAME) + directory_name,
                error=SubmissionError("no-notebook", create_message("file.no-files")),
                submitted_at=manifest.times.get(directory_name),
            )
            for directory_name, identity in _list_identities(manifest)
        ]


def _list_identities(manifest: _Manifest) -> Iterator[tuple[str, PlatformIdentity]]:
    """Yield the directory name and identity of each submitter in `manifest`."""
    # Students type their own student id (sid), so it is used only if no other person gave the same one.
    people_by_sid = defaultdict(set)
    for submitter in manifest.submitters.values():
        people_by_sid[submitter["sid"]].add(submitter["email"].casefold() or submitter["name"])
    for (directory_name, index), submitter in manifest.submitters.items():
        sid = submitter["sid"] if len(people_by_sid[submitter["sid"]]) == 1 else ""
        email = submitter["email"]
        student_id = sid or email or f"{directory_name}-{index + 1}"
        yield directory_name, PlatformIdentity(student_id, submitter["name"], (email,) if sid and email else ())


def _read_manifest(file: FileNode) -> _Manifest:
    manifest = _Manifest()
    for path, value in _iterate_scalars(file):
        match path:
            case [str(directory_name), ":submitters", int(index), str(key)] if value not in _YAML_NULLS:
                submitter = manifest.submitters.setdefault((normalize_name(directory_name), index), defaultdict(str))
                submitter[key.lstrip(":")] = normalize_name(value).strip()
            case [str(directory_name), ":created_at"]:
                with suppress(ValueError):
                    manifest.times[normalize_name(directory_name)] = _parse_timestamp(value)
    return manifest


def _parse_timestamp(text: str) -> datetime:
    """Parse a YAML timestamp. A space may precede its zone, and one without a zone is in UTC.

    >>> print(_parse_timestamp("2030-02-01 04:30:00.938335000 -08:00"))
    2030-02-01 04:30:00-08:00
    """
    time = datetime.fromisoformat(re.sub(r"\s+(?=[Z+-])", "", text))
    return time.replace(microsecond=0, tzinfo=time.tzinfo or UTC)


def _iterate_scalars(file: FileNode) -> Iterator[tuple[_YamlPath, str]]:
    """Yield the path and text of each scalar value in the YAML `file`. The path is valid until the next is yielded.

    This reads parser events, because loading the document would turn the id 007 into 7, fail on Ruby's tags, and keep
    every attempt in memory.
    """
    import yaml

    damaged_error = UnreadableSubmissionError("damaged-download", create_message("file.damaged-list"))
    if file.size > _MAX_MANIFEST_BYTES:
        raise damaged_error
    path: _YamlPath = []
    values_by_anchor: dict[str | None, str] = {}  # Under None: the latest scalar without an anchor.
    try:
        for event in yaml.parse(file.read(file.size), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                path.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                if len(path) > _MAX_MANIFEST_DEPTH:
                    raise damaged_error
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                path.pop()
            elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent) and path:
                if isinstance(event, yaml.ScalarEvent):
                    values_by_anchor[event.anchor] = event.value
                value = values_by_anchor.get(event.anchor, "")
                if path[-1] is None:  # This scalar is a mapping's key.
                    path[-1] = value
                    continue
                yield path, value
            if path:  # A value has ended: advance to the next list item, or await the next key.
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
    except yaml.YAMLError as error:
        raise damaged_error from error
