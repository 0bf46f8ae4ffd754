"""The verdict on a user's formula, in words."""

from collections.abc import Mapping
from typing import Any

from ..errors import printable


def describe(verdict: Mapping[str, Any]) -> str:
    """A verdict, for the terminal."""
    return "\n".join(map(printable, _lines(verdict)))


def _lines(verdict: Mapping[str, Any]) -> list[str]:
    warnings = [f"warning: {each}" for each in verdict["warnings"]]
    if verdict["result"] != "proved":
        return [*f"{verdict['result']}: {verdict['reason']}".split("\n"), *warnings]
    given = f", given {', '.join(verdict['assumptions'])}" if verdict["assumptions"] else ""
    lines = [f"proved: {verdict['kind']}, {verdict['scope']}{given}", f"outputs: {' '.join(verdict['outputs'])}"]
    lines += [f"not checked: {name}, which is never set" for name in verdict["unset_outputs"]]
    lines += [*warnings, f"cost: {verdict['cost']}"]
    lines += [f"proved where {each}" for each in verdict.get("proved_cases", ())]
    cases, tiny = "; ".join(verdict["cases"]), verdict["tiny_curves"].partition(". Undefined")[0]
    if verdict["complete"]:
        elsewhere = f"; on others, {cases}" if cases else ""
        lines.append(f"exceptional cases: {verdict['exceptions']}{elsewhere}")
    elif "proved_cases" in verdict:
        lines += [verdict["exceptions"], *([f"exceptional cases: {cases}"] if cases else [])]
    else:
        lines.append(f"exceptional cases: {cases or 'none was found on a tiny curve'}")
        lines.append(f"in coordinates: {verdict['exceptions']}")
    return [*lines, f"tiny curves: {tiny}"]
