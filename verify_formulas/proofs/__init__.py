"""Proofs about lifted code, in two layers. docs/prover.md has a map of the modules.

`blocks` proves each straight block of field arithmetic by itself, for all limbs within their bounds. `walk` then
follows a whole kernel, puts what was proved of each block in its place, and gives the final memory to the kernel's
contract.
"""
