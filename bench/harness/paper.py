"""Tables 2, 3, 5 and 6 of the paper on high-throughput EdDSA verification, with our figures beside them."""

from . import recodings
from .contenders import SIMD_BACKENDS
from .markdown import figure, table
from .results import Results

# The paper's figures, from a Xeon W-2245 at 3.9 GHz.
TABLE_2 = {"naf": 31_654, "jsf": 31_117, "separate": 48_182}  # DSMs a second
TABLE_3 = {"5-NAF": {1: 0.836, 4: 0.487}, "7-NAF": {1: 0.877, 4: 0.590}, "JSF": {1: 0.495, 4: 0.062}}
TABLES_5_AND_6 = {  # DSMs a second, by threads
    "avx2": {1: 48_182, 2: 95_173, 4: 190_400, 8: 379_251, 16: 368_843},
    "avx512": {1: 75_385, 2: 148_867, 4: 295_184, 8: 591_326, 16: 623_011},
}
WHOLE, TIMES, PERCENT = "{:,.0f}", "{:.2f}×", "{:.1%}"


def _quotient(over: float | None, under: float | None) -> float | None:
    return over / under if over and under else None


def _with_conversions_us(results: Results, backend: str, method: str = "separate", threads: int = 1) -> float | None:
    return results.best_us("paper", who=backend, entry="dsm_many", method=method, threads=threads)


def _alone_us(results: Results, backend: str, method: str = "separate") -> float | None:
    """`dsm_many` less its decoding and encoding, which are the same for every method and are known from `separate`."""
    kernel = results.best_us("paper", who=backend, entry="dsm_kernel")
    whole, separate = _with_conversions_us(results, backend, method), _with_conversions_us(results, backend)
    return whole - (separate - kernel) if kernel and whole and separate else None


def methods(results: Results) -> str:
    rows = []
    for backend in SIMD_BACKENDS:
        for method, published in TABLE_2.items():
            rate = published if backend == "avx2" else None
            time = _alone_us(results, backend, method)
            if time or rate:
                rows.append(
                    [
                        backend,
                        method,
                        figure(rate, WHOLE),
                        figure(_quotient(1e6, time), WHOLE),
                        figure(_quotient(TABLE_2["separate"], rate), TIMES),
                        figure(_quotient(time, _alone_us(results, backend)), TIMES),
                    ]
                )
    header = ["Backend", "Method", "DSMs/s: paper", "ours"]
    return table([*header, "Time over `separate`: paper", "ours"], rows, labels=2)


def _skips() -> str:
    rows = [
        [
            form,
            str(lanes),
            figure(published.get(lanes), PERCENT),
            PERCENT.format(recodings.skip_probability(form, lanes)),
        ]
        for form, published in TABLE_3.items()
        for lanes in (1, 4, 8)
    ]
    return table(["Recoding", "Lanes", "Paper", "Ours"], rows)


def _threads(results: Results) -> str:
    rows = []
    for backend, published in TABLES_5_AND_6.items():
        for threads, rate in published.items():
            time = _with_conversions_us(results, backend, threads=threads)
            rows.append(
                [
                    backend,
                    str(threads),
                    figure(rate, WHOLE),
                    figure(_quotient(1e6, time), WHOLE),
                    figure(rate / published[1], TIMES),
                    figure(_quotient(_with_conversions_us(results, backend), time), TIMES),
                ]
            )
    return table(["Backend", "Threads", "DSMs/s: paper", "ours", "Over one thread: paper", "ours"], rows)


def report(results: Results) -> str:
    published = TABLES_5_AND_6["avx512"][1] / TABLES_5_AND_6["avx2"][1]
    measured = _quotient(_alone_us(results, "avx2"), _alone_us(results, "avx512"))
    return "\n\n".join(
        [
            "The paper's Table 2: the double-scalar multiplication alone, on one pack.",
            methods(results),
            "Its Table 3: the chance that a step's look-up and addition can be skipped. Ours is simulated.",
            _skips(),
            "Its Tables 5 and 6: `separate` on several threads. Ours includes decoding and encoding.",
            _threads(results),
            f"Speed of `avx512` over `avx2`: {published:.2f}× in the paper, "
            f"and {figure(measured, TIMES) if measured else 'not measured'} here.",
        ]
    )
