"""The commands `compose` and `list ID`, and the term that the manual proposes."""

import re
import shlex

import pytest

from autograder.course.discovery import Course
from tests.composing.sources import create_question, write_lesson
from tests.support import ROOT, SECRET

MANUAL = (ROOT / "docs" / "composing.md").read_text(encoding="utf-8")
TERM_COMMANDS = [shlex.split(line)[1:] for line in re.search(r"```sh\n(.*?)\n```", MANUAL, re.DOTALL)[1].split("\n")]


def read_files(root):
    return {path: path.read_bytes() if path.is_file() else None for path in root.rglob("*")}


def test_manual_shows_the_actual_output(run_cli, tmp_path):
    command, expected_output = re.search(r"\$ reglab (compose .*?)\n(.*?)```", MANUAL, re.DOTALL).groups()
    assert run_cli(*shlex.split(command)).split() == expected_output.split()
    assert {path.name for path in (tmp_path / "data" / "hw1").iterdir()} == {"Advertising.csv", "advertising.py"}
    assert Course(tmp_path).get_lesson("hw1").languages == ("en", "ko")


def test_own_and_bundled_lessons_mix_in_their_common_language(run_cli, tmp_path, monkeypatch):
    write_lesson(tmp_path, "own", create_question("first", "1"), create_question("second", "first + 1"))
    monkeypatch.chdir(tmp_path / "data")
    assert re.search(r"q2 +1 +3 +q1 +Find second", run_cli("list", "own"))
    assert re.search(r"q10 +4 written +11 +q6,q7 +When the criteria disagree\s+selection", run_cli("list", "05"))
    assert "05-adjusted-r2" in run_cli("list")
    assert "added, since q2 needs `first`" in run_cli("compose", "hw", "own:q2", "05:q2", "--title", "Homework")
    lesson = Course(tmp_path).get_lesson("hw")
    assert [answer.name for answer in lesson.answers] == ["first", "second", "adjusted_by_formula"]
    assert not re.search("[가-힣]", lesson.master.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hw own:q2", "own has the questions q1 to q1, and not q2"),
        ("hw own:q0", "and not q0"),
        ("hw own:", "must be a question such as q2"),
        ("hw own:q3-q1", "must be a question such as q2"),
        ("hw :q1", "must begin with a lesson's id"),
        ("hw missing", "There is no assignment 'missing'"),
        ("hw own --lang ko", "are not all in ko"),
        ("hw own --title-in ko 숙제", "A title is given in ko"),
        ("../hw own", "must be at most 64 letters"),
        ("other own", "pass --force"),
        ("own own --force", "would replace its own source"),
    ],
)
def test_bad_command_changes_nothing(run_cli, tmp_path, arguments, message):
    for assignment_id in ("own", "other"):
        write_lesson(tmp_path, assignment_id, create_question("first", "1"))
    files = read_files(tmp_path)
    assert message in run_cli("compose", *arguments.split(), "--title", "Homework", status=2)
    assert read_files(tmp_path) == files


def test_force_replaces_the_master_and_its_data(run_cli, tmp_path):
    run_cli("compose", "hw", "10:q4", "--title", "Old")
    run_cli("compose", "hw", "05:q2", "--title", "New", "--title-in", "ko", "새 숙제", "--force")
    assert Course(tmp_path).get_lesson("hw").title == {"en": "New", "ko": "새 숙제"}
    assert not (tmp_path / "data" / "hw" / "engel.csv").exists()


def test_mistake_that_changed_only_an_omitted_question_is_left_out(run_cli, tmp_path):
    checks = (
        'mistake("sign", replace="(part := 3)", by="(part := -3)", say="No.")\n'
        'mistake("cube", replace="** 2", by="** 3", say="No.")'
    )
    write_lesson(
        tmp_path, "own", create_question("square", "(part := 3) ** 2", checks=checks), create_question("x", "part")
    )
    output = run_cli("compose", "hw", "own:q1", "--title", "Homework")
    assert "Left out the mistake 'sign' of own:q1, since it changes no answer here." in output
    assert [mistake.name for mistake in Course(tmp_path).get_lesson("hw").mistakes] == ["cube"]


@pytest.mark.slow
def test_term_has_six_short_homeworks_and_a_midterm(run_cli):
    outputs = {command[1]: run_cli(*command) for command in TERM_COMMANDS if command[0] == "compose"}
    minutes = {name: int(re.search(r"Estimated minutes: (\d+)", output)[1]) for name, output in outputs.items()}
    assert 70 <= minutes.pop("midterm") <= 80
    assert len(minutes) == 6
    assert all(35 <= value <= 45 for value in minutes.values()), minutes
    sources = re.findall(r"\d\d-[\w-]+:q\d+ ", "".join(outputs.values()))
    assert len(sources) == len(set(sources)) > 30


@pytest.mark.exhaustive
def test_term_builds_and_releases(run_cli, tmp_path, monkeypatch):
    monkeypatch.setenv("REGLAB_SECRET", SECRET)
    for command in TERM_COMMANDS:
        run_cli(*command)
    assert len(list(tmp_path.glob("release/*/student.zip"))) == 7
