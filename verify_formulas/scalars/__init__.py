"""Exact reasoning about the words that are no field elements: scalars, their digits, and offsets of table entries.

A walk through a routine records each such word as an expression over the routine's arguments (`nodes`). `arithmetic`
then works out the value of an expression in whichever of three forms suits it: an integer polynomial with an interval
(`polynomials`), runs of bits taken from such integers (`bits`), or a table of its values over a few small variables
(`functions`). `cases` adds the bounds that a contract takes for granted, and splits the proof where a mask selects
between whole words. Contracts compare the resulting polynomials with the ones that they require.

Nothing here is tested at a random point. Each step is either exact or gives a new unknown, and an unknown can only make
a comparison fail.
"""
