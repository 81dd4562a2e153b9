"""Select the one finding that explains a wrong answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from ...checks.models import Finding, SourceSpan
from . import hazards, model_comparison, quantities
from .context import Detector, EvidenceContext

DETECTORS = (*hazards.DETECTORS, *model_comparison.DETECTORS, *quantities.DETECTORS)  # The strongest evidence first.


def collect_findings(context: EvidenceContext) -> list[Finding]:
    """Return the findings of `DETECTORS` in their order, up to the first one that is proved.

    A hazard that was only observed gives way to a proved finding.
    """
    hazard_findings = list(_run_detectors(context, hazards.DETECTORS))
    if any(finding.is_proved for finding in hazard_findings):
        return hazard_findings
    findings = []
    for finding in _run_detectors(context, (*model_comparison.DETECTORS, *quantities.DETECTORS)):
        findings.append(finding)
        if finding.is_proved:
            return findings
    return [*hazard_findings, *findings]


def select_patched_finding(
    findings: Sequence[Finding], patch_locations: Sequence[SourceSpan], patched_context: EvidenceContext
) -> Finding | None:
    """Return the first of `findings` that is proved, or that agrees with a patch which made the answer correct.

    A finding agrees if it is on one of the `patch_locations`, or if the patch removes it, so that `patched_context` no
    longer has it. Any other finding is true of correct code too, and so is not the cause.
    """
    find_remaining = cache(lambda: set(map(_get_identity, _run_detectors(patched_context))))
    for finding in findings:
        is_on_patched_line = any(span.is_on_same_line(finding.location) for span in patch_locations)
        if finding.is_proved or is_on_patched_line or _get_identity(finding) not in find_remaining():
            return finding
    return None


def _get_identity(finding: Finding) -> tuple[str, int, int]:
    return finding.finding_type, finding.location.cell_number, finding.location.line_number


def _run_detectors(context: EvidenceContext, detectors: Sequence[Detector] = DETECTORS) -> Iterator[Finding]:
    for detector in detectors:
        # A detector inspects the student's objects, which can raise anything. That must not end the search for credit.
        with suppress(Exception):
            yield from detector(context)
