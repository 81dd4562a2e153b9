"""Record what cells print and display, for the executed solution notebook."""

import base64
import contextlib
import io
from collections.abc import Iterator
from typing import Any, cast

from .executor import Tracer
from .patching import Shim, apply_shims
from .protocol import CellOutputs
from .shell import CallbackPublisher, Shell, close_figures

DISPLAY_MIME_TYPES = ["text/plain", "text/html", "text/markdown"]
FIGURE_DPI = 90


class OutputRecorder(Tracer):
    """Collects `outputs` in the notebook format. It replaces `display` in the namespace of `shell`."""

    def __init__(self, shell: Shell) -> None:
        self.outputs: CellOutputs = {}
        self._formatter: Any = shell.display_formatter
        self._cell_outputs: list[dict[str, Any]] = []
        self._stdout = io.StringIO()
        shell.user_ns["display"] = self.display_values
        cast(CallbackPublisher, shell.display_pub).on_display = self._add_published_data

    @contextlib.contextmanager
    def trace_cell(self, cell_number: int) -> Iterator[None]:
        """Record what the cell `cell_number` prints, displays and draws."""
        import matplotlib.pyplot as plt

        self._cell_outputs = self.outputs[cell_number] = []
        with contextlib.ExitStack() as stack:
            stack.enter_context(contextlib.redirect_stdout(self._stdout))
            apply_shims(stack, [Shim(plt, "show", self._show_figures)])
            yield
        self._show_figures()

    def _show_figures(self, *args: object, **kwargs: object) -> None:
        """Add an output for each open figure, after the text that the cell has printed so far, and close them."""
        import matplotlib.pyplot as plt

        self._flush_stdout()
        for figure in map(plt.figure, plt.get_fignums()):
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=FIGURE_DPI)
            self._add_display_data({"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<Figure>"})
        close_figures()

    def trace_display(self, value: object) -> None:
        """Record `value`, the result of a cell's last expression."""
        self.display_values(value)

    def display_values(self, *values: object) -> None:
        """Add an output for each of `values` to the current cell, after the text that it has printed so far."""
        self._flush_stdout()
        for value in values:
            data_by_mime_type, _ = self._formatter.format(value, include=DISPLAY_MIME_TYPES)
            self._add_display_data(data_by_mime_type)

    def _add_published_data(self, data_by_mime_type: dict[str, Any]) -> None:
        self._flush_stdout()
        if data := {name: data_by_mime_type[name] for name in DISPLAY_MIME_TYPES if name in data_by_mime_type}:
            self._add_display_data(data)

    def _add_display_data(self, data_by_mime_type: dict[str, str]) -> None:
        self._cell_outputs.append({"output_type": "display_data", "data": data_by_mime_type, "metadata": {}})

    def _flush_stdout(self) -> None:
        if text := self._stdout.getvalue():
            self._cell_outputs.append({"output_type": "stream", "name": "stdout", "text": text})
            self._stdout.seek(0)
            self._stdout.truncate()
