"""Sampling of perturbed data, and the secret that seeds it."""

import json

from autograder.build.data_sampling import load_secret, sample_dataset
from autograder.labkit.checks.enums import DatasetKind
from tests.support import TINY_COURSE


def test_hidden_data_depend_only_on_the_secret(harness):
    lesson = TINY_COURSE.get_lesson("line")
    first, repeated, other = (
        sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN, secret).files for secret in ("a", "a", "b")
    )
    practice = sample_dataset(lesson, harness.runner, DatasetKind.PRACTICE, "a").files
    assert first == repeated
    assert len({json.dumps(files) for files in (first, other, practice, lesson.load_shipped_data().files)}) == 4


def test_secret_is_generated_once_per_file(tmp_path, monkeypatch):
    monkeypatch.delenv("REGLAB_SECRET", raising=False)
    assert load_secret(tmp_path / "a") == load_secret(tmp_path / "a") != load_secret(tmp_path / "b")
