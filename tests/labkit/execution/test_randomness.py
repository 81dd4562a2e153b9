"""Code that sets no seed draws the same numbers in every run."""

import os
import random

import numpy as np
import pytest

from autograder.labkit.diagnosis.snapshots import RngSnapshot
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.labkit.execution.randomness import install_deterministic_entropy, isolate_entropy
from autograder.sandbox.runner import SandboxRunner

IMPORTS = """
import os, random, secrets
import numpy as np, pandas as pd
from scipy import stats
from sklearn.utils import resample
data = np.sqrt(np.arange(50))
"""
UNSEEDED_DRAWS = {
    "default_rng": "np.random.default_rng().random()",
    "random_state": "np.random.RandomState().rand()",
    "seed_sequence": "np.random.default_rng(np.random.SeedSequence().spawn(1)[0]).random()",
    "bit_generator": "np.random.Generator(np.random.Philox()).random()",
    "numpy_seed": "np.random.seed() or np.random.rand()",
    "numpy_seed_none": "np.random.seed(None) or np.random.rand()",
    "python_generator": "random.Random().random()",
    "python_seed": "random.seed() or random.random()",
    "system_random": "random.SystemRandom().random()",
    "secrets_bits": "secrets.randbits(50)",
    "urandom": "int.from_bytes(os.urandom(6))",
    "scipy_rvs": "stats.norm.rvs()",
    "scipy_bootstrap": "stats.bootstrap((data,), np.mean, n_resamples=50).standard_error",
    "scipy_qmc": "stats.qmc.LatinHypercube(1).random().item()",
    "sklearn_resample": "resample(data).mean()",
    "pandas_sample": "pd.Series(data).sample(50, replace=True).mean()",
}


@pytest.fixture(scope="module")
def other_runner():
    with SandboxRunner(is_sandboxed=False, worker_count=1, preload=False) as runner:
        yield runner


@pytest.fixture(scope="module")
def answers_by_run(harness, other_runner):
    """The answers of three runs: two forks of one process, and one of another."""
    cells = [f"draws_{name} = [{expression} for _ in range(5)]" for name, expression in UNSEEDED_DRAWS.items()]
    request = ExecutionRequest([IMPORTS, *cells], {}, {"q": [f"draws_{name}" for name in UNSEEDED_DRAWS]})
    results = [runner.submit_request(request).result() for runner in (harness.runner, harness.runner, other_runner)]
    assert [result.events for result in results] == [[], [], []]
    return [result.answers for result in results]


@pytest.mark.parametrize("name", UNSEEDED_DRAWS)
def test_unseeded_draws_repeat_between_runs_and_differ_within_a_run(answers_by_run, name):
    first, second, third = (answers[f"draws_{name}"].numbers for answers in answers_by_run)
    assert first == second == third
    assert len(set(first)) == 5


def test_unseeded_generators_do_not_advance_seeded_streams(harness):
    source = """
import random, numpy as np
np.random.seed(1); random.seed(2)
np.random.default_rng(); np.random.RandomState(); random.Random()
draws = [np.random.rand(), random.random(), np.random.default_rng(3).random(), random.Random("a").random()]
"""
    answers = harness.runner.submit_request(ExecutionRequest([source], {}, {"q": ["draws"]})).result().answers
    generators = [np.random.RandomState(1), random.Random(2), np.random.default_rng(3), random.Random("a")]
    assert answers["draws"].numbers == [generator.random() for generator in generators]


def test_unseeded_generators_differ_after_the_global_generators_are_reseeded(harness):
    source = "draws = [np.random.seed(0) or random.seed(0) or np.random.default_rng().random() for _ in range(5)]"
    answers = harness.runner.submit_request(ExecutionRequest([IMPORTS, source], {}, {"q": ["draws"]})).result().answers
    assert len(set(answers["draws"].numbers)) == 5


def test_import_that_reads_entropy_does_not_change_later_draws(harness):
    files = {"helper.py": "import numpy as np\nhelper_draw = np.random.default_rng().random()"}
    draw = "import numpy as np\ndraw = np.random.default_rng().random()"
    without_import, with_import = (
        harness.runner.submit_request(ExecutionRequest([source, draw], files, {"q": ["draw", "helper_draw"]}))
        .result()
        .answers
        for source in ("", "from helper import helper_draw")
    )
    assert with_import["draw"] == without_import["draw"]
    assert len({*with_import["draw"].numbers, *with_import["helper_draw"].numbers}) == 2


def test_default_seed_repeats_between_runners_and_differs_from_common_seeds(harness, other_runner):
    draw = "[np.random.rand(), random.random()]"
    seeded_draws = f"[np.random.seed(seed) or random.seed(seed) or {draw} for seed in (0, 1, 42)]"
    source = f"import random, numpy as np; unseeded = {draw}; seeded = {seeded_draws}"
    request = ExecutionRequest([source], {}, {"q": ["unseeded", "seeded"]})
    first, second = (runner.submit_request(request).result().answers for runner in (harness.runner, other_runner))
    assert first == second
    assert len({*first["unseeded"].items, *first["seeded"].items}) == 8


def test_restored_snapshot_repeats_unseeded_generators(patch_stack):
    install_deterministic_entropy(patch_stack)
    snapshot = RngSnapshot()
    first_draw = np.random.default_rng().random()
    assert not RngSnapshot().has_same_state(snapshot)
    snapshot.restore_state()
    assert np.random.default_rng().random() == first_draw


@pytest.mark.parametrize(
    "draw_number",
    [
        lambda: os.urandom(16),
        lambda: random.SystemRandom().random(),
        lambda: random.Random().random(),
        lambda: random.seed() or random.random(),
    ],
    ids=["os.urandom", "random._urandom", "Random.seed", "random.seed"],
)
def test_entropy_shim_applies_until_stack_closes(draw_number, patch_stack):
    def is_reproducible():
        with isolate_entropy("stream"):
            first_draw = draw_number()
        with isolate_entropy("stream"):
            return draw_number() == first_draw

    install_deterministic_entropy(patch_stack)
    assert is_reproducible()
    patch_stack.close()
    assert not is_reproducible()
