"""Running a page's code blocks, in order and in one folder, as its reader would."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

MARKS = {"not run", "needs", "file", "arguments"}
# Shown, but there is nothing in them to run. tests/install tries the CMake interface.
PASSIVE_LANGUAGES = ("", "cmake", "text")


class Failure(Exception):
    pass


def lay_out_files(folder, source, program):
    """Puts files of our own at the names that the examples use."""
    shutil.copytree(source / "scenes", folder / "scenes")
    shutil.copy(source / "golden/stairs-right-handed.png", folder / "expected.png")
    shutil.copy(source / "golden/stairs-right-handed.png", folder / "actual.png")
    for name in ("assets", "build", "models"):
        (folder / name).mkdir()
    (folder / "build/bin").symlink_to(program.parent)
    for name, basis in (("model.glb", "gltf"), ("model.obj", "opengl"), ("part.stl", "blender")):
        subprocess.run([program, "convert", "scenes/stairs-right-handed.json", "--to", basis,
                        "-o", name], cwd=folder, check=True, capture_output=True)
    for name in ("model.glb", "part.stl"):
        shutil.copy(folder / name, folder / "models")
    shutil.copy(folder / "part.stl", folder / "assets")


class Reader:
    def __init__(self, folder, source, program, compiler, library):
        self.folder = folder
        self.programs = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        self.compile = [compiler, "-std=c23", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I.",
                        f"-I{source}/include"]
        self.link = [library, f"-Wl,-rpath,{library.parent}", "-lm"]

    def follow(self, block):
        """Returns whether the block ran."""
        if unknown := block.marks.keys() - MARKS:
            raise Failure(f"unknown marks: {', '.join(unknown)}")
        if "file" in block.marks:
            (self.folder / block.marks["file"]).write_text(block.text, encoding="utf-8")
        if "not run" in block.marks or block.language in PASSIVE_LANGUAGES:
            return False
        for name in block.marks.get("needs", "").split():
            if not shutil.which(name, path=self.programs):
                print(f"{block.place}: skipped, since there is no {name}")
                return False
        runners = {"c": self.run_c, "console": self.run_console, "json": self.run_json,
                   "python": self.run_python, "sh": self.run_shell, "yaml": self.run_job}
        if block.language not in runners:
            raise Failure(f"no test runs {block.language}")
        runners[block.language](block)
        return True

    def run(self, command):
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, "PATH": self.programs},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        if done.returncode != 0:
            raise Failure(f"exit status {done.returncode}\n{done.stdout}")
        return done.stdout

    def run_script(self, script):
        return self.run(["bash", "-euo", "pipefail", "-c", script])

    def run_shell(self, block):
        self.run_script(block.text)

    def run_job(self, block):
        self.run_script("\n".join(re.findall(r"- (chiral .*)", block.text)))

    def run_console(self, block):
        """The commands after `$ ` must print the other lines."""
        printed = self.run_script("\n".join(re.findall(r"(?m)^\$ (.*)", block.text)))
        if printed != re.sub(r"(?m)^\$ .*\n", "", block.text):
            raise Failure(f"it prints instead:\n{printed}")

    def run_json(self, block):
        """A scene or one node. A named file is left to the commands that use it."""
        try:
            value = json.loads(block.text)
        except ValueError as error:
            raise Failure(error) from error
        if "file" not in block.marks:
            scene = block.text if "nodes" in value else f'{{"nodes": [{block.text}]}}'
            (self.folder / "example.json").write_text(scene, encoding="utf-8")
            self.run(["chiral", "render", "example.json", "--strict", "--size", "32x32",
                      "-o", "example.png"])

    def run_python(self, block):
        self.run([sys.executable, "-c", block.text])

    def run_c(self, block):
        """A whole program, or statements for the one in fragment.c."""
        (self.folder / "example.c").write_text(block.text, encoding="utf-8")
        whole = "int main(" in block.text
        main = "example.c" if whole else Path(__file__).resolve().with_name("fragment.c")
        self.run([*self.compile, '-DFRAGMENT="example.c"', main, *self.link, "-o", "example"])
        self.run(["./example", *shlex.split(block.marks.get("arguments", ""))])
