#!/usr/bin/env bash
# add_subdirectory leaves the parent project as it was. This only configures, to stay quick.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
unset CFLAGS CMAKE_BUILD_TYPE
cmake -S "$source_folder/tests/install/user" -B built -G 'Unix Makefiles' \
    -DCHIRAL_SOURCE="$source_folder" >/dev/null

echo "Its programs get the public headers, and no flag or definition."
diff <(grep '^C_' built/CMakeFiles/in_c.dir/flags.make | tr -d ' "') - <<END
C_DEFINES=
C_INCLUDES=-I${source_folder// /}/include
C_FLAGS=
END
grep -q 'lib/libchiral\.a' built/CMakeFiles/in_c.dir/link.txt

echo "It gets no build type, tests, packaging or installed files."
grep -qx 'CMAKE_BUILD_TYPE:STRING=' built/CMakeCache.txt
ctest --test-dir built --show-only | grep -x 'Total Tests: 1'
[[ ! -e built/compile_commands.json && ! -e built/CPackConfig.cmake ]]
cmake --install built --prefix "$prefix"
[[ ! -e $prefix ]]
