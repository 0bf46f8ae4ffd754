"""Turns the statements that the manifest gives for a routine into claims about offsets in its code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from .errors import ProofError, require
from .formulas.shipped import STAGED, Formula
from .machine.instructions import STACK_POINTER
from .machine.terms import WORD, Address, entry, symbol
from .manifest import Json, read_bounds, statements
from .proofs.claims import QUAD, Claim, Layout, Packed, Place, Span, Vectors


class SpanReader:
    """Reads one routine."""

    def __init__(
        self, name: str, backend: Json, layout: Layout, formulas: Mapping[str, Formula], arguments: Sequence[str] = ()
    ) -> None:
        """`arguments` are the registers in which the routine gets those. Only `spans` needs them."""
        self.name, self.routine, self.layout, self.formulas = name, backend["routines"][name], layout, formulas
        self.bounds, self.arguments = read_bounds(backend), arguments
        self.frame = self.routine["frame"]

    def spans(self, labels: Mapping[str, int]) -> Iterator[Span]:
        slots = self.frame["slots"].values()
        pointers = range(min(slots), max(slots) + WORD) if slots else range(0)
        for statement in statements(self.routine["body"]):
            if statement.get("claims"):
                start, end = (self._label(labels, number) for number in statement["labels"])
                straight = "block" in statement
                claims = tuple(self._claim(each, straight=straight) for each in statement["claims"])
                yield Span(self.name, start, end, straight, claims, pointers, range(self.frame["locals_offset"]))

    def sole_formula(self) -> Formula | None:
        """The formula of a routine that is one block and nothing else."""
        claims = [claim for statement in self.routine["body"] for claim in statement.get("claims", ())]
        alone = len(claims) == len(self.routine["body"]) == 1 and claims[0]["kind"] == "formula"
        return self.formulas[claims[0]["what"]] if alone else None

    def _label(self, labels: Mapping[str, int], number: int) -> int:
        for spelling in (f".L{self.name}.{number}", f"L{self.name}.{number}", f"{self.name}.L{number}"):
            if spelling in labels:
                return labels[spelling]
        raise ProofError(f"{self.name} has lost its label {number}")

    def _address(self, base: str, offset: int) -> Address:
        stack, parameters = entry(STACK_POINTER), [each["name"] for each in self.routine["parameters"]]
        if base == "frame":
            return Address(stack, self.frame["locals_offset"] + offset)
        if base in self.frame["slots"]:
            return Address(Address(stack, self.frame["slots"][base]).load(), int(offset))
        if base in parameters:
            return Address(entry(self.arguments[parameters.index(base)]), int(offset))
        return Address(symbol(base), int(offset))

    def _place(self, place: Json) -> Place:
        bounds = self.bounds[place["element"]] if "element" in place else None
        lane = place.get("lane")
        require(lane in (None, *range(QUAD)), f"{self.name} names a lane that no quad has")
        if "rows" not in place:
            return Vectors(self._address(*place["at"]), bounds, lane)
        rows = place["rows"]
        fields = tuple((int(start), int(width)) for start, width in place.get("fields") or [(place["bit"], 1)])
        fits = all(0 <= start < 1 << 16 and 0 < width <= 64 for start, width in fields)
        limbs = len(bounds) if bounds else 1  # a mask is one bit
        require(fits and len(fields) == limbs and rows["stride"] >= 0, f"{self.name} has malformed rows")
        step = int(rows.get("step", WORD))
        require(step > 0, f"{self.name} has malformed rows")
        offsets = self._address(*rows["offsets"]) if rows["offsets"] else None
        packed = Packed(self._address(*rows["at"]), int(rows["stride"]), offsets, fields, bounds, step, lane)
        if "reversed" not in place:
            return packed
        is_plain = fields == self.layout.number_fields(0) and step == WORD and not offsets and lane is None
        require(is_plain and place["reversed"] == self.layout.number_bytes, f"{self.name} has malformed rows")
        return replace(packed, reversed_bytes=self.layout.number_bytes)

    def _claim(self, data: Json, *, straight: bool) -> Claim:
        inputs, outputs = ({name: self._place(place) for name, place in data[side].items()} for side in ("in", "out"))
        if data["kind"] == "canonical" and isinstance(number := outputs.get("r"), Packed):
            outputs["r"] = replace(number, least_size=self.layout.number_size)
        claim = Claim(data["kind"], str(data["what"]), inputs, outputs, bool(data.get("first_quad")))
        shape = [{name: place.bounds is None for name, place in side.items()} for side in (inputs, outputs)]
        in_vectors = all(isinstance(place, Vectors) for place in claim.places)
        in_quads = {place.lane is not None for place in claim.places}
        fused = claim.kind == "formula" and straight
        plain = in_quads == {False} and (straight or (claim.kind == "formula" and in_vectors))
        fits = shape in self._shapes(claim) and (plain or (fused and in_quads == {True}))
        require(fits, f"{self.name}: the claim {claim} has the wrong operands")
        is_step = fused and in_quads == {True} and self.formulas[claim.what].kind == "montgomery-ladder"
        require(is_step or not claim.first_quad, f"{self.name}: only a ladder's step may keep to the first quad")
        return claim

    def _shapes(self, claim: Claim) -> list[list[dict[str, bool]]]:
        """The inputs and outputs that a claim may have, each with whether it is a mask."""
        if claim.kind == "formula":
            require(claim.what in self.formulas, f"{self.name} relies on the formula {claim.what}, which is missing")
            formula = self.formulas[claim.what]
            require(formula.kind != STAGED, f"{self.name} claims all of {claim.what} for one piece of code")
            inputs = {name: name in formula.masks for name in formula.input_names}
            return [[inputs, dict.fromkeys(formula.output_names, False)]]
        return {
            "canonical": [[{"a": False}, {"r": False}], [{"a": False, "sign": True}, {"r": False, "sign": True}]],
            "inspect": [[{"a": False}, {"zero": True, "odd": True, "reduced": True}]],
            "logic": [[dict.fromkeys(claim.inputs, True), {"r": True}]],
        }.get(claim.kind, [])
