"""Memoize model fits, predictions and metrics during a patch search, and count the cost of each cache miss."""

import copy
import functools
import hashlib
import io
import pickle
import re
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pandas as pd
import statsmodels.formula.api as smf
from patsy import EvalEnvironment
from statsmodels.base.model import Results
from statsmodels.tools import tools

from ..execution.deferred_imports import call_after_import
from ..execution.patching import Shim, apply_shims, do_nothing

MAX_CACHE_BYTES = 80 * 2**20  # A notebook on Gradescope has little memory to spare.
MIN_ENTRY_BYTES = 20_000
DATA_COPY_COUNT = 4  # A model holds its data about this many times.
SKLEARN_METRICS = ("r2_score", "mean_squared_error", "root_mean_squared_error")

# The cost of a cache miss, in the units of `Trace.cost`.
FORMULA_MODEL_COST = 800
FORMULA_PREDICTION_COST = 400
SKLEARN_FIT_COST = 150
LOGISTIC_FIT_COST = 2_500  # Its solver takes dozens of iterations.
SKLEARN_PREDICTION_COST = 75
ADD_CONSTANT_COST = 80
METRIC_COST = 50

# An identifier in a formula, other than an attribute, `np`, or patsy's `C` and `I`.
FORMULA_VARIABLE_PATTERN = re.compile(r"\b(?!(?:C|I|np)\b)(?<!\.)[^\W\d]\w*")

Function = Callable[..., Any]
CostCounter = Callable[[int], None]


class FitCache:
    """Results keyed by the pickled inputs that determine them.

    `add_cost` is called with the cost of each miss, and `add_nominal_cost` with that of each hit or miss.
    """

    def __init__(self, add_cost: CostCounter, add_nominal_cost: CostCounter = do_nothing) -> None:
        self._add_cost = add_cost
        self._add_nominal_cost = add_nominal_cost
        self._results: dict[bytes, Any] = {}
        self._result_ids: set[int] = set()  # Nothing is evicted, so no other object can have one of these ids.
        self._charged_keys: set[bytes] = set()
        self._free_bytes = MAX_CACHE_BYTES

    def get_or_compute(self, inputs: object, cost: int, compute: Callable[[], Any]) -> Any:
        """Return the cached result for `inputs`, or else add `cost` and return `compute()`.

        The result is not cached if `inputs` is None or cannot be pickled, or if the cache is full.
        """
        self._add_nominal_cost(cost)
        pickled_inputs = _serialize_inputs(inputs) if inputs else b""
        key = hashlib.sha256(pickled_inputs).digest()
        if key not in self._charged_keys:
            self._add_cost(cost)
        if key not in self._results:
            estimated_bytes = MIN_ENTRY_BYTES + DATA_COPY_COUNT * len(pickled_inputs)
            if not pickled_inputs or estimated_bytes > self._free_bytes:
                return compute()
            self._results[key] = compute()
            self._free_bytes -= estimated_bytes
            self._result_ids.add(id(self._results[key]))
        self._charged_keys.add(key)
        return self._results[key]

    def reset_costs(self) -> None:
        """Make the next use of each result cost as much as a miss."""
        self._charged_keys.clear()

    def has_result(self, value: object) -> bool:
        """Return True if the object `value` is a cached result, so that `id(value)` identifies its inputs."""
        return id(value) in self._result_ids


def install_fit_cache(
    stack: ExitStack, cells: list[str], add_cost: CostCounter, add_nominal_cost: CostCounter = do_nothing
) -> FitCache:
    """Memoize statsmodels, and scikit-learn if `cells` mention it, until `stack` closes. Return the cache."""
    cache = FitCache(add_cost, add_nominal_cost)
    constant_shim = _create_memoizing_shim(tools, "add_constant", cache, ADD_CONSTANT_COST)
    call_after_import(stack, "statsmodels.api", lambda api: apply_shims(stack, [replace(constant_shim, owner=api)]))
    shims = [
        Shim(smf, "ols", _wrap_formula_ols(smf.ols, cache)),
        Shim(Results, "predict", _wrap_results_predict(Results.predict, cache)),
        constant_shim,
    ]
    if any("sklearn" in cell for cell in cells):  # It is slow to import.
        from sklearn import metrics
        from sklearn.linear_model import LinearRegression, LogisticRegression

        shims += [
            Shim(LinearRegression, "fit", _wrap_estimator_fit(LinearRegression.fit, cache, SKLEARN_FIT_COST)),
            Shim(LogisticRegression, "fit", _wrap_estimator_fit(LogisticRegression.fit, cache, LOGISTIC_FIT_COST)),
            _create_memoizing_shim(LinearRegression, "predict", cache, SKLEARN_PREDICTION_COST),
            *(_create_memoizing_shim(metrics, name, cache, METRIC_COST) for name in SKLEARN_METRICS),
        ]
    apply_shims(stack, shims)
    return cache


def _create_memoizing_shim(owner: object, name: str, cache: FitCache, cost: int) -> Shim:
    """Return a shim for the pure function `name` of `owner`. Each call returns a copy of the cached result."""
    function = getattr(owner, name)

    @functools.wraps(function)
    def call_with_cache(*args: Any, **kwargs: Any) -> Any:
        return copy.copy(cache.get_or_compute((name, args, kwargs), cost, lambda: function(*args, **kwargs)))

    return Shim(owner, name, call_with_cache)


def _wrap_formula_ols(original_ols: Function, cache: FitCache) -> Function:
    def build_model(formula: Any, data: Any = None, *args: Any, **kwargs: Any) -> Any:
        inputs = None if args or kwargs else _get_formula_inputs(formula, data)
        # A formula may name the caller's variables. statsmodels takes `eval_env` to be a number of frames above
        # itself, 1 by default, so that number is resolved here, before the cache adds frames of its own.
        eval_env = 1 if kwargs.get("eval_env") is None else kwargs["eval_env"]
        if isinstance(eval_env, int) and eval_env > 0:
            kwargs["eval_env"] = EvalEnvironment.capture(eval_env)

        def call_original() -> Any:
            with warnings.catch_warnings():  # The notebook may have turned warnings into errors.
                warnings.filterwarnings("ignore", "EvalEnvironment is deprecated", FutureWarning)
                return original_ols(formula, data, *args, **kwargs)

        return cache.get_or_compute(inputs, FORMULA_MODEL_COST, call_original)

    return build_model


def _get_formula_inputs(formula: object, data: Any) -> object:
    """Return all that determines the model of `formula`, or None if it uses anything but columns of `data`."""
    if not isinstance(formula, str) or not isinstance(data, pd.DataFrame):
        return None
    names = sorted(set(FORMULA_VARIABLE_PATTERN.findall(formula)))
    if not all(name in data.columns for name in names):
        return None
    return formula, data.index, [data[name].array for name in names]


def _wrap_results_predict(original_predict: Function, cache: FitCache) -> Function:
    def compute_predictions(results: Any, *args: Any, **kwargs: Any) -> Any:
        model = results.model
        inputs = (id(model), results.params, args, kwargs) if cache.has_result(model) else None
        cost = FORMULA_PREDICTION_COST if hasattr(model, "formula") else 0
        return copy.copy(cache.get_or_compute(inputs, cost, lambda: original_predict(results, *args, **kwargs)))

    return compute_predictions


def _wrap_estimator_fit(original_fit: Function, cache: FitCache, cost: int) -> Function:
    @functools.wraps(original_fit)
    def fit_with_cache(estimator: Any, *args: Any, **kwargs: Any) -> Any:
        # The cache keeps a fitted copy of `estimator`, whose attributes are then copied back.
        fitted = cache.get_or_compute(
            (estimator, args, kwargs), cost, lambda: original_fit(copy.copy(estimator), *args, **kwargs)
        )
        estimator.__dict__ = {name: copy.copy(value) for name, value in vars(fitted).items()}
        return estimator

    return fit_with_cache


def _serialize_inputs(inputs: object) -> bytes:
    """Return `inputs` pickled, or b"" if that fails."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)
    pickler.fast = True  # Disables the memo, with which equal inputs would differ by which objects they share.
    try:
        pickler.dump(inputs)
    except Exception:  # A student's object can raise any exception when it is pickled.
        return b""
    return stream.getvalue()
