"""Verifies a batch and words the outcome: one line a record, as text or as JSON."""

import json
from collections import Counter
from typing import NamedTuple

from .._api import verify_many
from .._explain import Explanation, explain_many
from .._rules import Rule
from .._variants import Prehash
from .batch import Batch
from .errors import escaped, quoted

JSON_VERSION = 1
VALID, INVALID, MALFORMED = "valid", "invalid", "malformed"

# The cause of a malformed record, or the explanation of an invalid one where it was asked for.
Detail = str | Explanation | None


class Report(NamedTuple):
    text: str
    counts: Counter[str]


class Reporter(NamedTuple):
    rule: Rule
    explain: bool
    as_json: bool
    context: bytes | None
    prehash: Prehash

    def check(self, batch: Batch) -> Report:
        options = self.rule, self.context, self.prehash
        result = verify_many(batch.keys, batch.messages, batch.signatures, *options)
        verdicts = [VALID] * len(result)
        details: list[Detail] = [None] * len(result)
        rejected = result.invalid()
        for index in rejected:
            verdicts[index] = INVALID
        if self.explain and rejected:
            keys, messages, signatures = (
                [column[index] for index in rejected] for column in (batch.keys, batch.messages, batch.signatures)
            )
            for index, explanation in zip(rejected, explain_many(keys, messages, signatures, *options), strict=True):
                details[index] = explanation
        for position, cause in batch.problems.items():  # in rising order, so each lands at its position
            verdicts.insert(position, MALFORMED)
            details.insert(position, cause)

        records = zip(verdicts, batch.places, batch.labels, details, strict=True)
        unit = batch.unit
        if self.as_json:
            lines = [
                self.json_line(verdict, f'"{unit}": {place}, ', label, detail)
                for verdict, place, label, detail in records
            ]
        else:
            lines = [
                f"{verdict} {unit} {place}\n"
                if label is None and detail is None
                else text_line(f"{verdict} {unit} {place}", label, detail)
                for verdict, place, label, detail in records
            ]
        return Report("".join(lines), Counter(verdicts))

    def json_line(self, verdict: str, place: str, label: str | None, detail: Detail) -> str:
        """`place` is a JSON member and its comma, or nothing. Only the parts that vary go through the slow encoder."""
        line = f'{{"version": {JSON_VERSION}, "verdict": "{verdict}", {place}"rule": "{self.rule}"'
        if label is not None:
            line += f', "name": {json.dumps(label)}'
        if isinstance(detail, Explanation):
            reasons = [reason.name.lower().replace("_", "-") for reason in detail.reasons]
            line += f', "reasons": {json.dumps(reasons)}, "accepted_by": {json.dumps(detail.accepted_by)}'
        elif detail is not None:
            line += f', "error": {json.dumps(detail)}'
        return line + "}\n"


def text_line(start: str, label: str | None, detail: Detail) -> str:
    name = f" {quoted(label)}" if label is not None else ""
    return f"{start}{name}\n" if detail is None else f"{start}{name}: {escaped(str(detail))}\n"
