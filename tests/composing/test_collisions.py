"""Names, files and settings that collide across lessons."""

import pytest

from autograder.composing.identifiers import Renamer
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from tests.composing.sources import compose, create_code, create_prose, create_question, write_lesson
from tests.course.masters import edit_notebook, write_master
from tests.own_course import PLOTS_CSV
from tests.probe_lessons import MASTER as PROBE_MASTER

READ_PLOTS = create_code('import pandas as pd\n\nplots = pd.read_csv("plots.csv")')
TOTAL_CHECKS = """\
hint("`total` adds `plots.crop`.")
mistake("mean", replace='plots["crop"].sum', by='plots["crop"].mean', say="`total` is no mean.")
step("total", say="the sum of `plots`")
conclusion("it is positive", "total > 0")"""
TOTAL = create_question("total", 'plots["crop"].sum()', "Read plots.csv.", TOTAL_CHECKS)


def write_colliding_lessons(root, arguments=""):
    """Write the lessons a and b, which have the same names for everything, but different tables."""
    write_lesson(root, "a", READ_PLOTS, TOTAL, arguments='data=["plots.csv"]')
    write_lesson(root, "b", READ_PLOTS, TOTAL, arguments=f'data=["plots.csv"], {arguments}')
    write_atomically(root / "data" / "b" / "plots.csv", "\n".join(PLOTS_CSV.split("\n")[:20]), durable=False)
    write_atomically(root / "data" / "b" / "plots.py", 'CREDIT = "A farm"', durable=False)


def test_colliding_names_are_renamed_everywhere(tmp_path):
    write_colliding_lessons(tmp_path)
    composition, lesson = compose(tmp_path, "a b")
    question = lesson.questions[1]
    assert [answer.name for answer in lesson.answers] == ["total", "total_2"]
    assert [(dataset.name, dataset.credit) for dataset in lesson.datasets] == [
        ("plots.csv", ""),
        ("plots_2.csv", "A farm"),
    ]
    assert 'plots_2 = pd.read_csv("plots_2.csv")' in lesson.starter_lines
    assert lesson.blocks[-3].text["en"] == "Set `total_2`. Read plots_2.csv."
    assert question.hint["en"] == "`total_2` adds `plots_2.crop`."
    (mistake,), (step,), (conclusion,) = question.mistakes, question.steps, question.conclusions
    assert (mistake.name, mistake.message["en"]) == ("mean-2", "`total_2` is no mean.")
    assert mistake.edits == (('plots_2["crop"].sum', 'plots_2["crop"].mean'),)
    assert (step.fragment, step.description["en"]) == ("total_2", "the sum of `plots_2`")
    assert conclusion.expression == "total_2 > 0"
    assert composition.notes == ["Renamed in b: plots.csv to plots_2.csv, total to total_2, plots to plots_2."]


def test_equal_definitions_keep_their_name_and_unused_files_are_left_out(tmp_path):
    for name in ("notes.txt", "map.png"):
        write_atomically(tmp_path / "data" / name, "text", durable=False)
    write_lesson(tmp_path, "a", READ_PLOTS, TOTAL, arguments='data=["plots.csv"]')
    other = create_question("text", 'open("notes.txt").read()', "![](map.png)")
    write_lesson(tmp_path, "b", READ_PLOTS, TOTAL, other, arguments='data=["plots.csv", "notes.txt", "map.png"]')
    composition, _ = compose(tmp_path, "a b:q1")
    assert list(composition.files) == ["plots.csv"]
    assert composition.notes == ["Renamed in b: total to total_2."]


def test_variable_does_not_shadow_another_lessons_builtin(tmp_path):
    write_lesson(tmp_path, "a", create_code("sum = 3"), create_question("first", "sum + 1"))
    write_lesson(tmp_path, "b", create_question("second", "sum([1, 2])"))
    assert compose(tmp_path, "a b")[0].notes == ["Renamed in a: sum to sum_2."]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('f = g(f, f=f.f, h="f")  # f', 'f_2 = g(f_2, f=f_2.f, h="f")  # f'),
        ('print(f"f {f:.2f} {f!r:>5} {g[1:f]} {{f}}")', 'print(f"f {f_2:.2f} {f_2!r:>5} {g[1:f_2]} {{f}}")'),
        ("def own(f=1):\n    return own(f=f)", "def own(f_2=1):\n    return own(f_2=f_2)"),
        ('""" # BEGIN PROMPT\nf = ...\n""" # END PROMPT', '""" # BEGIN PROMPT\nf_2 = ...\n""" # END PROMPT'),
        ("import util\nfrom util import g\nutil.g()", "import util_2 as util\nfrom util_2 import g\nutil.g()"),
        ('open("images/a.png"), table["images"]', 'open("images_2/a.png"), table["images"]'),
    ],
)
def test_renaming_changes_only_variables_and_paths(code, expected):
    renamer = Renamer({"f": "f_2"}, {"util.py": "util_2.py", "images": "images_2"}, frozenset({"own"}))
    assert renamer.rename_code(code) == expected


def test_unperturbed_lesson_leaves_the_others_table_perturbed(tmp_path):
    write_colliding_lessons(tmp_path, 'perturb=False, seed=4, requirements=["sympy"], timeout=90')
    _, lesson = compose(tmp_path, "a b")
    assert [dataset.name for dataset in lesson.datasets] == ["plots.csv"]
    assert [file.name for file in lesson.verbatim_files] == ["plots_2.csv"]
    assert [answer.fixed for answer in lesson.answers] == [False, True]
    assert (lesson.seed, lesson.requirements, lesson.cell_timeout) == (4, ("sympy",), 90)


@pytest.mark.parametrize(
    ("first_arguments", "second_arguments", "message"),
    [
        ('languages=["ko"]', "", "share no language: a has ko; b has en"),
        ('requirements=["sympy==1.12"]', 'requirements=["SymPy>=1.13"]', "a requires sympy==1.12 and b requires"),
    ],
)
def test_incompatible_lessons_are_refused(tmp_path, first_arguments, second_arguments, message):
    write_lesson(tmp_path, "a", create_question("first", "1"), arguments=first_arguments)
    write_lesson(tmp_path, "b", create_question("second", "2"), arguments=second_arguments)
    with pytest.raises(ReglabError, match=message):
        compose(tmp_path, "a b")


def test_translation_does_not_reach_another_lessons_string(tmp_path):
    arguments = 'languages=["ko"], in_code={"ko": {"crop": "수확", "Size {size}": "크기 {size}"}}'
    write_lesson(tmp_path, "a", create_question("size", 'len({"crop": 1})'), arguments='languages=["ko"]')
    labels = create_code('print("crop", f"Size {size}")')
    write_lesson(tmp_path, "b", create_question("size", "2"), labels, arguments=arguments)
    assert compose(tmp_path, "a b")[1].source_translations == {"ko": {"Size {size_2}": "크기 {size_2}"}}


def test_pasted_image_makes_the_master_a_notebook(tmp_path):
    attachments = {"map.png": {"image/png": "AAAA"}}
    master = write_lesson(
        tmp_path, "a", create_prose("![](attachment:map.png)"), create_question("x", "1"), suffix=".ipynb"
    )
    edit_notebook(master, lambda notebook: notebook["cells"][1].update(attachments=attachments))
    _, lesson = compose(tmp_path, "a")
    assert (lesson.master.name, lesson.blocks[0].attachments) == ("master.ipynb", attachments)


@pytest.mark.slow
def test_colliding_lessons_with_tests_and_seeds_build(tmp_path, run_cli):
    """The build raises an error unless the solution earns every point, which here depends on each lesson's seed."""
    write_colliding_lessons(tmp_path, "perturb=False, seed=1")
    for assignment_id in ("c", "d"):
        write_master(tmp_path, PROBE_MASTER, assignment_id=assignment_id)
    seeded_test = create_code("test_case()\nassert round(draw, 4) == 0.436", ["test"])
    prompt, solution = create_prose("### Draw", ["question"]), create_code("draw = np.random.rand()  # SOLUTION")
    write_lesson(tmp_path, "e", create_code("import numpy as np"), prompt, solution, seeded_test, arguments="seed=2")
    output = run_cli("compose", "hw", "a", "b", "c:q1,q2", "d:q1,q2", "e", "--title", "Homework")
    assert "square to square_2" in output
    assert "files changed" in run_cli("build", "hw")
