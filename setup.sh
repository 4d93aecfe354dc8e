#!/usr/bin/env bash
# Sets chiral up on Debian 12, with GCC 16 and CMake 4.4 on the PATH. It installs only the packages
# that are missing.
#
#   ./setup.sh               builds build/bin/chiral and renders demo.png
#   ./setup.sh test          runs the linters and the tests, then the tests under the sanitizers
#   ./setup.sh test --full   adds the browser test, and the goldens under clang, -O0 and aarch64
#
# CHIRAL_SAMPLES names a folder of third-party models for further checks; default ../shared.
set -euo pipefail
cd "$(dirname "$0")"

libraries=(libdeflate-dev libdraco-dev libexpat1-dev libgif-dev libjansson-dev libjpeg-dev
    libmeshoptimizer-dev libspng-dev libstb-dev libwebp-dev libzip-dev zlib1g-dev)
build_packages=(binutils dpkg-dev file libc6-dev ninja-build pkg-config libsdl2-dev "${libraries[@]}")
test_packages=(fish flake8 jq libcmocka-dev libegl-dev libgl1-mesa-dri libgles-dev libxml2-utils
    make mandoc parallel python3-jsonschema python3-numpy python3-pil shared-mime-info shellcheck
    xauth xdotool xvfb zsh)
full_test_packages=(chromium clang-22 g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

# Other versions lay code out differently and have other checks.
format=clang-format-22
tidy=clang-tidy-22
fuzzing_compiler=clang-22
fuzzing_runtime=libclang-rt-22-dev

jobs=$(nproc)
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

step() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here, so going on as if these were installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

offered() {
    command -v apt-cache >/dev/null && apt-cache show "$1" >/dev/null 2>&1
}

# Takes a build folder and options for CMake.
build() {
    cmake -S . -B "$@"
    cmake --build "$1" --parallel "$jobs"
}

# The same, and it runs the tests, but for those whose names match $left_out.
build_and_test() {
    step "Testing in $1"
    build "$@" -DCHIRAL_BUILD_TESTS=ON -DCHIRAL_SAMPLES="$samples"
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error \
        --exclude-regex "${left_out-^$}"
    # ctest shows cmocka's own output only for a failure.
    sed -nE 's/^\[  SKIPPED \] ([a-z_0-9]+)$/skipped: \1/p' "$1/Testing/Temporary/LastTest.log" |
        sort -u
}

# Takes the build folder whose compile commands clang-tidy follows.
lint() {
    step Linting
    find setup.sh .ci/run docs tests -type f \( -name '*.sh' -o -name run \) -exec shellcheck {} +
    flake8 --max-line-length 100 tests
    if offered "$tidy"; then
        install_missing "$format" "$tidy"
    fi
    if ! command -v "$tidy" >/dev/null; then
        echo "skipped: $format and $tidy, which this system does not offer"
        return
    fi
    find docs include src tests \( -name '*.[ch]' -o -name '*.cpp' \) \
        -exec "$format" --dry-run -Werror {} +
    # Some files are compiled several times, as the pipeline is for each instruction set.
    mkdir -p "$1/lint"
    jq 'unique_by(.file)' "$1/compile_commands.json" >"$1/lint/compile_commands.json"
    find src tests -name '*.c' -print0 | xargs -0 -n 4 -P "$jobs" "$tidy" --quiet -p "$1/lint" \
        --extra-arg=-Wno-enum-float-conversion 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d; /^\[[0-9/]+\] Processing file /d'
}

if ! command -v cmake >/dev/null || ! command -v "${CC:-cc}" >/dev/null; then
    echo "chiral needs CMake 4.4 and GCC 16 on the PATH; Debian 12's own are too old." >&2
    exit 1
fi

case "$*" in
"")
    install_missing "${build_packages[@]}"
    step Building
    build build
    build/bin/chiral render scenes/demo.json -o demo.png
    printf '\nRendered demo.png. Next: build/bin/chiral --help\n'
    ;;
test | "test --full")
    [[ -z ${2-} ]] || test_packages+=("${full_test_packages[@]}")
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    samples=${CHIRAL_SAMPLES-../shared}
    if [[ -d $samples ]]; then samples=$(realpath "$samples"); else samples=; fi

    build_and_test build/test -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
    lint build/test
    # Without a build type, asserts stay in.
    sanitized=(-DCMAKE_BUILD_TYPE=None -DCHIRAL_INSTALL=OFF)
    # The tests check that a failed allocation is reported, and that threads start after a fork.
    export ASAN_OPTIONS=allocator_may_return_null=1
    export TSAN_OPTIONS=allocator_may_return_null=1:die_after_fork=0:halt_on_error=1
    # libFuzzer comes with clang, and this build serves the fuzzers too.
    fuzzing=()
    if offered "$fuzzing_runtime"; then
        install_missing "$fuzzing_compiler" "$fuzzing_runtime"
        fuzzing=(-DCHIRAL_FUZZ=ON -DCMAKE_C_COMPILER="$fuzzing_compiler"
            -DCMAKE_CXX_COMPILER="${fuzzing_compiler/clang/clang++}")
    else
        echo "skipped: the fuzzers, since this system does not offer $fuzzing_runtime"
    fi
    build_and_test build/asan "${sanitized[@]}" -DCMAKE_C_FLAGS=-O1 \
        -DCHIRAL_SANITIZE=address,undefined "${fuzzing[@]}"
    # These repeat one path for many inputs, which shows ThreadSanitizer little and takes it long.
    left_out='^(cli_damage|convert_pictures|formats_truncation|render_bases|render_geometry)$' \
        build_and_test build/tsan "${sanitized[@]}" -DCMAKE_C_FLAGS=-O1 -DCHIRAL_SANITIZE=thread
    if [[ -n ${2-} ]]; then
        step "Testing the goldens with other toolchains"
        tests/sameness/toolchains.sh build/toolchains "${libraries[@]}"
    fi
    step "All passed"
    ;;
*)
    echo "usage: ./setup.sh [test [--full]]" >&2
    exit 2
    ;;
esac
