#!/usr/bin/env bash
# Install Python and the pinned libraries where the user that runs notebooks can read them.
set -euo pipefail
source=$(dirname "$(realpath "$0")")
prefix=${REGLAB_PREFIX:-/opt/reglab}
export PATH=/usr/sbin:/usr/bin:/sbin:/bin # A Python under /root would be unreadable for that user.
umask 022

if ! dpkg --status ca-certificates libseccomp2 python3-pip >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-pip
fi

# Ubuntu 22.04 has only Python 3.10. Where the system lacks 3.11, uv fetches the build that its version pins.
python3 -m pip install --no-cache-dir --constraint "$source/requirements.pins" --target "$prefix/uv" uv
export UV_PYTHON_INSTALL_DIR=$prefix/python UV_NO_CACHE=1 UV_NO_CONFIG=1
"$prefix/uv/bin/uv" venv --python 3.11 "$prefix/venv"
"$prefix/uv/bin/uv" pip install --python "$prefix/venv" --compile-bytecode \
    --requirements "$source/requirements.txt" --constraints "$source/requirements.pins"
# Only a lesson with requirements has requirements.pinned. Any other runs in the grader's own environment.
pythons=("$prefix/venv/bin/python")
for name in pinned colab colab-previous; do
    [ -f "$source/requirements.$name" ] || continue
    pythons+=("$prefix/$name/bin/python")
    "$prefix/uv/bin/uv" venv --python 3.11 "$prefix/$name"
    "$prefix/uv/bin/uv" pip install --python "$prefix/$name" --compile-bytecode --requirements "$source/requirements.$name"
done

# Fail now, and not at the first submission. The first import also builds matplotlib's list of fonts.
for python in "${pythons[@]}"; do
    "$python" -I -c 'import matplotlib.pyplot, otter, pyseccomp'
    setpriv --reuid=65534 --regid=65534 --clear-groups "$python" -I -c 'import statsmodels.api'
done
