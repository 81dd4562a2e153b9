"""The student to whom each file is attributed, in any layout of directories and zips."""

import pytest

from autograder.errors import ReglabError
from tests.collect.outcomes import build_authored_notebook, collect_outcomes
from tests.downloads import build_notebook, build_zip, write_files

# Each path is followed by the student it belongs to, and by the assignment if that is not the first.
LAYOUTS = {
    "stems": "s1.ipynb=s1 s.2.IPYNB=s.2 s3.ipynb.txt=s3 s4.json=s4",
    "a directory each": "s1/hw.ipynb=s1 s002/deep/er/hw.ipynb=s002",
    "sections of one": "a/anova.ipynb=a late/b/anova.ipynb=b mon/c/anova.ipynb=c mon/d/anova/anova.ipynb=d",
    "the same directory in each": "a/week/x.ipynb=a b/week/x.ipynb=b",
    "one student's directory": "s1/anova.ipynb=s1",
    "two assignments each": "a/anova.ipynb=a a/ridge.ipynb=a=2 b/anova.ipynb=b b/ridge.ipynb=b=2",
    "a directory per assignment": "hw1/a.ipynb=a hw1/b.ipynb=b hw2/a.ipynb=a=2 hw2/b.ipynb=b=2",
    "assignments first": "hw1/a/x.ipynb=a hw1/b/x.ipynb=b hw2/a/y.ipynb=a=2 hw2/b/y.ipynb=b=2",
    "students, then assignments": "a/anova/x.ipynb=a a/ridge/y.ipynb=a=2 b/anova/x.ipynb=b",
    "sections of students' directories": "mon/a/anova.ipynb=a mon/b/anova.ipynb=b tue/c/anova.ipynb=c",
    "sections": " ".join(f"{day}/{day[0]}{n}.ipynb={day[0]}{n}" for day in ("mon", "tue") for n in range(3)),
    "wrappers": "stats/autumn/a.ipynb=a stats/autumn/b.ipynb=b",
    "student numbers after a task": "x/hw_20300001.ipynb=hw_20300001 x/hw_20300002.ipynb=hw_20300002",
    "a course number in each directory": "a/stat_301_2030_hw.ipynb=a b/stat_301_2030_hw.ipynb=b",
    "a course number in each name": " ".join(f"stat_301_20{n}_x.ipynb=stat_301_20{n}_x" for n in range(3)),
    "a task number in each name": "hw_1_201_a.ipynb=hw_1_201_a hw_1_202_b.ipynb=hw_1_202_b",
    "a course number before two students": "stat_301_201_a.ipynb=stat_301_201_a stat_301_202_b.ipynb=stat_301_202_b",
    "section numbers": "st_1_201_x.ipynb=st_1_201_x st_1_202_x.ipynb=st_1_202_x st_2_203_x.ipynb=st_2_203_x",
    "one Canvas student's versions": "a_1001_5001_hw.ipynb=1001 a_1001_5002_hw-1.ipynb=1001",
    "numbered students": "hw1/01_a.ipynb=01_a hw1/02_b.ipynb=02_b hw2/01_a.ipynb=01_a=2 hw2/02_b.ipynb=02_b=2",
    "the names agree": "a/a.ipynb=a b/b.ipynb=b",
    "a Canvas group with a number": "team_2_1008_5008_hw.ipynb=1008 a_1001_5001_2030_hw.ipynb=1001",
    "a Canvas group among others": "g_2030_1008_55008_hw.ipynb=1008 a_1001_55001_hw.ipynb=1001",
    "a student imitates Moodle in Canvas": "a_31_501_B_32_assignsubmission_file_x.ipynb=31 b_32_502_x.ipynb=32",
    "copies": "a/anova.ipynb=a a/anova(3).ipynb=a b/anova.ipynb=b",
    "dates are no Canvas ids": "a_2030_11_hw.ipynb=a_2030_11_hw b.ipynb=b",
    "nor are course numbers": "a_301_2030_hw.ipynb=a_301_2030_hw b_301_2030_hw.ipynb=b_301_2030_hw",
    "anonymous Canvas": "anon_aB3x9_5001_hw.ipynb=aB3x9 LATE_anon_Zz9y8_5002_hw.ipynb=Zz9y8",
    "Canvas with numbers in names": "a_b_1001_5001_hw_1_2_x.ipynb=1001 _1002_5002_hw.ipynb=1002",
    "flat Moodle": "A_31_assignsubmission_file_hw.ipynb=31 B_32_assignsubmission_file_/hw.ipynb=32",
    "Blackboard without receipts": "H_1_a_x_attempt_2030-01-31-23-59-00_h.ipynb=a_x "
    "H_1_b_x_attempt_2030-01-31-23-59-00_h.ipynb=b_x",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("as_zip", [False, True])
def test_unambiguous_layout(tmp_path, layout, as_zip):
    items = [item.split("=") for item in LAYOUTS[layout].split()]
    files = {path: build_authored_notebook(path, *assignment) for path, _, *assignment in items}
    write_files(tmp_path, {"submissions.zip": build_zip(files)} if as_zip else files)
    actual = collect_outcomes(tmp_path / "submissions.zip" if as_zip else tmp_path)
    assert actual == sorted((student, path) for path, student, *_ in items)


# Each path is followed by its student under --student-from file, and under --student-from folder.
AMBIGUOUS_LAYOUTS = {
    "days": "monday/s1.ipynb=s1=monday monday/s2.ipynb=s2=monday tuesday/s3.ipynb=s3=tuesday",
    "renamed": "a/x.ipynb=x=a b/y.ipynb=y=b",
    "a section of one": "Tue/s1.ipynb=s1=Tue",
    "drafts": "a/hw.ipynb=hw=a a/final.ipynb=final=a b/mine.ipynb=mine=b",
    "late again": "a.ipynb=a=a b.ipynb=b=b late/a.ipynb=a=late",
    "a student imitates Moodle": "a/B_32_assignsubmission_file_x.ipynb=B_32_assignsubmission_file_x=a 32.ipynb=32=32",
    "a zip each": "a.zip/draft.ipynb=draft=a a.zip/final.ipynb=final=a b.ipynb=b=b",
}


@pytest.mark.parametrize("layout", AMBIGUOUS_LAYOUTS)
def test_ambiguous_layout_raises_with_both_namings(tmp_path, layout):
    items = [item.split("=") for item in AMBIGUOUS_LAYOUTS[layout].split()]
    files = {path: build_authored_notebook(path) for path, *_ in items if ".zip/" not in path}
    zip_members = {path.partition("/")[2]: build_authored_notebook(path) for path, *_ in items if ".zip/" in path}
    write_files(tmp_path, files | ({"a.zip": build_zip(zip_members)} if zip_members else {}))
    with pytest.raises(ReglabError, match=rf"(?s)--student-from file .*'{items[0][1]}'.*folder .*'{items[0][2]}'"):
        collect_outcomes(tmp_path)
    for index, student_from in enumerate(("file", "folder"), 1):
        assert collect_outcomes(tmp_path, student_from=student_from) == sorted((item[index], item[0]) for item in items)


@pytest.mark.parametrize("is_only_input", [True, False])
def test_zip_with_blank_and_answered_notebook_has_one_student(tmp_path, is_only_input):
    blank = build_notebook('labkit.start("anova")', "x = ...", 'grader.check("q1")', "blank")
    write_files(
        tmp_path,
        {
            "s1.zip": build_zip({"anova.ipynb": blank, "mine.ipynb": build_authored_notebook("x")}),
            "s2.ipynb": build_authored_notebook("y"),
        },
    )
    actual = collect_outcomes(tmp_path / "s1.zip" if is_only_input else tmp_path)
    assert actual[:2] == [("s1", "blank"), ("s1", "x")]


def test_class_zip_is_distinguished_from_student_zip(tmp_path):
    student_files = {"anova.ipynb": build_authored_notebook("x"), "ridge.ipynb": build_authored_notebook("y", 2)}
    class_files = {
        "w/a.ipynb": build_authored_notebook("x"),
        "w/b.zip": build_zip({"hw.ipynb": build_authored_notebook("y")}),
    }
    write_files(tmp_path, {"s1.zip": build_zip(student_files), "stats.zip": build_zip(class_files)})
    assert collect_outcomes(tmp_path / "s1.zip") == [("s1", "x"), ("s1", "y")]
    write_files(tmp_path, {"late.zip": build_zip({"s009.ipynb": build_authored_notebook("z")})})
    assert collect_outcomes(tmp_path / "late.zip") == [("s009", "z")]
    assert collect_outcomes(tmp_path / "stats.zip") == [("a", "x"), ("b", "y")]


@pytest.mark.parametrize("name", ["hw.ipynb", "anova.ipynb"])
@pytest.mark.parametrize("pattern", ["*", "*/*"])
def test_input_paths_with_equal_file_names_are_not_merged(tmp_path, name, pattern):
    write_files(tmp_path, {f"s1/{name}": build_authored_notebook("1"), f"s2/{name}": build_authored_notebook("2")})
    assert collect_outcomes(*tmp_path.glob(pattern)) == [("s1", "1"), ("s2", "2")]


@pytest.mark.parametrize("pattern", [".", "*", "*/*"])
def test_glob_gives_same_students_as_parent_directory(tmp_path, pattern):
    files = {
        "a/anova.ipynb": build_authored_notebook("a"),
        "a/ridge.ipynb": build_authored_notebook("a", 2),
        "b/mine.ipynb": build_authored_notebook("b"),
    }
    write_files(tmp_path, files)
    paths = [tmp_path] if pattern == "." else tmp_path.glob(pattern)
    assert collect_outcomes(*paths) == [("a", "a"), ("a", "a"), ("b", "b")]


def test_damaged_zip_is_reported_beside_notebook(tmp_path):
    write_files(
        tmp_path,
        {"a.ipynb": build_authored_notebook("a"), "a.zip": build_zip({"hw.ipynb": build_authored_notebook("b")})[:60]},
    )
    assert collect_outcomes(tmp_path) == [("a", "a"), ("a", "damaged-zip")]


STUDENT_PACKAGE_FILES = dict.fromkeys(
    (
        *("labkit/a.py", "tests/q1.py", "practice/a.py", "check.py", "checks.json", "table.csv", "README.md"),
        *("requirements.txt", ".github/workflows/a.yml", "env/pyvenv.cfg", "env/share/example.ipynb"),
        *(".ipynb_checkpoints/anova-checkpoint.ipynb", ".DS_Store", ".git/HEAD"),
    ),
    b"x",
)


def test_student_package_directory_has_one_student(tmp_path):
    package_files = {
        **STUDENT_PACKAGE_FILES,
        "anova.ipynb": build_authored_notebook("new"),
        "mine.zip": build_zip({"mine.ipynb": build_authored_notebook("old")}),
    }
    write_files(tmp_path, {"s1.zip": build_zip({f"anova/{name}": data for name, data in package_files.items()})})
    write_files(tmp_path / "s2", STUDENT_PACKAGE_FILES)
    assert collect_outcomes(tmp_path, student_from="folder") == [("s1", "new"), ("s1", "old"), ("s2", "no-notebook")]


def test_student_from_folder_keeps_inner_zips_separate(tmp_path):
    zips = {f"{student}.zip": build_zip({"anova.ipynb": build_authored_notebook(student)}) for student in "ab"}
    write_files(tmp_path, {"class.zip": build_zip(zips)})
    assert collect_outcomes(tmp_path / "class.zip", student_from="folder") == [("a", "a"), ("b", "b")]


@pytest.mark.parametrize("input_path", ["s1", "s1/anova"])
@pytest.mark.parametrize("other_name", ["anova-submission.zip", "ridge.ipynb"])
def test_directory_of_student_package_names_has_one_student(tmp_path, input_path, other_name):
    other_content = (
        build_zip({"anova.ipynb": build_authored_notebook("x")})
        if other_name.endswith(".zip")
        else build_authored_notebook("x", 2)
    )
    write_files(tmp_path / input_path, {"anova.ipynb": build_authored_notebook("x"), other_name: other_content})
    assert collect_outcomes(tmp_path / input_path) == [("s1", "x"), ("s1", "x")]


def test_blank_student_package_does_not_imply_student_directory(tmp_path):
    blank = build_notebook('labkit.start("anova")', "x = ...", 'grader.check("q1")')
    write_files(
        tmp_path,
        {
            "mon/anova.ipynb": blank,
            "mon/s1.ipynb": build_authored_notebook("1"),
            "tue/s2.ipynb": build_authored_notebook("2"),
        },
    )
    with pytest.raises(ReglabError, match="two ways"):
        collect_outcomes(tmp_path)


def test_numbered_copies_of_student_package_are_ambiguous(tmp_path):
    write_files(
        tmp_path, {"anova.ipynb": build_authored_notebook("a"), "anova (1).ipynb": build_authored_notebook("b")}
    )
    with pytest.raises(ReglabError, match="two ways"):
        collect_outcomes(tmp_path)


def test_pdf_is_reported_despite_notebook_for_other_assignment(tmp_path):
    files = {f"hw{n}/{student}.ipynb": build_authored_notebook(student, n) for n in (1, 2) for student in "ab"}
    write_files(tmp_path, files | {"hw1/c.ipynb": build_authored_notebook("c"), "hw2/c.pdf": b"%PDF"})
    assert collect_outcomes(tmp_path)[-2:] == [("c", "c"), ("c", "not-a-notebook")]


def test_course_files_are_not_students(tmp_path):
    write_files(
        tmp_path,
        {**STUDENT_PACKAGE_FILES, "index.html": b"<html>", "s1.ipynb": build_authored_notebook("1"), "s1.pdf": b"%PDF"},
    )
    assert collect_outcomes(tmp_path) == [("s1", "1")]


def test_cloned_repositories_are_named_by_directory(tmp_path):
    for login in ("s-001", "t002"):
        write_files(tmp_path / f"hw-1-{login}", {**STUDENT_PACKAGE_FILES, "hw.ipynb": build_authored_notebook(login)})
    assert collect_outcomes(tmp_path) == [(f"hw-1-{login}", login) for login in ("s-001", "t002")]


def test_skipped_and_repeated_paths(tmp_path):
    write_files(
        tmp_path,
        {
            "a.ipynb": build_authored_notebook("a"),
            "out/report.html": b"<html>",
            "out/in/b.ipynb": build_authored_notebook("b"),
        },
    )
    skip = [tmp_path / "out"]
    assert collect_outcomes(tmp_path, tmp_path / "a.ipynb", tmp_path, skip=skip) == [("a", "a")]
    assert collect_outcomes(tmp_path, tmp_path / "out/in", skip=skip, student_from="file") == [("a", "a"), ("b", "b")]
