"""Refresh `colab.in` and `colab.txt` from Colab's published package list. `make colab-pins` runs this module."""

import re
import shlex
import shutil
import subprocess
import tempfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import click

from autograder.fileio import write_atomically
from autograder.sandbox.colab_environment import PINS, PREVIOUS_PINS

FREEZE_URL = "https://raw.githubusercontent.com/googlecolab/backend-info/main/pip-freeze.txt"
DOWNLOAD_TIMEOUT_SECONDS = 30
# The other requirements in colab.in are the grader's own, whatever Colab has.
TRACKED_PACKAGES = (
    "ipykernel",
    "ipython",
    "matplotlib",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "seaborn",
    "statsmodels",
)
PIN_PATTERN = re.compile(r"^(?P<name>[\w.-]+)==(?P<version>\d[\w.!+]*)(?=\s|$)", re.MULTILINE)


def read_package_list(source: str) -> str:
    """Return the text at `source`, which is an HTTP(S) URL or a file path."""
    try:
        if source.startswith(("http://", "https://")):
            with urlopen(source, timeout=DOWNLOAD_TIMEOUT_SECONDS) as response:
                content: bytes = response.read()
        else:
            content = Path(source).read_bytes()
        return content.decode("utf-8-sig")
    except (OSError, HTTPException, ValueError) as error:
        raise click.ClickException(f"Cannot read {source}: {error}. No file was changed.") from None


def parse_versions(requirements: str, source: str) -> dict[str, str]:
    """Return the version of each tracked package in `requirements`. `source` names the text in an error."""
    versions = {normalize_name(pin["name"]): pin["version"] for pin in PIN_PATTERN.finditer(requirements)}
    if missing_names := [name for name in TRACKED_PACKAGES if name not in versions]:
        raise click.ClickException(
            f"{source} has no `name==version` line for {', '.join(missing_names)}. No file was changed."
        )
    return {name: versions[name] for name in TRACKED_PACKAGES}


def normalize_name(package_name: str) -> str:
    """Return `package_name` in the form that package indexes compare."""
    return re.sub(r"[-_.]+", "-", package_name).lower()


def replace_versions(requirements: str, versions: dict[str, str]) -> str:
    """Return `requirements` with each package in `versions` pinned to its version there."""

    def replace_pin(pin: re.Match[str]) -> str:
        return f"{pin['name']}=={versions.get(normalize_name(pin['name']), pin['version'])}"

    return PIN_PATTERN.sub(replace_pin, requirements)


def compile_requirements(requirements: str, lock_path: Path, compile_command: str) -> str:
    """Resolve `requirements` with `compile_command`, preferring the versions in `lock_path`, which is not modified."""
    with tempfile.TemporaryDirectory() as directory:
        input_path = Path(directory, "colab.in")
        input_path.write_text(requirements, encoding="utf-8")
        output_path = Path(shutil.copy(lock_path, directory))
        if subprocess.run([*shlex.split(compile_command), input_path, "-o", output_path]).returncode:
            raise click.ClickException("Colab's versions could not be resolved. No file was changed.")
        return output_path.read_text(encoding="utf-8")


@click.command()
@click.argument("source", default=FREEZE_URL)
@click.option("--compile-command", required=True, help="The resolver. It is called with INPUT -o OUTPUT.")
@click.option("--directory", type=click.Path(exists=True, file_okay=False, path_type=Path), default=PINS.parent)
def refresh_pins(source: str, compile_command: str, directory: Path) -> None:
    """Pin the versions listed at SOURCE, a URL or a file. The replaced lock file becomes colab-previous.txt."""
    input_path, lock_path = directory / "colab.in", directory / PINS.name
    requirements = input_path.read_text(encoding="utf-8")
    old_lock = lock_path.read_text(encoding="utf-8")
    old_versions = parse_versions(old_lock, str(lock_path))
    new_versions = parse_versions(read_package_list(source), source)
    if new_versions == old_versions:
        click.echo("The pins already match Colab's versions.")
        return

    requirements = replace_versions(requirements, new_versions)
    new_lock = compile_requirements(requirements, lock_path, compile_command)
    # The lock file is written last, so that an interrupted refresh can be repeated.
    write_atomically(directory / PREVIOUS_PINS.name, old_lock)
    write_atomically(input_path, requirements)
    write_atomically(lock_path, new_lock)
    for name, version in new_versions.items():
        if version != old_versions[name]:
            click.echo(f"{name}: {old_versions[name]} -> {version}")
    click.echo(f"The replaced pins are now in {PREVIOUS_PINS.name}.")


if __name__ == "__main__":
    refresh_pins()
