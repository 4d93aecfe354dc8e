#!/usr/bin/env bash
# The installed programs, scenes, schema and thumbnailer.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
install_and_move

echo "The scenes are all there, and render from where they are."
diff -r "$source_folder/scenes" "$prefix/share/chiral/scenes"
cmp "$source_folder/docs/scene.schema.json" "$prefix/share/chiral/scene.schema.json"
for scene in gltf-draco gltf-meshopt image-formats; do
    chiral render "$prefix/share/chiral/scenes/$scene.json" --strict -o "$scene.png"
    chiral compare "$source_folder/golden/$scene.png" "$scene.png"
done

if [[ -e $build_folder/bin/chiral-view ]]; then
    echo "chiral view reaches the viewer, even through a link."
    ln -s "$prefix/bin/chiral" link
    SDL_VIDEODRIVER=dummy ./link view model.obj --size 64x64 --measure 2

    sdl=$(objdump -p "$prefix/bin/chiral-view" | grep -o 'libSDL2.*' || true)
    if [[ $sdl && $(pkg-config --variable=prefix sdl2) == /usr ]]; then
        echo "Where the system's SDL2 cannot be loaded, it says what to install."
        mkdir spoilt
        touch "spoilt/$sdl"
        [[ $(LD_LIBRARY_PATH=spoilt chiral view model.obj 2>&1 || echo "$?") == *'apt install'*4 ]]
    fi
fi

echo "The thumbnailer's command takes any names, and fails on a broken file."
entry=$prefix/share/thumbnailers/chiral.thumbnailer
# Takes the input and the output, and fills them into the words of Exec as a file manager does.
thumbnail() {
    local words
    mapfile -t words < <(sed -n 's/^Exec=//p' "$entry" | xargs printf '%s\n')
    words=("${words[@]//%s/48}")
    words=("${words[@]//%i/"$1"}")
    "${words[@]//%o/"$2"}"
}
odd_name="-it's \$(touch ran) {name}.obj"
cp -- model.obj "$odd_name"
thumbnail "$odd_name" '.no {view} ending'
chiral render model.obj --size 48x48 --background transparent -o expected.png
cmp expected.png '.no {view} ending'
[[ ! -e ran ]]
echo 'f 1 2 3' >broken.obj
fails thumbnail broken.obj broken.png

if has update-mime-database; then
    echo "It claims a MIME type of each format."
    cp /usr/share/mime/packages/freedesktop.org.xml "$prefix/share/mime/packages"
    PKGSYSTEM_ENABLE_FSYNC=0 XDG_DATA_HOME=$prefix/share update-mime-database "$prefix/share/mime"
    sed -n 's/^MimeType=//p' "$entry" | tr ';' '\n' | grep . >claimed
    for ending in glb gltf obj stl ply 3mf; do
        sed -n "s/:\*\.$ending\$//p" "$prefix/share/mime/globs" | grep -Fxf claimed
    done
fi
