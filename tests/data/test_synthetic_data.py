"""The shipped synthetic tables reproduce the real ones' statistics, and so do their perturbed samples."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from tests.data.reference_statistics import (
    ADVERTISING,
    DATA_DIRECTORY,
    KOSPI,
    STATISTICS_FUNCTIONS,
    list_failed_conclusions,
    list_unchanged_statistics,
    parse_csv,
)
from tests.real_data import get_real_data_directory

for_each_dataset = pytest.mark.parametrize("dataset", STATISTICS_FUNCTIONS, ids=lambda dataset: dataset.name)

REFERENCE_STATISTICS = {
    ADVERTISING: {
        "random params const": "6.374865",
        "random params Product": "0.00100684",
        "random rsquared": "0.965903",
        "random test rmse": "0.9445",
        "alone params Newspaper": "0.041658",
        "full tvalues Newspaper": "-0.428477",
        "full fvalue": "381.2",
        "full aic": "555.7708",
        "additive aic": "553.9596",
        "interaction params const": "6.881435",
        "interaction tvalues Product": "16.7155",
        "interaction rsquared": "0.96515497",
        "interaction test rmse": "0.8213",
        "jarque-bera": "767.071",
        "durbin-watson": "2.227",
    },
    KOSPI: {"standardized ess": "822.19", "standardized ssr": "4.81", "raw fvalue": "141094.943"},
}


def run_generator(*arguments):
    main = runpy.run_path(str(DATA_DIRECTORY / "make_stand_ins.py"))["main"]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@for_each_dataset
def test_synthetic_table_gives_reference_statistics_and_conclusions(dataset):
    statistics, conclusions = STATISTICS_FUNCTIONS[dataset](dataset.load_shipped_table().content)
    for name, printed in REFERENCE_STATISTICS[dataset].items():
        assert f"{statistics[name]:.{len(printed.partition('.')[2])}f}" == printed, name
    assert list_failed_conclusions(conclusions) == []


def test_shipped_tables_have_expected_layout():
    assert ADVERTISING.load_shipped_table().content.startswith(",TV,Radio,Newspaper,Sales\n1,")
    assert parse_csv(ADVERTISING.load_shipped_table().content).iloc[:, 0].tolist() == list(range(1, 201))
    days = pd.DatetimeIndex(parse_csv(KOSPI.load_shipped_table().content).Date)
    assert (len(days), f"{days[0]:%F}", f"{days[-1]:%F}") == (827, "2021-01-04", "2024-05-10")
    assert days.is_monotonic_increasing and days.is_unique and days.day_of_week.max() == 4


def test_synthetic_kospi_skips_holidays_and_matches_monthly_means():
    closes = parse_csv(KOSPI.load_shipped_table().content).set_index("Date").Close
    new_year, election, chuseok, year_end = "2021-02-12", "2022-03-09", "2023-09-29", "2023-12-29"
    assert not closes.index.isin([new_year, election, chuseok, year_end]).any()
    monthly_closes = json.loads((DATA_DIRECTORY / "moments.json").read_bytes())[KOSPI.name][
        "monthly mean closes, to the nearest 10"
    ]
    assert closes.groupby(closes.index.str[:7]).mean().tolist() == pytest.approx(monthly_closes, abs=3)


def test_synthetic_kospi_matches_real_days_and_levels_but_not_daily_changes():
    real, synthetic = (
        parse_csv(KOSPI.load_real_table(get_real_data_directory()).content),
        parse_csv(KOSPI.load_shipped_table().content),
    )
    assert synthetic.Date.tolist() == real.Date.tolist()
    assert synthetic.Close.corr(real.Close) > 0.97
    assert synthetic.Close.agg(["min", "max"]).tolist() == pytest.approx([real.Close.min(), real.Close.max()], rel=0.02)
    assert abs((synthetic.Close - synthetic.Open).corr(real.Close - real.Open)) < 0.1


@for_each_dataset
def test_synthetic_table_matches_real_statistics_but_no_row(dataset):
    texts = dataset.load_real_table(get_real_data_directory()).content, dataset.load_shipped_table().content
    (real, conclusions), (synthetic, _) = map(STATISTICS_FUNCTIONS[dataset], texts)
    assert synthetic == pytest.approx(real, rel=1e-5)
    assert list_failed_conclusions(conclusions) == []
    real_rows, synthetic_rows = (parse_csv(text).iloc[:, 1:].to_numpy() for text in texts)
    assert np.abs(real_rows[:, None] - synthetic_rows).max(axis=-1).min() > 0.05


@pytest.mark.slow
def test_generator_reproduces_committed_statistics(tmp_path):
    """Many tables have these moments, and rounding, which differs between processors, decides which is reached."""
    assert run_generator("--out", tmp_path).exit_code == 0
    for dataset, compute_statistics in STATISTICS_FUNCTIONS.items():
        (committed, _), (generated, _) = map(
            compute_statistics, (dataset.load_shipped_table().content, (tmp_path / dataset.name).read_text())
        )
        assert generated == pytest.approx(committed, rel=1e-5)


@pytest.mark.slow
def test_committed_moments_match_real_data(tmp_path):
    assert run_generator("--real", get_real_data_directory(), "--out", tmp_path).exit_code == 0
    generated, committed = (
        json.loads((directory / "moments.json").read_bytes()) for directory in (tmp_path, DATA_DIRECTORY)
    )
    for dataset in STATISTICS_FUNCTIONS:
        assert generated[dataset.name].keys() == committed[dataset.name].keys()
        for name, values in committed[dataset.name].items():
            np.testing.assert_allclose(generated[dataset.name][name], values, rtol=1e-9)


@for_each_dataset
@pytest.mark.parametrize("sample_count", [10, pytest.param(500, marks=pytest.mark.exhaustive)])
def test_most_samples_keep_conclusions_and_change_every_statistic(dataset, sample_count):
    baseline, _ = STATISTICS_FUNCTIONS[dataset](dataset.load_shipped_table().content)
    samples = [
        STATISTICS_FUNCTIONS[dataset](dataset.sample_perturbed_table(b"draw %d" % n).content)
        for n in range(sample_count)
    ]
    failures = [
        list_failed_conclusions(conclusions) + list_unchanged_statistics(statistics, baseline)
        for statistics, conclusions in samples
    ]
    print(f"{dataset.name}: {failures.count([])} of {sample_count} samples are usable")
    assert failures.count([]) >= 0.9 * sample_count, list(filter(None, failures))
    # Each statistic must also vary between samples, or one sample would reveal the next.
    for name in baseline:
        assert np.ptp([statistics[name] for statistics, _ in samples]) > 2e-4 * abs(baseline[name]), name


@for_each_dataset
def test_perturbation_keeps_header_and_row_labels(dataset):
    shipped_lines, perturbed_lines = (
        text.splitlines()
        for text in (dataset.load_shipped_table().content, dataset.sample_perturbed_table(b"secret").content)
    )
    assert perturbed_lines[0] == shipped_lines[0]
    assert [line.split(",")[0] for line in perturbed_lines] == [line.split(",")[0] for line in shipped_lines]
