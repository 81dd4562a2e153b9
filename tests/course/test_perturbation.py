"""The default perturbation of integers, categories and keys, in CSV, Excel and Stata files."""

import io

import numpy as np
import pandas as pd
import pytest

from autograder.build.artifact_diff import have_close_tables
from autograder.course.datasets import BinaryDataset, Dataset
from autograder.errors import ReglabError

ROW_COUNT = 200


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "patient_id": rng.choice(10**6, ROW_COUNT, replace=False),
            "age": rng.integers(18, 90, ROW_COUNT),
            "bmi": rng.normal(27, 4, ROW_COUNT),
            "visits": rng.poisson(2, ROW_COUNT),
            "ward": ["rare", *rng.choice(["east", "west"], ROW_COUNT - 1)],
            "sick": rng.binomial(1, 0.3, ROW_COUNT),
        }
    )


def sample_csv(directory, table, seed=b"", **options):
    table.to_csv(directory / "table.csv", index=False)
    return Dataset(directory / "table.csv").sample_perturbed_table(seed, **options).content


def sample_table(directory, table, seed=b"", **options):
    return pd.read_csv(io.StringIO(sample_csv(directory, table, seed, **options)))


def assert_is_valid_sample(sample, table):
    assert sample.dtypes.equals(table.dtypes)
    assert sample.patient_id.equals(table.patient_id)
    assert sample.age.between(table.age.min(), table.age.max()).all()
    for name in ("visits", "ward", "sick"):
        assert set(sample[name]) == set(table[name])
    for name in table.columns.drop("patient_id"):
        assert not sample[name].equals(table[name])


@pytest.mark.parametrize("seed", range(5))
def test_columns_change_and_keep_types_and_categories(tmp_path, patients, seed):
    assert_is_valid_sample(sample_table(tmp_path, patients, bytes([seed])), patients)


@pytest.mark.parametrize(("dtype", "pattern"), [("Int64", r"\d+"), ("float64", r"\d+\.0")])
def test_whole_numbers_with_missing_values_keep_their_format(tmp_path, patients, dtype, pattern):
    table = patients.assign(age=patients.age.astype(dtype).mask(patients.index % 7 == 0))
    ages = pd.read_csv(io.StringIO(sample_csv(tmp_path, table)), dtype=str).age
    assert ages.isna().equals(table.age.isna())
    assert ages.dropna().str.fullmatch(pattern).all()
    assert ages.astype(float).mean() != table.age.mean()


def test_odds_ratio_changes_without_a_continuous_column(tmp_path, patients):
    def compute_odds_ratio(table):
        (a, b), (c, d) = pd.crosstab(table.ward == "east", table.sick).to_numpy()
        return a * d / (b * c)

    table = patients[["ward", "sick"]]
    ratios = [compute_odds_ratio(sample_table(tmp_path, table, bytes([seed]))) for seed in range(5)]
    assert len({compute_odds_ratio(table), *ratios}) == 6


def test_categories_stay_without_resampling(tmp_path, patients):
    sample = sample_table(tmp_path, patients, allows_resampling=False)
    assert [name for name in patients if not np.array_equal(sample[name], patients[name])] == ["age", "bmi"]


def test_integer_total_stays_the_sum_of_its_parts(tmp_path):
    parts = pd.DataFrame(np.random.default_rng(0).integers(50, size=(ROW_COUNT, 2)), columns=["a", "b"])
    sample = sample_table(tmp_path, parts.assign(total=parts.a + parts.b))
    assert sample.total.equals(sample.a + sample.b) and sample.total.sum() != parts.to_numpy().sum()


def test_time_series_keeps_its_calendar_and_trend(tmp_path, patients):
    days = pd.date_range("2024-01-01", periods=ROW_COUNT)
    table = pd.DataFrame(
        {"when": days.strftime("%F"), "month": days.month, "level": days.day_of_year + 0.5, "rain": patients.sick}
    )
    sample = sample_table(tmp_path, table)
    assert sample.when.equals(table.when) and np.array_equal(sample.month, table.month)
    assert sample.level.corr(table.level) > 0.99 and not sample.rain.equals(table.rain)


def test_unbalanced_panel_keeps_its_index(tmp_path, patients):
    index = pd.MultiIndex.from_product([list("abcdefghij"), range(2000, 2020)], names=["firm", "year"])
    table = index.to_frame(index=False).assign(strike=patients.sick)[3:].reset_index(drop=True)
    sample = sample_table(tmp_path, table)
    assert sample[["firm", "year"]].equals(table[["firm", "year"]]) and not sample.strike.equals(table.strike)


def test_lookup_table_is_unchanged(tmp_path):
    table = pd.DataFrame({"code": ["KR", "FR"], "name": ["Korea", "France"]})
    assert sample_table(tmp_path, table).equals(table)


def test_workbook_keeps_a_sheet_that_is_no_plain_table(tmp_path, patients):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as writer:
        patients[:20].to_excel(writer, sheet_name="report", startrow=2)
        patients.to_excel(writer, sheet_name="patients", index=False)
    dataset = BinaryDataset(path)
    assert dataset.load_shipped_table().content == path.read_bytes()
    content = dataset.sample_perturbed_table(b"").content
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None)
    assert sheets["report"].equals(pd.read_excel(path))
    assert_is_valid_sample(sheets["patients"], patients)
    assert not have_close_tables(path, content)
    path.write_bytes(dataset.sample_perturbed_table(b"").content)
    assert have_close_tables(path, content)


def test_stata_file_keeps_its_labels_and_codes(tmp_path, patients):
    path = tmp_path / "patients.dta"
    labels = {"variable_labels": {"age": "Age in years"}, "value_labels": {"sick": {1: "no", 5: "yes"}}}
    patients.assign(sick=1 + 4 * patients.sick).to_stata(path, write_index=False, **labels)
    content = BinaryDataset(path).sample_perturbed_table(b"").content
    assert_is_valid_sample(pd.read_stata(io.BytesIO(content)), pd.read_stata(path))
    with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
        assert reader.variable_labels()["age"] == "Age in years"
        assert reader.value_labels() == labels["value_labels"]


@pytest.mark.parametrize(
    ("name", "dataset_type"), [("a.xlsx", BinaryDataset), ("a.dta", BinaryDataset), ("a.csv", Dataset)]
)
def test_unreadable_table_suggests_perturb_false(tmp_path, name, dataset_type):
    (tmp_path / name).write_bytes(b"no table")
    with pytest.raises(ReglabError, match=f"{name} .* perturb=False"):
        dataset_type(tmp_path / name).sample_perturbed_table(b"")
