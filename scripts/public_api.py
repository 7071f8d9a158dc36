#!/usr/bin/env python3
"""Prints the library's public API, as rustdoc shows it. Arguments go to `cargo doc`.

    scripts/public_api.py --all-features > docs/public-api.txt
    scripts/public_api.py --all-features | diff -u docs/public-api.txt -

A line that disappears from the listing or changes may break a user's code.
"""

import html
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

CRATE = "springfield"
ROOT = Path(__file__).resolve().parent.parent
# The other auto traits are seldom relied on, and come and go with the compiler and with dependencies.
AUTO_TRAITS = {"Send", "Sync"}
UNSTABLE_TRAITS = {"StructuralPartialEq"}
# The associated types of `Algorithm` and `Component` that only the engine uses.
INNER_TYPES = "State|Mutability"


def plain(markup: str) -> str:
    """The code in some HTML, on one line."""
    markup = re.sub(r"<summary.*?</summary>|<a [^>]*class=\"tooltip\".*?</a>", "", markup, flags=re.DOTALL)
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</?div[^>]*>", " ", markup))).split())
    return text.replace("( ", "(").replace(", )", ")").replace(", }", " }").removesuffix(",")


def section(page: str, name: str) -> str:
    """From the heading with this id to the next of rustdoc's own, or nothing."""
    found = re.search(rf'<h2 id="{name}" class="[^"]*section-header.*?(?=<h2 id="[^"]*" class=|\Z)', page, re.DOTALL)
    return found[0] if found else ""


def impls(markup: str) -> Iterator[tuple[str, list[str]]]:
    """The header and the members of each `impl`."""
    for block in markup.split('<h3 class="code-header">')[1:]:
        header, body = block.split("</h3>", 1)
        members = re.findall(r'<h4 class="code-header">(.*?)</h4>', body, re.DOTALL)
        yield plain(header), [plain(member) for member in members]


def declaration(page: str) -> list[str]:
    """An item's declaration, with a line for each field, variant or member."""
    found = re.search(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)
    if not found:
        sys.exit("rustdoc's pages have changed: an item has no declaration")
    text = plain(re.sub(r"// (Required|Provided) [\w ]*", "", found[1])).replace("{ ... }", "{ .. };")
    head, _, body = text.partition(" {")
    if body == " /* private fields */ }":
        return [text]
    members, depth = [""], 0
    separator = ";" if " trait " in head else ","
    for token in re.findall(r"->|.", body.removesuffix("}")):
        depth += (token in "<([{") - (token in ">)]}")
        if token == separator and depth == 0:
            members.append("")
        else:
            members[-1] += token
    return [head, *filter(None, map(str.strip, members))]


def trait_lines(page: str, name: str) -> Iterator[str]:
    """The traits of a type. Their methods follow from the trait, and so only their types are listed."""
    simple = []
    for part in ("trait-implementations", "synthetic-implementations", "foreign-impls"):
        for header, members in impls(section(page, part)):
            trait = re.sub(r"^impl(<.*?>)? !?", "", header).split(" ")[0]
            if trait in UNSTABLE_TRAITS or (part == "synthetic-implementations" and trait not in AUTO_TRAITS):
                continue
            types = [member for member in members if re.match(rf"type (?!({INNER_TYPES})\b)", member)]
            bare = re.fullmatch(rf"impl(?:<'de>)? (!?\w+)(?:<'de>)? for {name}( where (Self|{name}): .*)?", header)
            if bare and not types:
                simple.append(bare[1])
            else:
                yield f"{header} {{ {'; '.join(types)} }}" if types else header
    if simple:
        yield f"impl {' + '.join(sorted(simple))}"


def item_lines(file: Path, path: str) -> Iterator[str]:
    page, name = file.read_text(encoding="utf-8"), file.name.split(".")[1]
    head, *members = declaration(page)
    yield f"{path}::{name}: {head}"
    methods = (
        method if header == f"impl {name}" else f"{method} in {header}"
        for header, block in impls(section(page, "implementations"))
        for method in block
    )
    yield from (f"    {line}" for line in [*members, *sorted(methods), *sorted(trait_lines(page, name))])


def module_lines(folder: Path, path: str) -> Iterator[str]:
    page = (folder / "index.html").read_text(encoding="utf-8")
    for code in sorted(map(plain, re.findall(r"<dt[^>]*><code>(.*?)</code>", section(page, "reexports"), re.DOTALL))):
        yield f"{path}: {code}"
    links = re.findall(r'<dt><a class="[^"]*" href="([^"]*)"', page)
    for link in sorted((link for link in links if "/" not in link), key=lambda link: link.split(".")[1]):
        yield from item_lines(folder / link, path)
    for module in sorted(link.split("/")[0] for link in links if "/" in link):
        yield f"\n{path}::{module}: pub mod"
        yield from module_lines(folder / module, f"{path}::{module}")


def main() -> None:
    if {"-h", "--help"} & set(sys.argv):
        print(__doc__)
        return
    # An example brings in the dev-dependencies. Without their features, what clippy has checked is checked again.
    command = ["cargo", "doc", "--locked", "--workspace", "--no-deps", "--example", "own_algorithm", "--lib"]
    command += sys.argv[1:]
    if subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit("cargo doc failed")
    metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"], cwd=ROOT)
    pages = Path(json.loads(metadata)["target_directory"]) / "doc" / CRATE
    print("\n".join(module_lines(pages, CRATE)).replace(f"\n{CRATE}::", "\n"))


if __name__ == "__main__":
    main()
