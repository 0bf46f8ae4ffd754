"""Checks the kernels that `generate --prime` wrote against Python's integers, by what their header declares."""

import io
import operator
import random
import re
import struct
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ...harness.emulator import run_with_input
from ...harness.layout import Layout
from ...harness.paths import run
from ...harness.targets import TARGETS
from ...harness.twin import runnable

ARITHMETIC = {"mul": operator.mul, "add": operator.add, "sub": operator.sub}
KERNELS = [*ARITHMETIC, "sqr", "carry", "invert", "from_bytes", "to_bytes"]


class Declared(NamedTuple):
    layout: Layout
    size: int  # the bytes of a lane
    start: str  # of the backend's symbols


def declared(header, backend):
    start = re.search(rf"#define (\w+_{backend.upper()})_LANES", header)[1]

    def numbers(name):
        return [int(each, 0) for each in re.findall(r"\w+", re.search(rf"#define {start}_{name} (.*)", header)[1])]

    layout = Layout(*numbers("LANES"), numbers("POSITIONS"), numbers("BOUNDS"), numbers("CARRY_BOUNDS"))
    return Declared(layout, numbers("BYTES")[0], start.lower())


def operands(rng, layout, prime, bounds):
    """Limbs at their bounds, values round the prime, carries that ripple, and random ones."""
    places, top = range(len(bounds)), 1 << prime.bit_length()
    corners = [
        [bounds[n] * (n in on) for n in places] for on in (places, [], places[::2], places[1::2], [0], places[-1:])
    ]
    near = [layout.limbs(value) for value in (1, 2, prime - 1, prime, prime + 1, top - 1, top, prime // 2)]
    ones = layout.limbs(top - 1)
    ripples = [[min(limb + (n == at), bounds[n]) for n, limb in enumerate(ones)] for at in places]
    randoms = [[rng.choice([bound, 0, *[rng.randint(0, bound)] * 3]) for bound in bounds] for _ in range(16)]
    return corners + near + ripples + randoms


def meaning(header, backend, layout, prime):
    """The function from limbs to their element, which may be in Montgomery's form."""
    shift = re.search(rf"_{backend.upper()}_SHIFT (\d+)", header)
    return lambda limbs: layout.value(limbs) * pow(2, -int(shift[1]), prime) if shift else layout.value(limbs)


def cases(layout, size, prime, value):
    """(kernel, inputs for each lane, each lane's number). An input is limbs, or bytes."""
    rng = random.Random(prime)
    elements = operands(rng, layout, prime, layout.bounds)
    pairs = [*product(elements[:4], elements), *product(elements, elements[:2])]
    pairs += zip(elements, reversed(elements), strict=True)
    numbers = [*map(layout.value, elements), 256**size - 1, *(rng.getrandbits(8 * size) for _ in range(8))]
    yield from ((name, [(pair, law(*map(value, pair))) for pair in pairs]) for name, law in ARITHMETIC.items())
    yield "sqr", [((a,), value(a) ** 2) for a in elements]
    yield "carry", [((a,), value(a)) for a in operands(rng, layout, prime, layout.carry_bounds)]
    yield "invert", [((a,), pow(value(a), prime - 2, prime)) for a in elements[:10] + elements[-6:]]
    yield "to_bytes", [((a,), value(a)) for a in elements]
    strings = [(number % 256**size).to_bytes(size, "little") for number in numbers]
    yield "from_bytes", [((each,), int.from_bytes(each, "little") % (1 << prime.bit_length())) for each in strings]


def build_driver(folder, functions, definitions=()):
    """Links field_driver.c with the folder's kernels. A request names one of `functions` by its index."""
    (header,) = folder.glob("*_kernels.h")
    entries = ", ".join(f"(void (*)(void *, const void *, const void *)){name}" for name in functions)
    lines = [f'#include "{header.name}"', *definitions]
    lines.append(f"void (*const kernels[])(void *, const void *, const void *) = {{{entries}}};")
    table, driver = folder.parent / "table.c", folder.parent / "driver"
    table.write_text("\n".join(lines))
    kernels = [runnable(path, folder.parent) for path in folder.glob("*.[cS]")]
    sources = [Path(__file__).with_name("field_driver.c"), table, *kernels]
    run("cc", "-std=c11", "-static", "-I", folder, "-o", driver, *sources)
    return driver


def request(function, out_size, a, b=b"", *, in_place=False):
    return struct.pack("=5I", function, out_size, len(a), len(b), in_place) + a + b


def replies(driver, target, requests):
    """A stream of the outputs."""
    done = run_with_input([driver], b"".join(requests), cpu=target.emulated_cpu)
    assert done.returncode == 0, done.stderr
    return io.BytesIO(done.stdout)


def check_kernels(folder, prime):
    header = (folder / "edlanes_kernels.h").read_text()
    starts = [declared(header, target.backend).start for target in TARGETS]
    driver = build_driver(folder, [f"{start}_{name}" for start in starts for name in KERNELS])
    for index, target in enumerate(TARGETS):
        layout, size, _ = declared(header, target.backend)
        requests, expected, value = [], [], meaning(header, target.backend, layout, prime)
        for name, lanes in cases(layout, size, prime, value):
            out_size = size * layout.lanes if name == "to_bytes" else layout.element_size
            for turn, group in enumerate(layout.groups(lanes)):
                pack = b"".join if name == "from_bytes" else layout.pack
                packs = map(pack, zip(*(inputs for inputs, _ in group), strict=True))
                kernel, in_place = index * len(KERNELS) + KERNELS.index(name), turn % 2 and "bytes" not in name
                requests.append(request(kernel, out_size, *packs, in_place=in_place))
                expected.append((name, out_size, [number % prime for _, number in group]))
        output = replies(driver, target, requests)
        for name, out_size, numbers in expected:
            data = output.read(out_size)
            if name == "to_bytes":
                assert data == b"".join(number.to_bytes(size, "little") for number in numbers), (target, name)
            else:
                results = layout.unpack(data)
                assert [value(limbs) % prime for limbs in results] == numbers, (target, name)
                assert all(all(map(operator.le, limbs, layout.bounds)) for limbs in results), (target, name)
