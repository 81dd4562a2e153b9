"""Read the data of a fit from a call of statsmodels, scikit-learn, NumPy or SciPy."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from statsmodels.regression.linear_model import RegressionResultsWrapper

from ...tracer import MAX_LATER_VALUE_COUNT
from .calls import Evaluation
from .columns import Column, split_columns
from .methods import Method, read_sklearn_method, read_statsmodels_method

LEAST_SQUARES_METHOD, WEIGHTED_METHOD = Method(), Method("WLS", "WLS")
DEFAULT_COVARIANCE_TYPE = "nonrobust"
MAX_RECORDED_FIT_COUNT = 1 + MAX_LATER_VALUE_COUNT  # For one call in a loop or a function.


@dataclass(frozen=True, eq=False)
class Fit:
    """The inputs of one fit."""

    response: Column
    design: list[Column]  # It may include a constant column.
    adds_intercept: bool = False  # The library adds a constant column to `design`.
    method: Method = LEAST_SQUARES_METHOD
    covariance_type: str = DEFAULT_COVARIANCE_TYPE
    fitted_object: Any = None  # The results or estimator whose attributes give this fit's statistics.
    design_source: str = ""  # The code that was passed as `design`, which names columns that have no label.
    response_source: str = ""
    validation_design: tuple[Column, ...] = ()  # In cross-validation, the rows on which this fit is scored.

    @property
    def predictors(self) -> list[Column]:
        """The columns of `design` that are not constant."""
        return [column for column in self.design if not column.is_constant]


def read_fits(call: Evaluation) -> list[Fit]:
    """Return the linear models that `call` fitted: none for most calls, and one for each fold of a cross-validation."""
    assert isinstance(call.node, ast.Call)
    if isinstance(call.value, RegressionResultsWrapper):  # Also from a function of the student's that returns a fit.
        return [_read_statsmodels_results(call.value)]
    function = call.get_operand(call.node.func)
    reader = _READERS.get(getattr(function, "__name__", ""))
    library = str(getattr(function, "__module__", "")).partition(".")[0]
    return list(reader(call)) if reader and library in ("numpy", "scipy", "sklearn") else []


def _read_statsmodels_results(results: Any) -> Fit:
    model = results.model
    is_labeled = hasattr(model.data.orig_exog, "columns") or hasattr(model.data.orig_exog, "name")
    design = [
        Column(str(name) if is_labeled else "", column.values)
        for name, column in zip(model.exog_names, split_columns(model.exog), strict=True)
    ]
    (response,) = split_columns(model.endog)
    if not isinstance(model.data.orig_endog, np.ndarray | list):
        response = Column(str(model.endog_names), response.values)
    method = read_statsmodels_method(model)
    return Fit(response, design, method=method, covariance_type=results.cov_type, fitted_object=results)


def _read_arguments(call: Evaluation, design_keyword: str, response_keyword: str, position: int = 0) -> Fit:
    """Return the fit of a call whose design is the argument at `position`, and whose response follows it."""
    (response,) = split_columns(call.get_argument(position + 1, response_keyword))
    return Fit(
        response,
        split_columns(call.get_argument(position, design_keyword)),
        design_source=call.get_argument_source(position, design_keyword),
        response_source=call.get_argument_source(position + 1, response_keyword),
    )


def _read_lstsq(call: Evaluation) -> Iterator[Fit]:
    yield _read_arguments(call, "a", "b")


def _read_linregress(call: Evaluation) -> Iterator[Fit]:
    yield replace(_read_arguments(call, "x", "y"), adds_intercept=True, fitted_object=call.value)


def _read_polyfit(call: Evaluation) -> Iterator[Fit]:
    fit = _read_arguments(call, "x", "y")
    (predictor,) = fit.design
    label = predictor.name or fit.design_source
    powers = [Column(f"{label}**{k}", predictor.values**k) for k in range(2, call.get_argument(2, "deg") + 1)]
    method = WEIGHTED_METHOD if call.find_argument(None, "w") else LEAST_SQUARES_METHOD
    yield replace(fit, design=[predictor, *powers], adds_intercept=True, method=method)


def _read_estimator_fit(call: Evaluation) -> Iterator[Fit]:
    estimator = call.value
    if _is_linear_estimator(estimator):
        fit = _apply_estimator(_read_arguments(call, "X", "y"), estimator, call.get_argument(0, "X"))
        method = WEIGHTED_METHOD if call.find_argument(2, "sample_weight") else fit.method
        yield replace(fit, fitted_object=estimator, method=method)


def _read_cross_validation(call: Evaluation) -> Iterator[Fit]:
    from sklearn.model_selection import check_cv  # It is slow to import, and the notebook already has.

    estimator, features = call.get_argument(0, "estimator"), call.get_argument(1, "X")
    if not _is_linear_estimator(estimator):
        return
    if call.find_argument(None, "cv") and call.get_argument(None, "cv") is None:
        return  # The splitter was not recorded.
    fit = _apply_estimator(_read_arguments(call, "X", "y", position=1), estimator, features)
    splitter = check_cv(call.get_argument(None, "cv"))
    splits = splitter.split(features, fit.response.values, call.get_argument(None, "groups"))
    for training_rows, validation_rows in islice(splits, MAX_RECORDED_FIT_COUNT):
        yield replace(
            fit,
            response=Column(fit.response.name, fit.response.values[training_rows]),
            design=[Column(column.name, column.values[training_rows]) for column in fit.design],
            validation_design=tuple(Column(column.name, column.values[validation_rows]) for column in fit.design),
        )


def get_final_estimator(estimator: Any) -> Any:
    """Return the last step of a scikit-learn pipeline, or any other `estimator` as it is."""
    return estimator[-1] if type(estimator).__name__ == "Pipeline" else estimator


def _is_linear_estimator(estimator: Any) -> bool:
    return type(get_final_estimator(estimator)).__module__.startswith("sklearn.linear_model")


def _apply_estimator(fit: Fit, estimator: Any, features: Any) -> Fit:
    """Return `fit` with the method and intercept of `estimator`, and with `features` as a pipeline transforms them."""
    from sklearn.base import clone

    final_estimator = get_final_estimator(estimator)
    if final_estimator is not estimator and len(estimator) > 1:
        # A clone, because the pipeline may have been refitted since.
        fit = replace(fit, design=split_columns(clone(estimator[:-1]).fit_transform(features, fit.response.values)))
    method = read_sklearn_method(final_estimator)
    return replace(fit, adds_intercept=bool(final_estimator.fit_intercept), method=method)


_READERS: dict[str, Callable[[Evaluation], Iterator[Fit]]] = {
    "fit": _read_estimator_fit,
    "lstsq": _read_lstsq,
    "linregress": _read_linregress,
    "polyfit": _read_polyfit,
    "cross_val_score": _read_cross_validation,
    "cross_val_predict": _read_cross_validation,
    "cross_validate": _read_cross_validation,
}
