"""Detectors that compare the student's fitted models with the `ModelSignature`s of the solution's.

`calls` and `fits` read the fits from a trace, `models` adds their uses and signatures, and `matching` pairs them with
the solution's. The detectors are in `fit_detectors` and `usage_detectors`.
"""

from ..context import Detector
from .fit_detectors import detect_different_fit, detect_different_parametrization, detect_fit_to_evaluation_rows
from .usage_detectors import (
    detect_different_covariance,
    detect_different_evaluation_rows,
    detect_in_sample_statistic,
    detect_missing_fit,
)

DETECTORS: tuple[Detector, ...] = (
    detect_fit_to_evaluation_rows,
    detect_different_fit,
    detect_different_parametrization,
    detect_different_covariance,
    detect_different_evaluation_rows,
    detect_in_sample_statistic,
    detect_missing_fit,
)
