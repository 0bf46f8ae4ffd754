"""Fills in the scaffolding of `templates/`."""

from functools import cache
from pathlib import Path

import jinja2

from ..ir.captions import ASCII_SIGNS


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent.parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["hex"] = bytes.hex
    return environment


def render(template: str, **values: object) -> str:
    """Source files come out as ASCII, which every compiler reads alike. Go's assembly needs its middle dots."""
    text = _environment().get_template(f"{template}.j2").render(values)
    return text if template.endswith((".md", "go/kernels.s")) else text.translate(ASCII_SIGNS).encode("ascii").decode()
