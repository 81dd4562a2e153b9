"""The bodies of the otter test cases, which are the unit of scoring.

Test files call `labkit.judge` and `labkit.chosen`. They are handed out, and stored with results, so the names and
signatures of both functions cannot change.
"""

import math
from pathlib import Path
from typing import Any, Protocol

from .answer_key import KEY_FILE, AnswerKey
from .enums import CheckStatus
from .result import CheckResult
from .session import CheckSession

SESSION_VARIABLE = "__lab_session__"  # The name of the `ResultProvider` in the namespace that otter passes to a test.


class ResultProvider(Protocol):
    """Where a test case gets its result: from a `CheckSession`, or from results that were computed beforehand."""

    def check_answer(self, name: str, namespace: dict[str, Any]) -> CheckResult:
        """Return the result of the answer `name`."""

    def render_result(self, result: CheckResult) -> list[str]:
        """Return the lines of the failure message for `result`."""


def judge(env: dict[str, Any], name: str, *, min_points: float = math.inf) -> None:
    """Raise AssertionError, with the student's feedback, unless the answer `name` in the namespace `env` passes.

    The test case of a tier passes `min_points`, and also succeeds if the answer earns that much partial credit.
    """
    provider = _get_provider(env)
    result = provider.check_answer(name, env)
    if not result.passed and result.partial_points < min_points:
        raise AssertionError("\n".join(provider.render_result(result)))


def chosen(env: dict[str, Any], name: str) -> None:
    """Raise AssertionError if the multiple-choice answer `name` is blank or no option. This is its public test."""
    provider = _get_provider(env)
    result = provider.check_answer(name, env)
    if result.status in (CheckStatus.BLANK, CheckStatus.WAITING, CheckStatus.WRONG_TYPE):
        raise AssertionError("\n".join(provider.render_result(result)))


def _get_provider(namespace: dict[str, Any]) -> ResultProvider:
    """Return the provider in `namespace`. If the set-up cell did not run, create one from the key beside labkit."""
    if SESSION_VARIABLE not in namespace:
        key_path = Path(__file__).parents[1].with_name(KEY_FILE)
        answer_key = AnswerKey.from_text(key_path.read_text(encoding="utf-8"))
        namespace[SESSION_VARIABLE] = CheckSession(answer_key, answer_key.language)
    provider: ResultProvider = namespace[SESSION_VARIABLE]
    return provider
