#!/bin/sh
# Draws the pictures of the README and of coordinates.md again. Run it at the top of the project,
# with chiral on the path. It needs python3-pil.
set -eu
out=docs/pictures
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
stairs=scenes/stairs-right-handed.json

draw() {
    input=$1 name=$2
    shift 2
    chiral render "$input" -o "$out/$name.png" --size 280x200 --orbit 68,-70 --axes "$@"
}

for basis in gltf unity blender unreal; do
    chiral convert "$stairs" -o "$work/$basis.json" --to "$basis"
    draw "$work/$basis.json" "stairs-$basis"
done
chiral convert "$stairs" -o "$work/stairs.glb" --to gltf
draw "$work/stairs.glb" misread-unity --basis unity
draw "$work/stairs.glb" misread-blender --basis blender

chiral convert "$stairs" -o "$work/flipped.json" --to gltf --flip-faces
chiral render "$work/flipped.json" --size 280x200 --orbit 68,-70 -o "$out/inside-out.png" \
    --pass "facing=$out/facing.png"
chiral render scenes/arm.json -o "$out/arm-stretched.png" --time 1
chiral render scenes/rider.json -o "$out/rider-start.png" --time 0

# As a PNG it would take over three times the bytes.
chiral render "$out/banner.json" --asset-root . -o "$work/banner.png"
/usr/bin/python3 - "$work/banner.png" "$out/banner.jpg" <<'END'
import sys
from PIL import Image
Image.open(sys.argv[1]).convert("RGB").save(sys.argv[2], quality=84, subsampling=0, optimize=True)
END
