#!/usr/bin/env python3
"""Measures how close chiral's pictures of the Khronos models are to other renderers'.

Usage: compare.py PROGRAM SAMPLES_FOLDER

Needs Pillow and NumPy. Prints a row for each scenario, and fails if under 90% of them are close.

The models are drawn from the cameras of Khronos's glTF Render Fidelity project, and compared with
its pictures from up to four other renderers, 512 pixels wide and over white. A model is close if,
with either tone curve, chiral's mean absolute difference from the nearest of them is no more than
the mean of theirs from each other.

chiral does not ship these files. SAMPLES_FOLDER holds models/khronos/NAME/, environments/,
reference/NAME/*.webp, and the cameras in reference/scenarios.tsv.
"""

import csv
import io
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

TONE_CURVES = ("neutral", "aces")
REQUIRED_SHARE = 0.9


def over_white(file, size):
    image = Image.open(file).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return np.asarray(flat.convert("RGB").resize(size, Image.LANCZOS), float)


def difference(first, second):
    return abs(first - second).mean()


def camera_options(row):
    """The table's phi is measured from +y, and its theta from +z towards +x."""
    target = ",".join(row["target_" + axis] for axis in "xyz")
    orbit = f"{row['phi_deg']},{float(row['theta_deg']) - 90},{row['radius']}"
    return f"--target={target}", f"--orbit={orbit}", "--fov=45"


def render(program, samples, row, tone_curve):
    """At the size that the others drew. They cast no shadows, so neither does this."""
    model = min((samples / "models/khronos" / row["name"]).glob("*/*.gl*"))
    command = (program, "render", model, "-o", "-", *camera_options(row),
               f"--size={row['width']}x{row['height']}", f"--tonemap={tone_curve}",
               f"--env={samples / 'environments' / row['lighting']}", "--shadows=off",
               f"--background={'env' if row['skybox'] == '1' else 'transparent'}")
    return io.BytesIO(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def is_close(program, samples, row):
    paths = sorted((samples / "reference" / row["name"]).glob("*.webp"))
    size = Image.open(paths[0]).size
    references = [over_white(path, size) for path in paths]
    ours = [over_white(render(program, samples, row, curve), size) for curve in TONE_CURVES]
    nearest = min(difference(*pair) for pair in itertools.product(ours, references))
    spread = np.mean([difference(*pair) for pair in itertools.combinations(references, 2)])
    print(f"{row['name']:28}{nearest:8.2f}{spread:8.2f}{'' if nearest <= spread else '  far'}")
    return nearest <= spread


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, samples = sys.argv[1], Path(sys.argv[2])
    with open(samples / "reference/scenarios.tsv", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t")
                if row["camera_checked"] == "yes"]
    print(f"{'model':28}{'chiral':>8}{'others':>8}")
    close = sum(is_close(program, samples, row) for row in rows)
    print(f"{close} of {len(rows)} are close")
    sys.exit(0 if close >= REQUIRED_SHARE * len(rows) else 1)


if __name__ == "__main__":
    main()
