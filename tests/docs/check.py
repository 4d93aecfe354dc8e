#!/usr/bin/python3
"""Holds README.md and docs/ to the program.

Usage: check.py PROGRAM C_COMPILER SHARED_LIBRARY

It checks the links, options, C names and file names, and runs each page's code blocks in order, in
a scratch folder with the files that examples.py lays out, such as model.glb and part.stl.

  sh, python   must succeed, and pass its linter
  console      must print exactly what it shows
  json         must render without a warning, as a scene or as one node
  c            must compile and succeed, by itself or within fragment.c
  yaml         must succeed in its chiral commands

A comment on the line above a block changes that:

  <!-- not run: REASON -->      it is only linted
  <!-- needs: PROGRAM... -->    it is skipped where one of them is missing
  <!-- file: NAME -->           it is saved for later blocks to use; JSON is then only parsed
  <!-- arguments: WORD... -->   the C program gets these
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import references
from examples import Failure, Reader, lay_out_files
from page import Page

SOURCE = Path(__file__).resolve().parents[2]
LINTERS = {
    # An example may split pkg-config's output into words, and leaves a failed cd to its reader.
    "sh": ["shellcheck", "--shell=bash", "--exclude=SC2046,SC2164", "--format=gcc"],
    "python": ["flake8", "--max-line-length=100"],
}


def failed_examples(pages, scratch, program, compiler, library):
    lay_out_files(scratch / "files", SOURCE, program)
    for page in pages:
        folder = shutil.copytree(scratch / "files", scratch / page.path.stem, symlinks=True)
        reader = Reader(folder, SOURCE, program, compiler, library)
        ran = 0
        for block in page.blocks:
            try:
                ran += reader.follow(block)
            except Failure as failure:
                yield f"{block.place}: {failure}"
        print(f"{page.path.name}: {ran} of {len(page.blocks)} blocks ran")


def lint(pages, scratch):
    for language, linter in LINTERS.items():
        files = {scratch / Path(block.place).name.replace(":", "@"): block.text
                 for page in pages for block in page.blocks if block.language == language}
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
        done = subprocess.run([*linter, *files], stdout=subprocess.PIPE, text=True)
        if done.returncode != 0:
            yield f"{linter[0]}:\n{done.stdout}"


def main(program, compiler, library):
    program, library = Path(program).resolve(), Path(library).resolve()
    readme = Page(SOURCE / "README.md")
    pages = [readme, *map(Page, [SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/*.md"))])]
    with tempfile.TemporaryDirectory() as scratch:
        faults = [*references.broken_links(pages),
                  *references.unlisted_pages(readme, pages),
                  *references.wrong_options(pages, program),
                  *references.wrong_names(pages, SOURCE),
                  *lint(pages, Path(scratch)),
                  *failed_examples(pages, Path(scratch), program, compiler, library)]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
