"""The object that a notebook sees as `grader` while it runs in a worker."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from ..checks.probe_execution import FAILED_OUTCOME, ProbeOutcome, run_probe
from ..checks.probes import Probe
from ..checks.substitution import substitute_expected_value
from ..checks.values import NormalizedValue, filled, normalize_value
from .patching import do_nothing


class RecordingGraderStub:
    """Has the methods of the student's `grader`, but only records answers. They are judged outside the worker.

    `questions` maps each question to its answer names, and `variables` is the notebook's namespace. `probes` has
    the code of the answers that are not variables.
    """

    filled = staticmethod(filled)
    add_plugin_files = check_all = export = progress = run_plugin = to_pdf = staticmethod(do_nothing)

    def __init__(
        self, questions: dict[str, list[str]], variables: dict[str, Any], probes: Mapping[str, Probe] | None = None
    ) -> None:
        self.questions = questions
        self.variables = variables
        self.probes = probes or {}
        self.answers: dict[str, NormalizedValue] = {}
        self.probe_errors: dict[str, BaseException] = {}  # The exception behind each of `answers` that has one.
        self.skipped_names: set[str] = set()  # The answers whose probes are known to hang or crash the worker.
        # It takes an answer's name, and returns the context in which its probe is run for `record_answer`.
        self.supervise_probe: Callable[[str], AbstractContextManager[None]] = lambda name: nullcontext()
        # If it is set, it takes an answer's name and a function that runs its probe, and returns the outcome.
        self.trace_probe: Callable[[str, Callable[[], ProbeOutcome]], ProbeOutcome] | None = None
        self.substitutes: Mapping[str, NormalizedValue] = {}

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> None:
        """Record the current values of the answers to `question`, from `global_env` if it is passed."""
        for name in self.questions.get(question, ()):
            self.record_answer(name, global_env or self.variables)

    def record_answer(self, name: str, namespace: dict[str, Any]) -> None:
        """Store the outcome of `evaluate_answer` in `answers` and `probe_errors`."""
        with self.supervise_probe(name) if name in self.probes else nullcontext():
            evaluate = partial(self.evaluate_answer, name, namespace)
            outcome = self.trace_probe(name, evaluate) if self.trace_probe and name in self.probes else evaluate()
            self.answers[name] = outcome.value
            self.probe_errors.pop(name, None)
            if outcome.error:
                self.probe_errors[name] = outcome.error

    def evaluate_answer(self, name: str, namespace: dict[str, Any]) -> ProbeOutcome:
        """Return the value of the answer `name` in `namespace`, and the exception that its probe raised, if any.

        Every exception except KeyboardInterrupt is returned instead of raised. A shared test case changes `namespace`.
        """
        if name not in self.probes:
            return ProbeOutcome(normalize_value(namespace.get(name)))
        if name in self.skipped_names:
            return ProbeOutcome(NormalizedValue((FAILED_OUTCOME,)))
        return run_probe(self.probes[name], namespace)

    def substitute_answer(self, name: str, *parts: str, value: object = None) -> object:
        """Replace the variable `name` by its value in `substitutes`, and return it.

        The repair engine inserts this call after a wrong answer, to test the later code on the expected value.
        `parts` is passed to `substitute_expected_value`. Before `name` is assigned, `value=` gives the wrong value.
        """
        if value is not None:
            self.variables[name] = value
        substitute_expected_value(self.variables, name, self.substitutes[name], parts)
        return self.variables[name]
