"""Hash functions as their standards define them, and the normal forms in which kernels are compared with them.

`sha512`, `blake2s` and `shake256` each give one step of a hash, in the standard's own notation, on symbolic words.
`forms` defines those words, and brings a kernel's expressions into the same normal form. theorem/hashing.py runs both
on the same symbolic state and block, and requires equal forms. No random testing is involved.
"""
