"""Whether what the manual refers to exists. Each check yields a line for each fault."""

import re
import subprocess

from page import Page

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
# These also describe the options of scripts and build tools.
ABOUT_OTHER_PROGRAMS = ("contributing.md", "install.md", "performance.md")


def broken_links(pages):
    for page in pages:
        for link in page.relative_links():
            name, _, anchor = link.partition("#")
            target = page.path.parent / name if name else page.path
            if not target.exists() or (anchor and anchor not in Page(target).anchors()):
                yield f"{page.path}: the link to {link} leads nowhere"


def unlisted_pages(readme, pages):
    listed = {readme.path.parent / link for link in readme.relative_links()}
    for page in pages:
        if page is not readme and page.path not in listed:
            yield f"{readme.path}: no link to {page.path.name}"


def wrong_options(pages, program):
    def help_on(*command):
        return subprocess.check_output([program, *command, "--help"], text=True)

    commands = re.findall(r"^  ([a-z]+)  ", help_on(), re.MULTILINE)
    real = {"--version"}.union(*(re.findall(OPTION, help_on(name)) for name in commands))
    described = {option for page in pages if page.path.name not in ABOUT_OTHER_PROGRAMS
                 for span in page.code_spans() if span.startswith(("-", "chiral "))
                 for option in re.findall(OPTION, span)}
    for option in sorted(real - described):
        yield f"no page describes {option}"
    for option in sorted(described - real):
        yield f"the manual describes {option}, which no command takes"


def wrong_names(pages, source):
    """Names from the C API and CMake, and source files by any ending of their path."""
    files = [path for folder in ("cmake", "docs", "include", "src", "tests")
             for path in (source / folder).rglob("*") if path.is_file()]
    declared = {name for path in files if path.suffix in (".h", ".cmake")
                for name in re.findall(r"\bchiral_\w+", path.read_text(encoding="utf-8"))}
    for page in pages:
        for span in page.code_spans():
            if re.fullmatch(r"chiral_\w+(\(\))?", span) and span.rstrip("()") not in declared:
                yield f"{page.path}: no header declares {span}"
            is_path = re.fullmatch(r"(cmake|docs|golden|include|scenes|src|tests)/[a-z0-9_./-]*",
                                   span)
            is_source = re.fullmatch(r"[a-z0-9_/]+\.[ch]", span)
            if page.path.name != "install.md" and (
                    (is_path and not (source / span).exists()) or
                    (is_source and not any(path.match(span) for path in files))):
                yield f"{page.path}: there is no file {span}"
