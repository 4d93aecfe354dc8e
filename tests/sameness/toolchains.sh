#!/usr/bin/env bash
# Builds the program with other compilers, flags and processors, and holds each build to the same
# goldens. `./setup.sh test --full` installs what this needs.
# Usage: toolchains.sh BUILD_FOLDER ARM64_PACKAGE...
set -euo pipefail
builds=$(realpath -m "$1")
shift
cd "$(dirname "$0")"

# Takes a name and options for CMake.
build() {
    printf '\n-- %s (at %d s)\n' "$1" "$SECONDS"
    program=$builds/$1/bin/chiral
    cmake -S ../.. -B "$builds/$1" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:2}" >/dev/null
    cmake --build "$builds/$1" --parallel "$(nproc)" --target chiral_cli >/dev/null
}

# Takes a name, the numbers of threads, and options for CMake.
native() {
    build "$1" "${@:3}"
    ./object_code.sh "$program"
    ./every_way.sh "$2" "$program"
}

# The ordinary tests cover gcc's release build, and the sanitizers both compilers at -O1.
native clang-release '1 2 7 64' -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_BUILD_TYPE=Release
native gcc-O0 2 -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O0

if [[ $(uname -m) == aarch64 ]]; then
    echo "skipped: the cross build, since this machine is aarch64 itself"
    exit
fi
export ARM64_ROOT=$builds/arm64-libraries
./sysroot.sh "$ARM64_ROOT" "$@"
build aarch64 --toolchain "$PWD/aarch64.cmake" -DCMAKE_BUILD_TYPE=Release
./object_code.sh "$program" aarch64-linux-gnu-
./every_way.sh 7 qemu-aarch64 -L /usr/aarch64-linux-gnu \
    -E "LD_LIBRARY_PATH=$ARM64_ROOT/usr/lib/aarch64-linux-gnu:$ARM64_ROOT/lib/aarch64-linux-gnu" \
    "$program"
