"""From assembly text to what its bytes do.

`assemble` runs an assembler, `formats` reads its object file, and `objects` lays that out. `decode` turns the bytes
into instructions, and `runs` lifts each straight run of them, with the models of `semantics`, into a `state` made of
`terms`. `linkage` checks what the object asks of a linker. `images` and `matching` find the proved bytes in a built
file.
"""
