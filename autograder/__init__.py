"""Regression Lab: autograded linear regression exercises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Let a master run in `shell`. IPython calls this for `%reload_ext autograder`."""
    from autograder.course.jupyter_session import start_session

    start_session(shell)
