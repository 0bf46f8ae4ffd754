"""Brings the figures and charts under docs/ up to date with a stored run."""

import re
from pathlib import Path

from . import charts, summary
from .results import BenchError, Results
from .workloads import WORKLOADS

BEGIN = "<!-- `bench/run --publish` writes everything from here to the closing comment. -->"
END = "<!-- End of the published figures. -->"
_SHOWN = re.compile("<!-- CPU: (.*) -->")


def publish(results: Results, cycles: str, page: Path) -> list[Path]:
    """`cycles` is the text on the predictions. A run on another CPU than the page's gets a page of its own."""
    if missing := [name for name in WORKLOADS if name not in results.workloads]:
        raise BenchError(f"these results lack {', '.join(missing)}; publish those of a whole `make bench`")
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    old, end, after = rest.partition(END)
    if not (begin and end):
        raise BenchError(f"{page} must hold the line {BEGIN} and then the line {END}")
    figures, shown = summary.render(results), _SHOWN.search(old)
    if shown and shown[1] != results.cpu:
        own = page.with_name(f"{page.stem}-{'-'.join(re.findall('[a-z0-9]+', results.cpu.lower()))}.md")
        without_charts = re.sub(r"(?m)^!\[.*\n", "", figures).replace("(#", f"({page.name}#")
        own.write_text(f"# Performance on {results.cpu}\n\n{without_charts}\n", encoding="utf-8")
        return [own]
    marked = f"{BEGIN}\n<!-- CPU: {results.cpu} -->\n\n{figures}\n\n{cycles}\n\n{END}"
    page.write_text(before + marked + after, encoding="utf-8")
    return [page, *charts.write(results, page.parent)]
