"""The work that `write_release` does. The zips' contents are tested with the programs that read them."""

from autograder.build import data_sampling, student_package
from autograder.build.key_generation import build_answer_key
from autograder.labkit.checks.enums import DatasetKind
from autograder.release.zips import write_release
from tests.support import SECRET, TINY_COURSE


def test_release_builds_each_answer_key_once(harness, tmp_path, monkeypatch):
    built_kinds = []

    def build_and_record_key(*arguments):
        answer_key = build_answer_key(*arguments)
        built_kinds.append(answer_key.dataset_kind)
        return answer_key

    for module in (data_sampling, student_package):
        monkeypatch.setattr(module, "build_answer_key", build_and_record_key)
    write_release(
        TINY_COURSE.get_lesson("line"), harness.runner, tmp_path, data="stand-in", language=None, secret=SECRET
    )
    assert sorted(built_kinds) == sorted(DatasetKind)
