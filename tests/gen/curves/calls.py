"""Builds a curve's bundle with driver.c, and calls it on any backend."""

import io
import shutil
import struct
import subprocess
from enum import IntEnum
from functools import cache
from pathlib import Path

from ...harness.paths import ROOT, environment, run
from ...harness.targets import Target
from ..bundle.support import STRICTLY, emulated, made, new_folder, sources_of

FILES = Path(__file__).with_name("files")
EXAMPLES = ROOT / "examples" / "curves"
Operation = IntEnum(
    "Operation", "SELF_TEST DSM VERIFY VERIFY_ONE KEYS SIGN_MANY SIGN_EACH SIGN_ONE EXCHANGE EXCHANGE_KEYS", start=0
)
PLAIN, CONTEXT, PREHASH = range(3)
STACK_PAINT = b"\xc3"


@cache
def bundle_of(curve, *options):
    return made(new_folder(), "--curve", curve, *options)


@cache
def driver_of(bundle, *, twin=False, flags=("-static",)):
    """The environment picks its backend, as it does the library's."""
    folder = Path(shutil.copytree(bundle, new_folder() / "bundle"))
    shutil.copy(ROOT / "runtime/host/edlanes_environment.c", folder / "edlanes_choice.c")
    sources = [Path(__file__).with_name("driver.c"), *sources_of(folder)]
    if twin:
        (path := folder / "edlanes_avxifma.S").write_text(path.read_text().replace("{vex}", "{evex}"))
        sources += [ROOT / "tests/emulate/twin.c", "-Wl,--wrap=edlanes_cpu_features"]
    run("cc", "-O1", *flags, *STRICTLY, "-pthread", "-I", folder, *sources, "-o", folder / "driver")
    return folder / "driver"


def request(operation, *strings, rule=0, scheme=PLAIN, context=b"", shows_stack=False):
    strings = [bytes([operation, rule, scheme, shows_stack]), context, *strings]
    return struct.pack("=I", len(strings)) + b"".join(struct.pack("=I", len(each)) + each for each in strings)


def replies(bundle, target, requests, **options):
    """The status and the results of each request."""
    has_twin = Target("avxifma").is_twin and (bundle / "edlanes_avxifma.S").exists()
    driver = driver_of(bundle, twin=has_twin, **options)
    (path := new_folder() / "requests").write_bytes(b"".join(requests))
    command = [*emulated(target.cpu), "--input", path, driver] if target.emulated else [driver]
    with path.open("rb") as file:
        done = subprocess.run(command, stdin=file, env=environment(EDLANES_BACKEND=target.backend), capture_output=True)
    assert done.returncode == 0, done.stderr
    output = io.BytesIO(done.stdout)
    heads = (struct.unpack("=2i", output.read(8)) for _ in requests)
    return [(status, output.read(length)) for status, length in heads]


def rows(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]
