"""A directory of tiny wheels, which uv uses in place of a package index."""

import zipfile

from autograder.build import requirements_lock


def write_wheel(directory, name, version, source="", dependencies=(), data_files=None):
    """Write a wheel of the module `name` with `source`. `data_files` are installed relative to the prefix."""
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"]
    metadata += [f"Requires-Dist: {dependency}\n" for dependency in dependencies]
    files = {
        f"{name}.py": f"VERSION = {version!r}\n{source}",
        f"{name}-{version}.dist-info/METADATA": "".join(metadata),
        f"{name}-{version}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{name}-{version}.dist-info/RECORD": "",
        **{f"{name}-{version}.data/data/{path}": text for path, text in (data_files or {}).items()},
    }
    with zipfile.ZipFile(directory / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def use_local_index(monkeypatch, root, base_pins):
    """Make uv use only the wheels in the returned directory, and cache its environments under `root`.

    `base_pins` has the text of each base environment's pins. A worker's own libraries are not resolved, so a lesson's
    environment takes them from the base.
    """
    wheel_directory = root / "wheels"
    wheel_directory.mkdir()
    variables = {"UV_FIND_LINKS": wheel_directory, "UV_OFFLINE": 1, "UV_NO_CACHE": 1, "REGLAB_CACHE": root / "cache"}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    for name, text in base_pins.items():
        (root / name).write_text(text)
    monkeypatch.setattr(requirements_lock, "find_pins_paths", lambda: {name: root / name for name in base_pins})
    monkeypatch.setattr(requirements_lock, "WORKER_REQUIREMENTS", ())
    requirements_lock._update_lock.cache_clear()
    return wheel_directory
