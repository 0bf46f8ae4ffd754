"""From assembly text to what its bytes do.

`assemble` runs an assembler, `formats` reads its object file, and `objects` lays that out. Each `architecture` has a
folder, which decodes the bytes into `instructions` and has a model of each. `runs` lifts each straight run of them into
a `state` made of `terms`, with a neutral call, return or branch at its end. `linkage` checks what the object asks of a
linker. `images` and `matching` find the proved bytes in a built file.
"""
