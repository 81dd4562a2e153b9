"""Check answers one at a time in a running notebook's namespace: in a live kernel, or under stock otter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from .answer_key import AnswerKey
from .checker import CheckContext, check_answer
from .models import Diagnosis
from .notebook_source import NotebookSource
from .probe_execution import run_probe
from .result import CheckResult
from .result_messages import describe_result
from .values import NormalizedValue, normalize_value


@dataclass
class CheckSession:
    """The latest result of each answer of one notebook.

    An earlier answer counts with the value that it had at its own check, even if its variable was reused since.
    """

    answer_key: AnswerKey
    language: str
    source: NotebookSource = field(default_factory=lambda: NotebookSource([]))  # What `diagnosis` refers to.
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    results: dict[str, CheckResult] = field(default_factory=dict)
    executed_cells: Sequence[str] = ()  # The code that completed. By default IPython's input history is used.
    probe_values: dict[str, NormalizedValue] = field(default_factory=dict)  # From the last run of each probe.
    checked_subjects: dict[str, list[object]] = field(default_factory=dict)  # By answer name, as of that run.
    # In an exam edition: each variable's value at its last check, by question and name.
    checked_form_values: dict[tuple[str, str], NormalizedValue] = field(default_factory=dict)
    _reuses_probe_values: bool = field(default=False, init=False)

    def run_probes(self, names: Iterable[str], namespace: dict[str, Any]) -> None:
        """Run on `namespace` the probe of each of the answers `names` that has one, and record its value."""
        for name in names:
            if probe := self.answer_key.answers[name].probe:
                self.probe_values[name] = run_probe(probe, namespace).value
                self.checked_subjects[name] = [namespace.get(subject) for subject in probe.subjects]

    @contextmanager
    def reuse_probe_values(self) -> Iterator[None]:
        """Make `check_answer` read the values from `run_probes`, since a probe may be slow or change variables."""
        self._reuses_probe_values = True
        try:
            yield
        finally:
            self._reuses_probe_values = False

    def read_value(self, name: str, namespace: Mapping[str, Any]) -> NormalizedValue:
        """Return the variable `name` of `namespace`, or the value from the last run of its probe."""
        if self.answer_key.answers[name].probe:
            return self.probe_values.get(name, NormalizedValue())
        return normalize_value(namespace.get(name))

    def check_answer(self, name: str, namespace: dict[str, Any]) -> CheckResult:
        """Check the answer `name` in `namespace`, and record the result."""
        if not self._reuses_probe_values:
            self.run_probes([name], namespace)
        self.results[name] = self.evaluate_answer(name, namespace)
        return self.results[name]

    def evaluate_answer(self, name: str, namespace: Mapping[str, Any]) -> CheckResult:
        """Return the result of the variable `name` in `namespace`, without recording it."""
        values = {other_name: result.actual for other_name, result in self.results.items() if other_name != name}
        first_names = {
            mistake.penalized_answer for mistake in self.answer_key.mistakes.values() if name in mistake.values
        }
        for unread_name in {name, *first_names} - values.keys():
            values[unread_name] = self.read_value(unread_name, namespace)
        probe = self.answer_key.answers[name].probe
        undefined_names = [variable for variable in (probe.subjects if probe else [name]) if variable not in namespace]
        context = CheckContext(
            self.answer_key,
            values,
            self.source,
            executed_cells=self.executed_cells or namespace.get("In", []),
            diagnosis=self.diagnosis,
            undefined_names=undefined_names if "get_ipython" in namespace else [],
        )
        return check_answer(name, context)

    def render_result(self, result: CheckResult) -> list[str]:
        """Return the messages of `result` as text in the session's language."""
        return [message.render_text(self.language) for message in describe_result(result, self.answer_key, self.source)]
