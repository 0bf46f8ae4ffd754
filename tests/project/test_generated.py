"""generated/ is exactly what the generator writes."""

from ..harness.paths import EDLANES, GENERATED, contents, run


def test_generated_is_up_to_date(tmp_path):
    run(EDLANES, "generate", "--out", tmp_path / "fresh", PYTHONHASHSEED="random")
    fresh, committed = contents(tmp_path / "fresh"), contents(GENERATED)
    stale = sorted(name for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name))
    assert stale == [], "run make generate"


def test_the_code_is_small_enough_to_review():
    code = [data for name, data in contents(GENERATED).items() if name.endswith((".S", ".asm", ".c", ".h"))]
    assert 0 < sum(map(len, code)) < 20_000_000
