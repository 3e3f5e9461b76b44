"""The examples in the README and the manual run, and print what they are shown to print.

A Python block follows a comment that names its file. In a console block, `...` stands for any text,
and whatever follows a prompt is typed.
"""

import doctest
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dicewright.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (file|append): (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
TYPED = re.compile(r"^(?:\w+>|\w+'s words:|\w+, press Enter [\w ]+\.|End the .*\)) ?(.*)$", re.M)


def run_console(block):
    for example in block.replace("\\\n", "").split("$ dicewright ")[1:]:
        command, _, shown = example.partition("\n")
        typed = "".join(f"{line}\n" for line in TYPED.findall(shown))
        result = CliRunner().invoke(app, shlex.split(command), typed, catch_exceptions=False)
        status = 2 if shown.startswith("Error") else 1 if shown.startswith("Not verified") else 0
        assert result.exit_code == status, result.output
        assert "Warning" not in result.output or "Warning" in shown
        pattern = ".*".join(re.escape("".join(part.split())) for part in shown.split("..."))
        assert pattern, f"{command} shows no output"
        assert re.match(pattern, "".join(result.output.split())), result.output


def words_in(picture):
    """Its titles and ticks, which unlike its sizes do not depend on the fonts at hand."""
    return re.findall(r">([^<]+)<", picture)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    for action, name, language, block in BLOCK.findall(page.read_text("utf-8")):
        assert language in ("python", "json", "console", "pycon", "sh", "toml")
        if language in ("python", "json"):
            before = Path(name).read_text("utf-8") + "\n\n" if action == "append" else ""
            Path(name).write_text(before + block, "utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
    # A page's charts are those that its commands draw.
    for chart in re.findall(r"\]\((?:docs/)?charts/(.+?)\)", page.read_text("utf-8")):
        stored, drawn = ROOT / "docs" / "charts" / chart, Path(chart).read_text("utf-8")
        if os.environ.get("DICEWRIGHT_RECORD"):
            stored.write_text(drawn, "utf-8")
        assert words_in(stored.read_text("utf-8")) == words_in(drawn), chart


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-").strip("?") for heading in headings]
