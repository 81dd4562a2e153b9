"""Which documents form a cluster, and how similar.csv and similar.html list it."""

import random
import unicodedata
from dataclasses import replace

import pytest

from autograder.reports.similarity_report import write_similarity_report
from autograder.similarity.clusters import find_clusters
from autograder.similarity.features import extract_ngrams, extract_statements
from tests.similarity.measure import create_documents, get_starter_content, load_students
from tests.support import COURSE
from tests.workspace import read_csv_rows

LESSON_ID = "02-interaction"
ESSAY = (
    "My grandmother kept bees, and she always said that a hive near clover behaves unlike one near heather. "
    "Television is the hive here and radio is the meadow, so one number cannot tell the manager how much honey to "
    "expect, and nobody moved any hives at random."
)
SHORT_CODE = 'fit = smf.ols("Sales ~ TV * Radio", training).fit()\ninteraction_coefs = fit.params'
UNUSUAL_CODE = "\n".join(f"value_{number} = ads.TV.shift({number}).cumsum() % {number + 7}" for number in range(20))


@pytest.fixture(scope="module")
def classmates():
    """Students who worked alone, without g01 and h01, the false positive of `measure_detection`."""
    students = [student for student in load_students(LESSON_ID) if "copy_of" not in student]
    return [student for student in students if student["id"] not in ("g01", "h01")][:60]


def create_student(student_id, source="", essay="", **fields):
    return {"id": student_id, "code": {"q1": source}, "essay": essay, **fields}


def create_copies(count, source="", essay=""):
    return [create_student(f"c{number}", source, essay) for number in range(count)]


def cluster_students(students):
    return find_clusters(create_documents(LESSON_ID, students), get_starter_content(LESSON_ID))


def list_members(clusters):
    return [{document.student_id for document in cluster.documents} for cluster in clusters]


def get_ids(students):
    return {student["id"] for student in students}


@pytest.mark.parametrize("count", [2, 13, 60])
@pytest.mark.parametrize(("source", "essay"), [(SHORT_CODE, "It depends."), ("", ESSAY), (UNUSUAL_CODE, ESSAY)])
def test_class_of_identical_notebooks_is_one_cluster(count, source, essay):
    students = create_copies(count, source, essay)
    (cluster,) = cluster_students(students)
    assert list_members([cluster]) == [get_ids(students)]
    assert [link.is_identical for link in cluster.links] == [True] * (count - 1)


def test_long_identical_code_is_listed_in_class_of_two():
    assert list_members(cluster_students(create_copies(2, UNUSUAL_CODE))) == [{"c0", "c1"}]


@pytest.mark.parametrize("count", [2, 13, 60])
@pytest.mark.parametrize("changed_word_count", [0, 3])
def test_shared_essay_forms_one_cluster_of_any_size(classmates, count, changed_word_count):
    generator = random.Random(count)
    copiers = []
    for student in classmates[:count]:
        words = ESSAY.split()
        for index in generator.sample(range(len(words)), changed_word_count):
            words[index] = f"{student['id']}word{index}"
        copiers.append(student | {"essay": " ".join(words)})
    assert list_members(cluster_students(copiers + classmates[count:])) == [get_ids(copiers)]


def test_identical_essay_of_ten_words_is_listed_and_shorter_one_is_not(classmates):
    for word_count, expected_cluster_count in ((10, 1), (9, 0)):
        essay = " ".join(ESSAY.split()[:word_count])
        students = [student | {"essay": essay} for student in classmates[:2]]
        assert len(cluster_students(students + classmates[2:10])) == expected_cluster_count


@pytest.mark.parametrize("count", [13, 60])
def test_renamed_unusual_code_forms_one_cluster(classmates, count):
    copiers = [
        create_student(f"c{number}", UNUSUAL_CODE.replace("value", f"name{number}") + f"\nextra = {number}")
        for number in range(count)
    ]
    assert list_members(cluster_students(classmates + copiers)) == [get_ids(copiers)]


@pytest.mark.parametrize("count", [2, 3, 30])
def test_short_convergent_code_is_not_listed(classmates, count):
    assert cluster_students(create_copies(count, SHORT_CODE)) == []
    assert cluster_students([student | {"code": {"q1": SHORT_CODE}} for student in classmates[:count]]) == []


def test_code_of_whole_class_is_not_listed(classmates):
    assert cluster_students([classmates[0] | {"id": f"s{number}", "essay": ""} for number in range(30)]) == []
    assert cluster_students([student | {"code": classmates[0]["code"]} for student in classmates[:30]]) == []


@pytest.mark.parametrize("count", [5, 30])
def test_code_of_most_of_class_is_not_listed(classmates, count):
    majority = [student | {"code": classmates[0]["code"]} for student in classmates[:count]]
    assert cluster_students([*majority, create_student("other", UNUSUAL_CODE)]) == []


def test_independent_students_are_not_listed_in_classes_of_two(classmates):
    assert [pair for pair in zip(classmates[::2], classmates[1::2], strict=True) if cluster_students(pair)] == []


@pytest.mark.parametrize("language", ["en", "ko"])
def test_starter_content_and_blank_work_are_not_listed(classmates, language):
    lesson = COURSE.get_lesson(LESSON_ID)
    prompt = max((block.text[language] for block in lesson.blocks if block.role == "prompt"), key=len)
    source = "\n".join([*(f"{answer.name} = ..." for answer in lesson.answers), *lesson.starter_lines[:8]])
    for students in (create_copies(2), create_copies(2, source, prompt), create_copies(2, source, "No idea.")):
        assert cluster_students(students) == cluster_students(students + classmates[:5]) == []


def test_team_counts_as_one_author(tmp_path):
    team = [create_student(name, UNUSUAL_CODE, ESSAY, path="team.ipynb") for name in ("a", "b", "c")]
    assert cluster_students(team) == []
    write_similarity_report(tmp_path, cluster_students([*team, create_student("d", essay=ESSAY)]), {})
    rows = read_csv_rows(tmp_path / "similar.csv")
    assert [(row["student"], row["other"]) for row in rows] == [("a", "d"), ("b", "d"), ("c", "d")]


def test_earlier_work_is_linked_only_to_another_present_student():
    first, second, third = create_documents(LESSON_ID, create_copies(3, essay=ESSAY))
    earlier = [replace(document, earlier_directory="old", path=f"old:{document.path}") for document in (first, second)]
    starter = get_starter_content(LESSON_ID)
    assert find_clusters(earlier, starter) == find_clusters([first, earlier[0]], starter) == []
    assert list_members(find_clusters([third, *earlier], starter)) == [{"c0", "c1", "c2"}]


@pytest.mark.parametrize("form", ["NFD", "NFKC", "NFKD"])
def test_features_do_not_depend_on_normal_form(form):
    text = "Le café naïve a un R² de ½, 라디오 광고비가 기울기를 바꾼다"
    source = 'résidu = ads["판매량"].mean()\n기울기 = résidu * 2'
    assert [ngram.text for ngram in extract_ngrams(unicodedata.normalize(form, text))] == [
        ngram.text for ngram in extract_ngrams(text)
    ]
    assert list(extract_statements(unicodedata.normalize(form, source), {"판매량"})) == list(
        extract_statements(source, {"판매량"})
    )
    copy = create_student("b", unicodedata.normalize(form, source), unicodedata.normalize(form, text))
    assert cluster_students([create_student("a", source, text), copy])[0].links[0].is_identical


def test_outputs_list_every_student_in_linear_space(tmp_path):
    students = [create_student(f"c{number}", essay=f"{ESSAY} Signed, number {number}.") for number in range(1000)]
    page_paths = {(LESSON_ID, student_id): f"feedback/{student_id}.html" for student_id in get_ids(students)}
    write_similarity_report(tmp_path, cluster_students(students), page_paths)
    rows = read_csv_rows(tmp_path / "similar.csv")
    assert list(rows[0]) == ["assignment", "student", "other", "reason"] and len(rows) == 999
    assert {row[column] for row in rows for column in ("student", "other")} == get_ids(students)
    page = (tmp_path / "similar.html").read_text(encoding="utf-8")
    assert "1000 students with similar work" in page and len(page) < 100 * len(students)
    assert all(f'href="{path}"' in page for path in page_paths.values())
