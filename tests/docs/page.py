"""A Markdown page, as far as the manual's tests need it: code blocks, headings and links."""

import re
from dataclasses import dataclass

FENCED = re.compile(r"^((?:<!-- .* -->\n)*)( *)```(\w*)\n((?s:.*?))^\2```$", re.MULTILINE)
MARK = re.compile(r"<!-- ([a-z ]+): (.*) -->")
SPAN = re.compile(r"`([^`]+)`")


@dataclass
class Block:
    place: str
    language: str
    text: str
    marks: dict  # From the lines `<!-- KEY: VALUE -->` right above it.


class Page:
    def __init__(self, path):
        text = path.read_text(encoding="utf-8")
        self.path = path
        self.prose = FENCED.sub("", text)
        self.blocks = []
        for found in FENCED.finditer(text):
            line = text.count("\n", 0, found.start(4))
            self.blocks.append(Block(f"{path}:{line}", found[3], found[4],
                                     dict(MARK.findall(found[1]))))

    def anchors(self):
        """As GitHub and GitLab name them. A repeated heading is numbered from 1."""
        names = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
                 for heading in re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)]
        return {f"{name}-{names[:i].count(name)}" if name in names[:i] else name
                for i, name in enumerate(names)}

    def relative_links(self):
        targets = re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("", self.prose))
        return [target for target in targets if "://" not in target]

    def code_spans(self):
        return SPAN.findall(self.prose)
