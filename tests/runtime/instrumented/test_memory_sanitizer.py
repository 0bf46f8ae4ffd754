"""MemorySanitizer cannot see assembly write, so the runtime must clear each output of a kernel that it reads."""

from types import SimpleNamespace

from ...harness.driver import run_driver
from ...harness.paths import BUILD, LIBRARY_FOLDERS, LIBRARY_INCLUDES, ROOT, run
from ..points.calls import OPERATIONS, check, ordinary

DRIVER = ("driver", "internal", "kernels", "points", "request", "schemes", "secrets")
INCLUDED_BY_THE_DRIVER = ("edlanes_environment.c", "edlanes_combined.c")  # see programs/internal.c


def test_no_result_seems_unwritten(tmp_path):
    """Only the driver and the runtime are instrumented. The kernels come from the library."""
    program = tmp_path / "driver"
    sources = [ROOT / f"tests/programs/{name}.c" for name in DRIVER]
    runtime = [path for folder in LIBRARY_FOLDERS for path in folder.glob("*.c")]
    sources += [path for path in runtime if path.name not in INCLUDED_BY_THE_DRIVER]
    run("clang", "-fsanitize=memory", *LIBRARY_INCLUDES, *sources, BUILD / "libedlanes.a", "-o", program)
    target = SimpleNamespace(backend=None, run=lambda requests: run_driver(program, requests))
    check(target, [ordinary(operation, count) for operation in OPERATIONS for count in (0, 1, 17, 129)])
