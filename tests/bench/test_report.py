"""From timings to targets, tables and the published page."""

import re
from random import Random
from xml.etree import ElementTree

import msgspec
import pytest

from bench.harness import paper, publish, recodings, summary
from bench.harness.contenders import CRYPTO_MB, DALEK_AVX2, GRAVIOLA, SIMD
from bench.harness.results import BenchError, Results, Timing, load
from bench.harness.targets import TARGETS
from bench.harness.workloads import WORKLOADS

from ..harness.paths import ROOT


def timing(workload, who, us, **labels):
    usual = {"entry": "verify_many", "method": "", "rule": "zip215", "inputs": "", "per_call": 256, "threads": 1}
    return Timing(workload=workload, who=who, best_us=us, median_us=us, **usual | labels)


def results(*timings):
    names = list(dict.fromkeys(timing.workload for timing in timings))
    setting = {"cpu": "a CPU", "cores": 2, "rounds": 100, "peer_versions": {}, "absent": []}
    return Results(workloads=names, timings=list(timings), **setting)


def judge(words, *timings):
    (target,) = (target for target in TARGETS if words in target.what)
    return target.ratio(results(*timings)), target.outcome(results(*timings))


def test_avx2_is_held_against_the_faster_single_entry_of_the_avx2_dalek():
    dalek = [
        timing("headline", DALEK_AVX2, us, entry=entry) for entry, us in {"verify": 40, "verify_strict": 44}.items()
    ]
    assert judge("built for AVX2", timing("headline", "avx2", 20), *dalek) == (2, "met")
    assert judge("built for AVX2", timing("headline", "avx2", 25), *dalek) == (1.6, "missed")
    assert judge("built for AVX2", timing("headline", "ifma", 5), *dalek) == (None, "not measured")


def test_our_slower_rule_counts():
    ours = timing("headline", "ifma", 4), timing("headline", "ifma", 5, rule="strict")
    assert judge("`zip215` and `strict`", timing("headline", SIMD, 8), *ours) == (1.6, "missed")


def test_the_worst_backend_counts_and_is_compared_with_itself():
    times = {"avx2": (20, 50, 40), "ifma": (4, 12, 14)}
    names = "ordinary", "longest splits", "late failures"
    timings = [timing("long-splits", who, us[at], inputs=names[at]) for who, us in times.items() for at in range(3)]
    assert judge("over-long", *timings) == (3.5, "missed")


@pytest.mark.parametrize(
    ("in_bulk", "expected"), [(3, f"{CRYPTO_MB}|3.00|1.00|3.00×"), (9, f"{GRAVIOLA}|7.00|1.00|7.00×")]
)
def test_the_fastest_peer_is_named_whichever_workload_times_it(in_bulk, expected):
    ours = [timing(workload, "ifma", 1, entry="sign_many") for workload in ("secrets", "secret-sizes")]
    peers = timing("secrets", CRYPTO_MB, in_bulk, entry="sign_many"), timing("secret-sizes", GRAVIOLA, 7, entry="sign")
    rows = summary.rivals(results(*ours, *peers), "ifma").replace(" ", "").splitlines()[2:]
    assert rows == [f"|Sign,256acall|{expected}|"]


def test_table_2_leaves_out_the_conversions():
    whole = [timing("paper", "avx2", us, entry="dsm_many", method=m) for m, us in {"separate": 25, "naf": 35}.items()]
    text = paper.report(results(timing("paper", "avx2", 20, entry="dsm_kernel", method="separate"), *whole))
    naf = next(line for line in text.splitlines() if "naf" in line).replace(" ", "")
    assert naf == "|avx2|naf|31,654|33,333|1.52×|1.50×|"


def test_recodings_keep_their_value_and_have_the_known_density():
    def value(digits):
        return sum(digit << position for position, digit in enumerate(digits))

    random = Random(1)
    for _ in range(50):
        s, h = random.getrandbits(253), random.getrandbits(253)
        assert (value(recodings.naf(s, 7)), value(recodings.naf(h, 5))) == (s, h)
        assert tuple(map(value, zip(*recodings.jsf(s, h), strict=True))) == (s, h)
    for form, density in {"5-NAF": 1 / 6, "7-NAF": 1 / 8, "JSF": 1 / 2}.items():
        assert recodings.skip_probability(form, 1) == pytest.approx(1 - density, abs=0.01)


def test_publishing_replaces_only_the_figures(tmp_path):
    original = (ROOT / "docs" / "performance.md").read_text()
    page = tmp_path / "performance.md"
    page.write_text(original)
    whole = results(*(timing(name, "avx2", 12.34) for name in WORKLOADS))
    (own,) = publish.publish(whole, "", page)
    assert (own.name, "12.34" in own.read_text(), page.read_text()) == ("performance-a-cpu.md", True, original)

    page.write_text(re.sub("<!-- CPU: .* -->", "<!-- CPU: a CPU -->", original))
    secret = [timing("secret-sizes", "avx2", 1.0, entry=entry) for entry in ("sign", "x25519_many")]
    _, *charts = publish.publish(results(*secret, *(timing(name, "avx2", 12.34) for name in WORKLOADS)), "5,678", page)
    text = page.read_text()
    assert "12.34" in text and "5,678" in text
    assert text.startswith(original.partition(publish.BEGIN)[0]) and text.endswith(original.partition(publish.END)[2])
    assert [chart.name for chart in charts if f"({chart.name})" in text] == [
        "batch-size.svg",
        "signing-size.svg",
        "x25519-size.svg",
    ]
    assert all("edlanes avx2" in "".join(ElementTree.parse(chart).getroot().itertext()) for chart in charts)

    with pytest.raises(BenchError, match="lack peers"):
        publish.publish(results(timing("headline", "avx2", 1)), "", page)
    assert page.read_text() == text


def test_results_load_only_in_their_own_version(tmp_path):
    path, stored = tmp_path / "results.json", results(timing("headline", "avx2", 20))
    path.write_bytes(msgspec.json.encode(stored))
    assert load(path) == stored
    for text, complaint in {'{"version": 2}': "version 2", '{"version": 1}': "cannot read", "[": "cannot read"}.items():
        path.write_text(text)
        with pytest.raises(BenchError, match=complaint):
            load(path)


def test_each_count_is_held_against_the_batch_of_that_count_and_against_single_entries():
    batches = [
        timing("batch-size", DALEK_AVX2, us, entry="verify_batch", per_call=n) for n, us in {1: 80, 64: 20}.items()
    ]
    peers = [timing("batch-size", DALEK_AVX2, 40, entry="verify", per_call=1), *batches]
    for at_three, ratio in {20: 1.25, 50: 0.8}.items():
        ours = [timing("batch-size", "avx2", us, per_call=n) for n, us in {1: 25, 3: at_three, 64: 16}.items()]
        assert judge("`avx2`, every count", *peers, *ours)[0] == ratio
