"""Builds a curve's bundle with driver.c, and calls it on any backend."""

import io
import re
import shutil
import struct
from enum import IntEnum
from functools import cache
from pathlib import Path

from ...harness.emulator import run_with_input
from ...harness.paths import ROOT, run
from ...harness.targets import Target
from ...harness.twin import DISPATCH, runnable
from ..bundle.support import STRICTLY, made, new_folder, sources_of

FILES = Path(__file__).with_name("files")
EXAMPLES = ROOT / "examples" / "curves"
Operation = IntEnum(
    "Operation", "SELF_TEST DSM VERIFY VERIFY_ONE KEYS SIGN_MANY SIGN_EACH SIGN_ONE EXCHANGE EXCHANGE_KEYS", start=0
)
PLAIN, CONTEXT, PREHASH = range(3)
_DRIVER = Path(__file__).with_name("driver.c")
_STACK_PAINT = b"\xc3"
_THREAD_RECORD = 5 * 1024  # bytes at the top of the stack, which differ between runs


@cache
def bundle_of(curve, *options):
    return made(new_folder(), "--curve", curve, *options)


@cache
def _driver_of(bundle, flags):
    """The environment picks its backend, as it does the library's."""
    folder = Path(shutil.copytree(bundle, new_folder() / "bundle"))
    shutil.copy(ROOT / "runtime/host/edlanes_environment.c", folder / "edlanes_choice.c")
    sources = sources_of(folder)
    if Target("avxifma").is_twin and (folder / "edlanes_avxifma.S").exists():
        sources = [*(runnable(path, folder) for path in sources), *DISPATCH]
    run("cc", "-O1", *flags, *STRICTLY, "-pthread", "-I", folder, _DRIVER, *sources, "-o", folder / "driver")
    return folder / "driver"


def request(operation, *strings, rule=0, scheme=PLAIN, context=b"", shows_stack=False):
    strings = [bytes([operation, rule, scheme, shows_stack]), context, *strings]
    return struct.pack("=I", len(strings)) + b"".join(struct.pack("=I", len(each)) + each for each in strings)


def verification(items, operation=Operation.VERIFY, **options):
    """Each item starts with its key, its signature and its message."""
    keys, signatures, messages, *_ = zip(*items, strict=True)
    return request(operation, b"".join(keys), b"".join(signatures), *messages, **options)


def replies(bundle, target, requests, *, flags=("-static",)):
    """The status and the results of each request."""
    driver = _driver_of(bundle, flags)
    done = run_with_input([driver], b"".join(requests), cpu=target.emulated_cpu, EDLANES_BACKEND=target.backend)
    assert done.returncode == 0, done.stderr
    output = io.BytesIO(done.stdout)
    heads = (struct.unpack("=2i", output.read(8)) for _ in requests)
    return [(status, output.read(length)) for status, length in heads]


def check_stacks(bundle, target, with_one_secret, with_another, verifying):
    """Each request shows its stack. All keep to the header's limit, and the two secrets leave the same bytes there."""
    limit = 1024 * int(re.search(r"EDLANES_STACK_KIB (\d+)", (bundle / "edlanes.h").read_text())[1])
    *first, of_verifying = (stack for _, stack in replies(bundle, target, [*with_one_secret, verifying]))
    second = [stack for _, stack in replies(bundle, target, with_another)]
    assert [stack[:-_THREAD_RECORD] for stack in first] == [stack[:-_THREAD_RECORD] for stack in second]
    for stack in (*first, of_verifying):
        assert _THREAD_RECORD < len(stack.lstrip(_STACK_PAINT)) <= limit


def rows(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]
