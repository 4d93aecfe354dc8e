# shellcheck shell=bash disable=SC2034
# Starts each script here in an empty folder with a model. Their arguments: SOURCE BUILD LIBDIR
set -euo pipefail
export LC_ALL=C.UTF-8
source_folder=$1
build_folder=$2
scratch=$(realpath "$(mktemp -d)")
prefix=$scratch/prefix
libraries=$prefix/$3
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' >model.obj

# Every test then also shows that nothing remembers where it was installed.
install_and_move() {
    cmake --install "$build_folder" --prefix "$scratch/first" >/dev/null
    mv first "$prefix"
    PATH=$prefix/bin:$PATH
}

fails() {
    ! "$@"
}

# Takes a program that some checks need.
has() {
    command -v "$1" >/dev/null || {
        echo "[  SKIPPED ] checks_with_${1//-/_}"
        return 1
    }
}
