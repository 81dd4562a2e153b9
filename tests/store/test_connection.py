"""The errors of `open_store` name their cause, and leave the database unchanged."""

import re
import sqlite3
from contextlib import closing

import pytest

from autograder.errors import ReglabError
from autograder.store.connection import open_store


@pytest.mark.parametrize(
    ("statement", "parameters"),
    [("SELECT ?", []), ("INSERT INTO settings VALUES (NULL)", []), ("SELECT absent FROM settings", [])],
    ids=["binding", "constraint", "column"],
)
def test_programming_error_is_not_reported_as_corruption(tmp_path, statement, parameters):
    with pytest.raises(ReglabError, match="bug in reglab") as raised, open_store(tmp_path) as store:
        store._database.execute(statement, parameters)
    assert not re.search("damaged|delete", str(raised.value), re.IGNORECASE)


def test_corrupt_database_is_unchanged_and_deletion_is_not_advised(tmp_path):
    path = tmp_path / ".reglab/store.sqlite"
    path.parent.mkdir()
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(ReglabError, match=r"is damaged.*backup") as raised, open_store(tmp_path):
        pass
    assert "delete" not in str(raised.value).lower()
    assert path.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize(("text", "cause"), [('{"later_field": 1}', "later_field"), ("", "Expecting value")])
def test_unreadable_record_raises_and_is_kept(tmp_path, text, cause):
    with open_store(tmp_path):
        pass
    path = tmp_path / ".reglab/store.sqlite"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE settings SET json = ?", [text])
    with pytest.raises(ReglabError, match=cause), open_store(tmp_path):
        pass
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT json FROM settings").fetchall() == [(text,)]
