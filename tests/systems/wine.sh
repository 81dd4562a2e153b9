#!/usr/bin/env bash
# Run test_week.py with Windows' own Python, under Wine. It needs wine, micromamba and binutils-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache_directory=${REGLAB_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/reglab-wine}
python=$cache_directory/python
export WINEPREFIX=$cache_directory/prefix WINEDEBUG=-all LOCPATH=$cache_directory/locales

if [ ! -e "$cache_directory/ready" ]; then
    mkdir -p "$LOCPATH"
    localedef --inputfile ko_KR --charmap UTF-8 "$LOCPATH/ko_KR.UTF-8"
    # Later Pythons call functions that Wine 8 lacks.
    micromamba create --yes --quiet --prefix "$python" --platform win-64 --channel conda-forge python=3.11
    # Libraries in Rust ask for random bytes from a DLL that Wine 8 lacks. This substitute forwards the call.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$cache_directory/random.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$python/bcryptprimitives.dll" "$cache_directory/random.def"
    wine winecfg -v win10
    touch "$cache_directory/ready"
fi
.venv/bin/uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 --only-binary :all: \
    --target "$python/Lib/site-packages" --constraint constraints.txt --editable '.[dev]'
# Jupyter restricts access to its connection file with a call that Wine lacks.
echo 'import jupyter_core.paths as paths; paths.win32_restrict_file_to_user = str' >"$python/Lib/site-packages/wine.pth"
echo "Z:$PWD" >"$python/Lib/site-packages/reglab.pth"

# Wine 8 lacks some of the C library that numpy calls, so the environment's own is used. Korean gives code page 949.
export WINEDLLOVERRIDES='ucrtbase=n;winedbg.exe=d' LC_ALL=ko_KR.UTF-8
wine "$python/python.exe" -c 'import locale; assert locale.getencoding() == "cp949"' </dev/null 2>&1 | cat
wine "$python/python.exe" -m pytest -p no:cacheprovider tests/systems/test_week.py -m slow "$@" </dev/null 2>&1 | cat
