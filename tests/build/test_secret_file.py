"""The file in which a results directory keeps its secret."""

import os
import stat

import pytest

from autograder.build.data_sampling import load_secret
from autograder.errors import ReglabError


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits.")
def test_secret_is_never_readable_by_other_users(tmp_path, monkeypatch):
    monkeypatch.delenv("REGLAB_SECRET", raising=False)
    modes, fsync = [], os.fsync

    def record_mode(descriptor):
        modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", record_mode)
    previous_umask = os.umask(0)
    try:
        secret = load_secret(tmp_path / "secret")
    finally:
        os.umask(previous_umask)
    assert modes == [0o600]
    assert load_secret(tmp_path / "secret") == secret


def test_empty_secret_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.delenv("REGLAB_SECRET", raising=False)
    (tmp_path / "secret").write_text("\n", encoding="utf-8")
    with pytest.raises(ReglabError, match="is empty"):
        load_secret(tmp_path / "secret")
