"""Puts saved results into docs/performance.md, between its markers, and draws their chart.

usage: publish.py RESULTS.json PAGE.md
"""

from __future__ import annotations

import json
import sys
from itertools import groupby
from pathlib import Path

from chart import draw
from results import Results, Row, cells, heading, tally, title

BEGIN = "<!-- figures: begin -->"
END = "<!-- figures: end -->"
CHART = "performance.svg"
TEXT_COLUMNS = {"workload", "operation", "unit", "ratio", "target", "met"}


def markdown(text: str) -> str:
    if text == "NO":
        return "**no**"
    return text.replace("<=", "≤").replace(">=", "≥").replace(" x ", " \N{MULTIPLICATION SIGN} ")


def table(rows: list[Row]) -> list[str]:
    """Leaves out the columns that are empty."""
    names = heading(rows[0])
    body = [[*cells(row), *[""] * len(names)][: len(names)] for row in rows]
    used = [i for i in range(len(names)) if any(texts[i] for texts in body)]
    rule = ["---" if name in TEXT_COLUMNS else "--:" for name in names]
    lines = [names, rule, *body]
    return ["| " + " | ".join(markdown(texts[i]) for i in used) + " |" for texts in lines]


def figures(results: Results, charted: bool) -> str:
    context = results["context"]
    lines = [f"`{context['command']}` on {context['hardware']}, with {context['peers']}.", ""]
    if charted:
        lines += [f"![tfproto's speed over the fastest peer, by workload]({CHART})", ""]
    for index, (name, group) in enumerate(groupby(results["rows"], key=title)):
        rows = list(group)
        lines += [f"### {name}", ""]
        if index == 0:
            lines += [f"{tally(rows).capitalize()}.", "", *table(rows), ""]
        else:
            summary = f"<details><summary>{tally(rows).capitalize()}</summary>"
            lines += [summary, "", *table(rows), "", "</details>", ""]
    return "\n".join(lines)


def main(source: Path, page: Path) -> None:
    results: Results = json.loads(source.read_text())
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not (begin and end):
        sys.exit(f"{page} lacks the markers {BEGIN} and {END}")
    timed = [row for row in results["rows"] if row["section"] == "speed" and "ratio" in row]
    if timed:
        rows = [row for row in timed if row["compiler"] == timed[0]["compiler"]]
        page.with_name(CHART).write_text(draw(rows, results["context"]), encoding="utf-8")
    text = f"{before}{BEGIN}\n\n{figures(results, bool(timed))}\n{END}{after}"
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
