"""Download the source files of a real dataset into the user's cache directory."""

import hashlib
from pathlib import Path

from autograder.errors import ReglabError


def download_sources(sources: dict[str, tuple[str, str]]) -> Path:
    """Return a directory that holds `sources`, which maps each file name to its URL and SHA-256 hash."""
    import pooch

    # One directory for each set of sources, so that two courses' files of the same name do not overwrite each other.
    directory = Path(pooch.os_cache("reglab")) / hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
    for file_name, (url, sha256) in sources.items():
        advice = f"Save a trusted copy as {file_name} in a directory, and pass that directory to --data."
        try:
            pooch.retrieve(url, known_hash=f"sha256:{sha256}", fname=file_name, path=directory)
        except OSError as error:
            raise ReglabError(f"Could not download {url}: {error}\n{advice}") from error
        except ValueError as error:
            raise ReglabError(f"{url} did not give the expected file: {error}\n{advice}") from error
    return directory
