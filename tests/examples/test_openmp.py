import os

from ..harness.paths import BUILD, ROOT, run


def test_the_example_finds_exactly_the_altered_items(tmp_path):
    program = tmp_path / "verify_parallel"
    source = ROOT / "examples" / "openmp" / "verify_parallel.c"
    flags = "-O2", "-fopenmp", f"-I{ROOT}/generated"
    run(os.environ.get("CC", "cc"), *flags, source, BUILD / "libedlanes.a", "-o", program)
    for threads in "13":
        *invalid, summary = run(program, OMP_NUM_THREADS=threads).splitlines()
        assert invalid == [f"item {index} is invalid" for index in (999, 1999, 2999, 3999, 4999)]
        assert summary.startswith("checked 5000 signatures")
