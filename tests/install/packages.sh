#!/usr/bin/env bash
# What CPack makes: the source archive and the .deb.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

echo "The archive has the sources, and nothing of git's or of a build."
LC_ALL=C cpack --config "$build_folder/CPackSourceConfig.cmake" -B "$scratch"
tar -xf chiral-*.tar.gz --one-top-level=unpacked --strip-components=1
for part in CMakeLists.txt LICENSE .clang-tidy cmake docs golden include scenes src tests; do
    diff -r "$source_folder/$part" "unpacked/$part"
done
[[ -x unpacked/setup.sh && ! -e unpacked/.git && ! -e unpacked/build && ! -e unpacked/demo.png ]]

has dpkg-shlibdeps || exit 77
echo "The .deb depends on what is linked and on what is opened later, but not on SDL2."
cpack --config "$build_folder/CPackConfig.cmake" -B "$scratch"
depends=$(dpkg-deb --field chiral_*.deb Depends)
for library in libc6 libjansson libspng libgif libmeshoptimizer libwebpmux libzip; do
    [[ $depends == *"$library"* ]]
done
[[ $depends != *sdl* && $depends != *x11* ]]

dpkg-deb --extract chiral_*.deb root
[[ ! -e root/usr/bin/chiral-view || $(dpkg-deb --field chiral_*.deb Recommends) == *libsdl2* ]]
root/usr/bin/chiral render root/usr/share/chiral/scenes/triangle.json -o triangle.png
root/usr/bin/chiral compare "$source_folder/golden/triangle.png" triangle.png
gzip --test root/usr/share/man/man1/chiral.1.gz root/usr/share/doc/chiral/changelog.gz
grep -q 'MIT License' root/usr/share/doc/chiral/copyright
grep -Fx "Libs: -L\${libdir} -lchiral" "root/usr/$3/pkgconfig/chiral.pc" # With no run path.
