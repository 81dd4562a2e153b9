"""Tell a student the RMSE of their predictions, and how it compares with each threshold."""

from ..i18n import LocalizedMessage, create_message
from .answer_key import AnswerSpec
from .values import NormalizedValue


def describe_pass(actual: NormalizedValue, spec: AnswerSpec) -> LocalizedMessage:
    """Return the RMSE of `actual`, which earns full points, and its margin below the threshold."""
    error = spec.comparison.compute_rmse(actual)
    return create_message("predictions.passed", **_format_errors(error, spec.max_rmse))


def describe_miss(actual: NormalizedValue, spec: AnswerSpec) -> LocalizedMessage:
    """Return the RMSE of `actual`, and the threshold for full points that it exceeds."""
    errors = _format_errors(spec.comparison.compute_rmse(actual), spec.max_rmse)
    return create_message("predictions", error=errors["error"], limit=errors["limit"])


def describe_tier(actual: NormalizedValue, spec: AnswerSpec) -> LocalizedMessage:
    """Return the tier that `actual` reaches with its margin, or else the threshold of the lowest tier."""
    reached_tier = spec.find_tier(actual)
    tier = reached_tier or spec.tiers[-1]
    errors = _format_errors(spec.comparison.compute_rmse(actual), tier.max_error)
    points = {"points": f"{tier.points:g}", "possible": f"{spec.points:g}"}
    if reached_tier:
        return create_message("predictions.tier-reached", limit=errors["limit"], margin=errors["margin"], **points)
    return create_message("predictions.tier-missed", limit=errors["limit"], **points)


def _format_errors(error: float, threshold: float) -> dict[str, str]:
    return {
        "error": _format_number(error),
        "limit": _format_number(threshold),
        "margin": _format_number(threshold - error),
    }


def _format_number(number: float) -> str:
    """Return `number` with four significant digits.

    >>> _format_number(331.456), _format_number(24_012.3)
    ('331.5', '24010')
    """
    return f"{float(f'{number:.4g}'):g}"
