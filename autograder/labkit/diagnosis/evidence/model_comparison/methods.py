"""Identify the estimation method of a fit, so that two estimators which give the same coefficients compare equal."""

from dataclasses import dataclass
from typing import Any

import numpy as np

LEAST_SQUARES = "OLS"
MAX_NEGLIGIBLE_PENALTY = 1e-6  # A penalty's weight: `alpha`, or `1 / C`.
# For each of scikit-learn's penalized estimators, the statsmodels class that it equals without a penalty.
UNPENALIZED_METHODS = {
    "Ridge": LEAST_SQUARES,
    "Lasso": LEAST_SQUARES,
    "ElasticNet": LEAST_SQUARES,
    "LogisticRegression": "Logit",
    "PoissonRegressor": "Poisson",
}
METHODS_BY_FAMILY_AND_LINK = {
    ("Gaussian", "Identity"): LEAST_SQUARES,
    ("Binomial", "Logit"): "Logit",
    ("Binomial", "Probit"): "Probit",
    ("Poisson", "Log"): "Poisson",
}


@dataclass(frozen=True)
class Method:
    """How a model is estimated. Equivalent estimators have the same `name`, and `label` is the one that was used."""

    name: str = LEAST_SQUARES
    label: str = LEAST_SQUARES
    penalty: str = ""  # "L1", "L2" or "elastic-net".

    def get_penalty_variants(self) -> set[str]:
        """Return the `name` of each method that differs from this one at most in its penalty."""
        unpenalized_name = UNPENALIZED_METHODS.get(self.name, self.name)
        return {unpenalized_name, *(name for name, other in UNPENALIZED_METHODS.items() if other == unpenalized_name)}


def read_statsmodels_method(model: Any) -> Method:
    """Return the method of the statsmodels `model`."""
    class_name = type(model).__name__
    if class_name != "GLM":
        return Method(class_name, class_name)
    family, link = type(model.family).__name__, type(model.family.link).__name__
    return Method(METHODS_BY_FAMILY_AND_LINK.get((family, link), class_name), f"GLM(family={family}({link}()))")


def read_sklearn_method(estimator: Any) -> Method:
    """Return the method of `estimator`, which is from `sklearn.linear_model`."""
    class_name = type(estimator).__name__
    if class_name == "LinearRegression":
        return Method()
    if class_name not in UNPENALIZED_METHODS:
        return Method(class_name, class_name)
    penalty = _read_penalty(estimator)
    return Method(class_name if penalty else UNPENALIZED_METHODS[class_name], class_name, penalty)


def _read_penalty(estimator: Any) -> str:
    """Return the type of the penalty of `estimator`, or "" if it has none or a negligible one."""
    weight = 1 / estimator.C if hasattr(estimator, "C") else np.max(estimator.alpha)
    penalty_option = getattr(estimator, "penalty", "")  # Where it is set, it overrides `l1_ratio`.
    if penalty_option is None or weight <= MAX_NEGLIGIBLE_PENALTY:
        return ""
    l1_ratio = {"l1": 1, "l2": 0}.get(penalty_option, getattr(estimator, "l1_ratio", 0) or 0)
    return {0: "L2", 1: "L1"}.get(l1_ratio, "elastic-net")
