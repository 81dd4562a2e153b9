"""Runtime hazards: behaviour of Python, numpy, pandas and notebooks that changes a value without an error.

The same constructs occur in correct code. So each function in `HAZARD_DETECTORS` only yields a `Hypothesis`: a finding,
and the edits that remove its hazard. `verification` evaluates those edits. The student never sees them.
"""

from collections.abc import Iterator

from ....checks.models import Finding
from ..context import Detector, EvidenceContext
from . import alignment, arrays, loops, missing_values, mutation, row_order, swallowed_errors, variables
from .verification import HazardDetector, generate_hypotheses, verify_hypotheses

# The most specific first: one fault can fit several detectors, and the last ones may be left without a budget.
HAZARD_DETECTORS: tuple[HazardDetector, ...] = (
    swallowed_errors.detect_swallowed_exception,
    arrays.detect_outer_broadcast,
    arrays.detect_integer_truncation,
    arrays.detect_fraction_for_percentile,
    arrays.detect_elementwise_inverse,
    arrays.detect_reshape_for_transpose,
    arrays.detect_rows_as_variables,
    alignment.detect_misaligned_operands,
    alignment.detect_relabelled_series,
    alignment.detect_series_against_columns,
    loops.detect_return_in_loop,
    loops.detect_reset_in_loop,
    loops.detect_overwritten_total,
    loops.detect_reseeding,
    loops.detect_exhausted_iterator,
    loops.detect_update_after_loop,
    mutation.detect_mutable_default,
    mutation.detect_mutated_argument,
    mutation.detect_mutated_alias,
    mutation.detect_refitted_estimator,
    mutation.detect_repeated_object,
    mutation.detect_chained_assignment,
    mutation.detect_discarded_result,
    loops.detect_missing_reset,
    loops.detect_carried_over_changes,
    row_order.detect_labels_in_other_order,
    row_order.detect_reordered_rows,
    row_order.detect_position_of_extreme,
    row_order.detect_label_for_position,
    row_order.detect_reset_index,
    missing_values.detect_filled_values,
    missing_values.detect_dropped_rows,
    arrays.detect_elementwise_product,
    arrays.detect_list_arithmetic,
    mutation.detect_lasting_change,
    variables.detect_unused_loop_variable,
    variables.detect_global_for_parameter,
    variables.detect_unused_parameter,
    variables.detect_overwritten_variable,
    variables.detect_unused_assignment,
    variables.detect_leftover_variable,
)


def detect_hazards(context: EvidenceContext) -> Iterator[Finding]:
    """Yield the findings of `HAZARD_DETECTORS` that are shown to affect the answer."""
    yield from verify_hypotheses(context, generate_hypotheses(context, HAZARD_DETECTORS))


DETECTORS: tuple[Detector, ...] = (detect_hazards,)
