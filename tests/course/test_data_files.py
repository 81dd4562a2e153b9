"""The selection of files by `data` and `grader_data`."""

import pytest

from autograder.course import data_files
from autograder.errors import ReglabError
from tests.own_course import PLOTS_CSV, create_course

MASTER = """# %% tags=["lesson"]
lesson(title="Files", topics="", {arguments})

# %% [markdown] tags=["question"]
# ### One

# %%
one = 1  # SOLUTION

# %% tags=["checks"]
answer("one", points=1)
"""
FAILING_PLUGIN = "raise RuntimeError('executed as a plugin')"


def create_lesson(directory, arguments, files):
    return create_course(directory, "hw", MASTER.format(arguments=arguments), files).get_lesson("hw")


def test_entries_are_found_in_lesson_directory_first(tmp_path):
    files = {"a.txt": "shared", "hw/a.txt": "own", "b.txt": "b", "hw/d/e/c.txt": "c", "hw/d/__pycache__/c.pyc": ""}
    lesson = create_lesson(tmp_path, 'data=["a.txt", "./b.txt", "d/"]', files)
    assert lesson.load_shipped_data().files == {"a.txt": b"own", "b.txt": b"b", "d/e/c.txt": b"c"}


@pytest.mark.parametrize("arguments", ["", 'data=["a.txt"]', 'data=["a.csv"], perturb=False', 'grader_data=["a.csv"]'])
def test_lesson_without_perturbed_table_is_not_perturbed(tmp_path, arguments):
    assert not create_lesson(tmp_path, arguments, {"a.txt": "", "a.csv": PLOTS_CSV}).is_perturbed


def test_unperturbed_table_keeps_its_bytes_and_runs_no_plugin(tmp_path):
    content = b"\xef\xbb\xbfx;x\r\n1,5;\xff\r\nTotal;2"
    lesson = create_lesson(tmp_path, 'data=["a.csv"], perturb=False', {"a.csv": content, "a.py": FAILING_PLUGIN})
    assert lesson.load_shipped_data().files == lesson.load_real_data(None).files == {"a.csv": content}


def test_listed_module_beside_perturbed_table_is_not_a_plugin(tmp_path):
    lesson = create_lesson(tmp_path, 'data=["d"]', {"d/Plots.csv": PLOTS_CSV, "d/plots.py": FAILING_PLUGIN})
    files = lesson.combine_data(dataset.sample_perturbed_table(b"") for dataset in lesson.datasets).files
    assert files["d/plots.py"] == FAILING_PLUGIN.encode()
    assert files["d/Plots.csv"] != lesson.load_shipped_data().files["d/Plots.csv"]


def test_file_in_both_lists_is_for_the_grader_only(tmp_path):
    lesson = create_lesson(tmp_path, 'data=["d"], grader_data=["d/b.csv"]', {"d/a.txt": "", "d/b.csv": ""})
    assert {file.name: file.is_grader_only for file in lesson.data_files} == {"d/a.txt": False, "d/b.csv": True}


def test_fingerprint_depends_on_names_and_contents_in_a_directory(tmp_path):
    variants = [{"d/a": "1"}, {"d/a": "1"}, {"d/a": "2"}, {"d/b": "1"}]
    fingerprints = [
        create_lesson(tmp_path / str(index), 'data=["d"]', files).compute_fingerprint()
        for index, files in enumerate(variants)
    ]
    assert fingerprints[0] == fingerprints[1] and len(set(fingerprints)) == 3


@pytest.mark.parametrize("entry", ["../solutions/hw/master.py", "d/../../x", "/x", "C:/x", "d\\a", ".", ""])
def test_path_outside_data_directory_is_rejected(tmp_path, entry):
    with pytest.raises(ReglabError, match=r"master.py:2: .* must be a relative path inside the data directory"):
        create_lesson(tmp_path, f"data=[{entry!r}]", {"d/a": ""})


@pytest.mark.parametrize(
    "name", ["labkit/a.py", "labkit.py", "Check.py", "checks.json", "tests/q1.py", "practice/a.csv", "hw.ipynb"]
)
@pytest.mark.parametrize("parameter", ["data", "grader_data"])
def test_reserved_path_is_rejected(tmp_path, parameter, name):
    with pytest.raises(ReglabError, match=f"{name!r} collides with a path that reglab writes"):
        create_lesson(tmp_path, f"{parameter}=[{name.partition('/')[0]!r}]", {name: ""})


@pytest.mark.parametrize(("limit_name", "message"), [("MAX_FILE_COUNT", "2 files"), ("MAX_TOTAL_BYTES", "MiB")])
def test_data_over_a_limit_are_rejected(tmp_path, monkeypatch, limit_name, message):
    monkeypatch.setattr(data_files, limit_name, 1)
    with pytest.raises(ReglabError, match=f"{message}, and the limit is"):
        create_lesson(tmp_path, 'data=["d"]', {"d/a": "1", "d/b": "2"})
