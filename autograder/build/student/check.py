"""Check locally: `python check.py [notebook]` reruns the saved notebook from the top on practice data."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or later. 파이썬 3.11 이상이 필요합니다.")

    from labkit.client.local_check import main  # type: ignore[import-not-found]

    sys.exit(main())
