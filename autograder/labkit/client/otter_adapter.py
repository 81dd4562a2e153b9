"""The only module on the student's side that relies on otter's private hooks."""

import sys

# Where JupyterLab is installed, importing otter would spend two seconds on a grammar that it never uses.
_is_grammar_blocked = sys.modules.setdefault("rfc3987_syntax", None) is None  # type: ignore[arg-type]
import otter  # noqa: E402

if _is_grammar_blocked:
    del sys.modules["rfc3987_syntax"]


class OtterNotebook(otter.Notebook):  # type: ignore[misc]
    """`otter.Notebook` without its log of pickles, and without caching the notebook's path, which may change."""

    def _log_event(self, *args: object, **kwargs: object) -> None:
        pass

    def _resolve_nb_path(self, nb_path: str | None, fail_silently: bool = False) -> str | None:
        return nb_path

    @property
    def is_grading(self) -> bool:
        """Whether stock otter is executing the notebook in order to grade it."""
        return bool(self._grading_mode)
