"""Reading, downloading and perturbing datasets."""

import hashlib
import io
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from autograder.course.datasets import Dataset
from autograder.errors import ReglabError
from tests.data.reference_statistics import ADVERTISING, KOSPI, parse_csv

CLEAN_CSV = "도시,code,rain,yield\n서울,007,1.5,20.25\n부산,012,,31.5\n대구,104,-2.75,1200.5\n광주,230,4.5,18\n"
SOURCE_CSV = b"x,y\n1.5,2\n2.5,4.5\n"


def create_dataset(directory, content=CLEAN_CSV, plugin_source=None, encoding="utf-8"):
    """Write `content` as Crops.csv, with the plugin `plugin_source` beside it, and return the dataset."""
    (directory / "Crops.csv").write_bytes(content.encode(encoding))
    if plugin_source:
        (directory / "crops.py").write_text(plugin_source, encoding="utf-8")
    return Dataset(directory / "Crops.csv")


def sample_with_default_perturbation(directory, table, seed=b"secret"):
    return parse_csv(create_dataset(directory, table.to_csv(index=False)).sample_perturbed_table(seed).content)


def test_real_table_is_shipped_table_without_plugin(tmp_path):
    dataset = create_dataset(tmp_path)
    assert (dataset.name, dataset.is_synthetic, dataset.credit) == ("Crops.csv", False, "")
    assert (
        dataset.load_shipped_table().content
        == dataset.load_real_table(None).content
        == dataset.load_real_table(tmp_path / "nowhere").content
        == CLEAN_CSV
    )


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN_CSV, "utf-8-sig"),
        (CLEAN_CSV.replace("\n", "\r\n"), "cp949"),
        (CLEAN_CSV.replace(",", "\t"), "utf-16"),
        (CLEAN_CSV.replace(",", ";").replace(".", ","), "utf-8"),
        (CLEAN_CSV.replace(",", ";").replace(".", ",").replace("1200", "1.200"), "utf-8"),
        (CLEAN_CSV.replace("1200.5", '"1,200.5"'), "utf-8"),
        ("Harvest of 2024,,,\n,,,\n" + CLEAN_CSV.replace("부산", ",,,\n\n부산") + ",,,\n", "utf-8"),
        (CLEAN_CSV.replace("\n", ",,\n"), "utf-8"),
    ],
    ids=["bom", "cp949", "tabs", "semicolons", "grouped-points", "grouped-commas", "title", "empty-columns"],
)
def test_spreadsheet_exports_read_as_clean_csv(tmp_path, content, encoding):
    expected = create_dataset(tmp_path).sample_perturbed_table(b"secret").content
    dataset = create_dataset(tmp_path, content, encoding=encoding)
    assert dataset.load_shipped_table().content == CLEAN_CSV
    assert dataset.sample_perturbed_table(b"secret").content == expected


@pytest.mark.parametrize(
    ("content", "clean"),
    [
        ("x;y\n1.234;0,5\n950;1,125\n", "x,y\n1234,0.5\n950,1.125\n"),
        ("x;y\n1.234;0.5\n950;1.125\n", "x,y\n1.234,0.5\n950,1.125\n"),
        ('x,y\n"1,234",1.125\n"2,000,000",NA\n', "x,y\n1234,1.125\n2000000,NA\n"),
    ],
)
def test_other_numbers_disambiguate_separators(tmp_path, content, clean):
    assert create_dataset(tmp_path, content).load_shipped_table().content == clean


@pytest.mark.parametrize(
    ("content", "message_pattern"),
    [
        ("", "Crops.csv"),
        ("x,y\n", "Crops.csv"),
        ("x,y\nmm,kg\n1.5,2\n2.5,3\n", "column 'x': 'mm' is not a number"),
        ("town,y\na,1\nb,2\nTotal,3\n", "row 4: 'Total' would count"),
        ("x;y\n1;2\n1,234;3\n", "row 3, column 'x': '1,234' may be"),
        ("x,x\n1,2\n3,4\n", "two columns named 'x'"),
    ],
)
def test_unusable_table_is_rejected(tmp_path, content, message_pattern):
    with pytest.raises(ReglabError, match=message_pattern):
        create_dataset(tmp_path, content).load_shipped_table()


def test_fingerprint_depends_on_table_and_plugin(tmp_path):
    fingerprints = [
        create_dataset(tmp_path, *files).compute_fingerprint()
        for files in (
            [CLEAN_CSV],
            [CLEAN_CSV],
            [CLEAN_CSV + "a,1,2,3\n"],
            [CLEAN_CSV, "CREDIT = 'a'"],
            [CLEAN_CSV, "CREDIT = 'b'"],
        )
    ]
    assert fingerprints[0] == fingerprints[1] and len(set(fingerprints)) == 4


def test_fingerprint_imports_no_heavy_library():
    code = (
        "import sys, pathlib; from autograder.course.datasets import Dataset;"
        "Dataset(pathlib.Path(sys.argv[1])).compute_fingerprint();"
        "print({'numpy', 'pandas', 'pooch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, KOSPI.path]).strip() == b"set()"


def test_plugin_may_define_only_perturb(tmp_path):
    dataset = create_dataset(
        tmp_path, plugin_source="def perturb(table, rng): return table.assign(rain=table.rain / 3)"
    )
    assert not dataset.is_synthetic
    assert dataset.sample_perturbed_table(b"secret").content.splitlines()[3] == f"대구,104,{-2.75 / 3!r},1200.5"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Crops.csv", "crops.py"]


@pytest.mark.parametrize(
    ("body", "message_pattern"),
    [
        ("return table[1:]", "3 rows, not 4"),
        ("return table[['rain']]", "has the columns"),
        ("return table", "typed answers would pass"),
        ("table.rain *= 2", "must be a DataFrame"),
        ("return table.snow", "crops.py.*snow"),
        ("return (", "crops.py.*SyntaxError"),
    ],
)
def test_faulty_perturb_is_reported(tmp_path, body, message_pattern):
    with pytest.raises(ReglabError, match=message_pattern):
        create_dataset(tmp_path, plugin_source=f"def perturb(table, rng): {body}").sample_perturbed_table(b"secret")


def test_perturbation_depends_only_on_seed(tmp_path):
    for dataset in (create_dataset(tmp_path), ADVERTISING, KOSPI):
        assert (
            dataset.sample_perturbed_table(b"a").content
            == dataset.sample_perturbed_table(b"a").content
            != dataset.sample_perturbed_table(b"a\0").content
        )


@pytest.fixture
def served_dataset(tmp_path, monkeypatch):
    """A dataset whose source file is served on loopback, and the directory that is served."""
    served_directory = tmp_path / "served_directory"
    served_directory.mkdir()
    (served_directory / "raw.csv").write_bytes(SOURCE_CSV)
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache" / name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served_directory)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        source = f"http://127.0.0.1:{server.server_port}/raw.csv", hashlib.sha256(SOURCE_CSV).hexdigest()
        plugin_source = (
            f"import pandas as pd\nCREDIT = 'A farm'\nSOURCES = {{'farm.csv': {source!r}}}\n"
            "def assemble(directory): return pd.read_csv(directory / 'farm.csv')"
        )
        yield create_dataset(tmp_path, "x,y\n1,1\n3,5\n", plugin_source), served_directory
        server.shutdown()


def test_real_table_is_downloaded_once(served_dataset):
    dataset, served_directory = served_dataset
    assert (dataset.is_synthetic, dataset.credit) == (True, "A farm")
    assert dataset.load_real_table(None).content == "x,y\n1.5,2.0\n2.5,4.5\n"
    (served_directory / "raw.csv").unlink()
    assert dataset.load_real_table(None).content == "x,y\n1.5,2.0\n2.5,4.5\n"


def test_download_with_wrong_hash_is_rejected_and_deleted(served_dataset, tmp_path):
    dataset, served_directory = served_dataset
    (served_directory / "raw.csv").write_bytes(SOURCE_CSV.replace(b"4.5", b"4.6"))
    with pytest.raises(ReglabError, match="did not give the expected file"):
        dataset.load_real_table(None)
    assert not list((tmp_path / "cache").rglob("*.csv"))


def test_failed_download_suggests_data_option(served_dataset):
    dataset, served_directory = served_dataset
    (served_directory / "raw.csv").unlink()
    with pytest.raises(ReglabError, match=r"(?s)Could not download.*404.*--data"):
        dataset.load_real_table(None)


def test_missing_source_files_are_listed(tmp_path):
    shutil.copy(KOSPI.path, tmp_path / "kospi-2021.csv")
    with pytest.raises(ReglabError, match=r"(?s)kospi-2022.csv: https.*kospi-2024.csv") as error:
        KOSPI.load_real_table(tmp_path)
    assert "kospi-2021.csv" not in str(error.value)


@pytest.mark.parametrize(
    ("damage", "message_pattern"),
    [
        (lambda table: table.drop(columns="Radio"), "no column 'Radio'"),
        (lambda table: table[:150], "150 rows, not 200"),
        (lambda table: table.assign(TV=table.TV.mask(table.index == 4)), "'TV'.*''.*not a number"),
    ],
)
def test_damaged_source_file_is_rejected(tmp_path, damage, message_pattern):
    damage(parse_csv(ADVERTISING.load_shipped_table().content)).to_csv(tmp_path / "Advertising.csv", index=False)
    with pytest.raises(ReglabError, match=message_pattern):
        ADVERTISING.load_real_table(tmp_path)


def test_source_headers_may_differ_in_case_and_order(tmp_path):
    table = parse_csv(ADVERTISING.load_shipped_table().content)
    table.iloc[:, :0:-1].rename(columns=str.lower).to_csv(tmp_path / "Advertising.csv", index=False)
    assert parse_csv(ADVERTISING.load_real_table(tmp_path).content).equals(table)


@pytest.mark.parametrize("date_format", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%Y. %m. %d.", "%d-%b-%y"])
def test_source_files_may_use_other_date_and_number_formats(tmp_path, date_format):
    table = pd.read_csv(io.StringIO(KOSPI.load_shipped_table().content), parse_dates=["Date"])
    for year, days in table[::-1].groupby(table.Date.dt.year):
        days.to_csv(tmp_path / f"kospi-{year}.csv", index=False, sep=";", decimal=",", date_format=date_format)
    assert parse_csv(KOSPI.load_real_table(tmp_path).content).equals(parse_csv(KOSPI.load_shipped_table().content))


def test_default_perturbation_changes_longley_statistics_but_not_significance(tmp_path):
    def fit_model(table):
        model = sm.OLS(table.TOTEMP, sm.add_constant(table.drop(columns="TOTEMP"))).fit()
        return np.r_[model.params, model.tvalues, 1 - model.rsquared], (model.pvalues < 0.05).tolist()

    longley = sm.datasets.longley.load_pandas().data
    statistics, significance = fit_model(longley)
    samples = [sample_with_default_perturbation(tmp_path, longley, bytes([seed])) for seed in range(20)]
    assert all(sample.YEAR.equals(longley.YEAR) for sample in samples)
    fits = list(map(fit_model, samples))
    assert sum((np.abs(perturbed / statistics - 1) > 1e-4).all() for perturbed, _ in fits) >= 18
    assert sum(sample_significance == significance for _, sample_significance in fits) >= 18


def test_default_perturbation_changes_only_measurements(tmp_path):
    rng = np.random.default_rng(0)
    row_count = 60
    labels = {
        "n": np.arange(1, row_count + 1),
        "studentID": rng.choice(10**6, row_count, replace=False),
        "town": rng.permutation(["a", "b, c"] * (row_count // 2)),
        "day": pd.date_range("2024-01-01", periods=row_count).strftime("%F"),
        "stamp": pd.date_range("2024-01-01", periods=row_count).strftime("%Y%m%d").astype(int),
        "built": rng.integers(1900, 2020, row_count),
        "treated": rng.permutation(row_count) % 2,
    }
    measures = {
        "paid": rng.integers(0, 900, row_count),
        "visits_per_year": rng.integers(0, 90, row_count),
        "change": rng.choice([np.nan, 0, 1e-6, 1, 1, 1], row_count) * rng.normal(size=row_count),
    }
    table = parse_csv(pd.DataFrame(labels | measures).to_csv(index=False))
    perturbed = sample_with_default_perturbation(tmp_path, table)
    assert perturbed[list(labels)].equals(table[list(labels)])
    for name in measures:
        np.testing.assert_array_equal(np.sign(perturbed[name]), np.sign(table[name]))
        assert (perturbed[name] / table[name]).std() > 1e-3


def test_default_perturbation_keeps_an_exact_dependency(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "y"])
    perturbed = sample_with_default_perturbation(tmp_path, table.assign(total=table.a + table.b))
    assert np.linalg.matrix_rank(perturbed, tol=1e-9) == 3
    assert abs(perturbed.a.corr(perturbed.y) - table.a.corr(table.y)) > 1e-4
