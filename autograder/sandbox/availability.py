"""Determine whether this system can run a notebook in a sandbox."""

import sys

from autograder.sandbox import linux, macos

UNSUPPORTED_SYSTEM_MESSAGE = "the sandbox needs Linux or macOS"
WSL_INSTRUCTIONS = (
    "Windows can run Linux: type `wsl --install` in PowerShell as an administrator, "
    "open Ubuntu from the Start menu, run `sudo apt update && sudo apt install python3-venv`, and install reglab "
    "there, in your Linux home directory. Your Windows files are under /mnt/c"
)


def get_unavailability_reason(system: str = sys.platform) -> str | None:
    """Return why this machine has no sandbox, or None if it has one. `system` is a value of `sys.platform`."""
    if system == "linux":
        return linux.describe_missing_feature()
    if system == "darwin":
        return None if macos.SANDBOX_EXEC.exists() else f"{macos.SANDBOX_EXEC} is missing"
    return f"{UNSUPPORTED_SYSTEM_MESSAGE}. {WSL_INSTRUCTIONS}" if system == "win32" else UNSUPPORTED_SYSTEM_MESSAGE
