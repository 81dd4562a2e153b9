"""Execute several versions of a solution in one worker. Only the build uses it, and never for a student's code."""

from typing import Any

from .grader_stub import RecordingGraderStub
from .randomness import ENTROPY, SEED, seed_generators


def get_run_alias(run_index: int, name: str) -> str:
    """Return the name under which the worker reports the answer `name` of the run at `run_index`."""
    return f"{run_index}:{name}"


class RunSequence:
    """Separates the runs that share the namespace `variables`. The first cell assigns it to `_sequence`."""

    def __init__(self, variables: dict[str, Any], answer_names: list[str]) -> None:
        self._variables = variables
        self._grader: RecordingGraderStub = variables["grader"]
        self._answer_names = answer_names
        self._initial_variables = variables | {"_sequence": self}
        self._initial_entropy = ENTROPY.getstate()

    def finish_run(self, run_index: int) -> None:
        """Keep the answers under their aliases, and give the next run the variables and generators of a new worker."""
        answers = self._grader.answers
        for name in self._answer_names:
            if name not in answers:
                self._grader.record_answer(name, self._variables)
            answers[get_run_alias(run_index, name)] = answers.pop(name)
        self._variables.clear()
        self._variables.update(self._initial_variables)
        seed_generators(SEED)
        ENTROPY.setstate(self._initial_entropy)
