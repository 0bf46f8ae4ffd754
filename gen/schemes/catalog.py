"""The curves that `--curve` knows by name."""

from .double_odd import DOUBLE_ODD
from .eddsa import ED448, ED25519

SCHEMES = {each.group.curve.name: each for each in (ED25519, ED448, *DOUBLE_ODD)}
