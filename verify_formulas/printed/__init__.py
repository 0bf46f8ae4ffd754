"""The backends that are printed as C, read into the terms that assembly is lifted to, with one lane.

`tokens`, `prelude`, `expressions` and `routines` parse a small part of C into `steps`, and refuse all else. `code`
gives those the shape of assembled code, so the same proofs apply. `walk` adds the checks that only C needs.
"""
