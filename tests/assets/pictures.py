#!/usr/bin/env python3
"""Draws the textures and the sky of scenes/assets. Needs Pillow and NumPy."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

FOLDER = Path(__file__).resolve().parents[2] / "scenes" / "assets"
CREAM, TEAL, CORAL, GOLD, NAVY = "#f3ead8", "#1f8a8a", "#e2573f", "#f0b43c", "#23395b"


def drawing(side, background, draw):
    """`draw` works on a square of 512, which is then shrunk to smooth its edges."""
    image = Image.new("RGBA", (512, 512), background)
    draw(ImageDraw.Draw(image))
    return image.resize((side, side), Image.BOX)


def card(pen):
    """No turn or mirror leaves it the same."""
    pen.rectangle((32, 32, 479, 479), fill=TEAL)
    for bar in ((128, 96, 207, 415), (128, 96, 383, 175), (128, 224, 319, 295)):
        pen.rectangle(bar, fill=CREAM)
    pen.ellipse((320, 328, 424, 432), fill=GOLD)
    pen.rectangle((0, 0, 511, 31), fill=CORAL)
    pen.rectangle((0, 0, 31, 511), fill=NAVY)


def tiles(pen):
    for x in (0, 512):
        for y in (0, 512):
            pen.ellipse((x - 200, y - 200, x + 200, y + 200), fill=TEAL)
            pen.ellipse((x - 90, y - 90, x + 90, y + 90), fill=CREAM)
    pen.polygon(((256, 150), (362, 256), (256, 362), (150, 256)), fill=CORAL)


def lattice(pen):
    for x in range(0, 512, 128):
        for y in range(0, 512, 128):
            pen.ellipse((x + 14, y + 14, x + 114, y + 114), fill=(255, 255, 255, 0))


def texel_centres(width, height):
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)


def save_channels(name, *channels):
    values = np.dstack(np.broadcast_arrays(*channels))
    Image.fromarray(np.round(255 * values).astype(np.uint8)).save(FOLDER / name, optimize=True)


def studs():
    """A dome's normal map, and its occlusion, roughness and metalness in red, green and blue."""
    u, v = texel_centres(64, 64)
    x, y = (u - 0.5) / 0.4, (0.5 - v) / 0.4
    reach = np.hypot(x, y)
    dome = np.clip((0.85 - reach) * 20, 0, 1)
    x, y = x * dome, y * dome
    save_channels("studs.png", (x + 1) / 2, (y + 1) / 2, (np.sqrt(1 - x * x - y * y) + 1) / 2)
    save_channels("studs-orm.png", np.clip(0.3 + 3 * abs(reach - 0.85), 0, 1), 0.8 - dome / 2, dome)


def sky():
    """A low sun over a dark plain, as flat Radiance RGBE."""
    width, height = 128, 64
    u, v = texel_centres(width, height)
    up = np.cos(np.pi * v)[..., None]
    haze = np.exp(-5 * abs(up))
    above = (1 - haze) * (0.16, 0.34, 0.85) + haze * (1.3, 0.75, 0.45)
    below = (1 - haze) * (0.07, 0.06, 0.05) + haze * (0.3, 0.2, 0.13)
    hills = 0.05 + 0.03 * np.sin(6 * np.pi * u) + 0.015 * np.sin(22 * np.pi * u)
    land = np.clip((hills[..., None] - up) * 20 + 0.5, 0, 1)
    sun = np.exp(-((2 * (u - 0.62)) ** 2 + (v - 0.36) ** 2) / 0.0008)[..., None]
    light = above * (1 - land) + below * land + sun * (90, 70, 45)
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    rgbe = np.dstack((np.ldexp(light, 8 - exponent), exponent + 128)).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n"
    (FOLDER / "sky.hdr").write_bytes(header.encode() + rgbe.tobytes())


def main():
    picture = drawing(64, CREAM, card).convert("RGB")
    picture.save(FOLDER / "card.png", optimize=True)
    picture.save(FOLDER / "card.jpg", quality=92)
    picture.save(FOLDER / "card.webp", quality=92)
    drawing(64, CREAM, tiles).convert("RGB").save(FOLDER / "tiles.png", optimize=True)
    drawing(128, "white", lattice).save(FOLDER / "lattice.png", optimize=True)
    studs()
    sky()


if __name__ == "__main__":
    main()
