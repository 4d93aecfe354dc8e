#!/usr/bin/env bash
# The installed libraries and headers, through pkg-config and find_package.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
install_and_move
export PKG_CONFIG_PATH=$libraries/pkgconfig
[[ $(chiral --version) == "chiral $(pkg-config --modversion chiral)" ]]

echo "Both libraries export what the headers declare, and nothing else."
cat "$prefix"/include/chiral/*.h | grep -oE '\bchiral_[a-z0-9_]+\(' | tr -d '(' | sort -u >declared
exports() {
    nm --extern-only --defined-only --format=just-symbols "$@" | sort
}
diff declared <(exports --dynamic "$libraries/libchiral.so")
diff declared <(exports "$libraries/libchiral.a")

echo "Each header stands alone, as C and as C++."
strict=(-Wall -Wextra -Wpedantic -Werror)
# A program that embeds the library may be written to an older standard than the library is.
for year in 11 23; do
    cc -std=c$year "${strict[@]}" -I"$prefix/include" -fsyntax-only -x c "$prefix"/include/chiral/*.h
    c++ -std=c++$year "${strict[@]}" -I"$prefix/include" -fsyntax-only -x c++ \
        "$prefix"/include/chiral/*.h
done

needs_shared_library() {
    [[ $(objdump -p "$1") =~ NEEDED\ +libchiral ]]
}

echo "The manual's example builds through pkg-config both ways, and draws what the program does."
awk '/^```/ { inside = 0 } inside; /^```c$/ && !seen++ { inside = 1 }' \
    "$source_folder/docs/c-api.md" >example.c
read -ra flags <<<"$(pkg-config --cflags --libs chiral)"
cc -std=c23 "${strict[@]}" example.c "${flags[@]}" -o with_shared
read -ra flags <<<"$(pkg-config --static --cflags --libs chiral)"
cc example.c -Wl,--as-needed -l:libchiral.a "${flags[@]}" -o with_static
needs_shared_library with_shared
fails needs_shared_library with_static
# Debian 12's C++ runtime goes up to 3.4.30.
[[ ! $(objdump -p with_static) =~ GLIBCXX_3\.4\.(3[1-9]|[4-9][0-9]) ]]
compressed=$source_folder/scenes/assets/draco.glb
chiral render "$compressed" --size 640x480 -o expected.png
for program in with_shared with_static; do
    "./$program" "$compressed" "$program.png"
    cmp expected.png "$program.png"
done

echo "Programs in C and C++ link through find_package."
cp -r "$source_folder/tests/install/user" .
mv model.obj user
cmake -S user -B built -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build built
needs_shared_library built/in_cpp
fails needs_shared_library built/in_c
built/in_c
built/in_cpp

echo "Their golden test fails without goldens, passes after the update, and fails after damage."
fails ctest --test-dir built
cmake --build built --target looks_update
ctest --test-dir built --no-tests=error
sed -i '$d' user/model.obj
fails ctest --test-dir built
grep -q '<failure type="failed"' built/looks.xml
