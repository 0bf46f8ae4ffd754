"""Formulas as text: their grammar, the laws that they must obey, and the proofs. Nothing here reads machine code.

`grammar` parses a formula into a straight-line `program`, which runs on residues or on rational functions (`fields`).
`curves` has the affine group laws and the coordinate systems, and a kind (`kinds`, `database`) says which law a formula
must obey in which coordinates. A `setting` adds assumptions to a kind, and makes its inputs. `prove` runs the formula
on symbolic inputs, and requires that it differs from the law by zero modulo the curve's equation. `exceptions` finds
where a proved formula is undefined, and `census` confirms that on tiny curves.

There are two ways in. `user` checks a formula of your own, perhaps on one of the `named_curves`, and `by_cases` proves
one that tests for zero. `catalog` says what the formulas of a generated folder must compute, with further laws from
`published`, `ristretto` and `quartic_codec`. `shipped` and `stages` read those formulas, and `on_points` and
`identities` prove them. `domain` describes that folder's curve, and `tables` recomputes its constant tables.
"""
