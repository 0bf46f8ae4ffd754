"""Whatever a CPU model chooses, the library keeps the limits that edlanes.h states, or the model is refused."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from edlanes.gen.cpus.catalog import shipped_model
from edlanes.gen.cpus.write import model_text
from edlanes.gen.descriptions.backends import BACKENDS
from edlanes.gen.pipeline import limits
from edlanes.gen.pipeline.options import Options
from edlanes.gen.pipeline.passes import build_target
from edlanes.gen.tune.space import alternatives

from ..gen.bundle.support import bundle, made, on_x86_64, self_test_of
from ..harness import dsm_cases
from ..harness.driver import METHODS, dsm_many, keyset_new, verify_combined, verify_known, verify_many
from ..harness.paths import ROOT, run
from ..harness.reference import ZIP215
from ..harness.targets import Target
from ..harness.workloads import PIPPENGER, SEED, shifted, valid_cases
from .secrets import calls

pytestmark = on_x86_64


def model_of(backend, radix):
    model = shipped_model("icelake")
    choices = {**model.choices, backend: replace(model.choices[backend], radix=Fraction(radix), lookahead=0)}
    return replace(model, choices=choices)


def model_with(folder, backend, radix):
    path = folder / "model.toml"
    path.write_text(model_text(model_of(backend, radix)))
    return ["--cpu", path, "--backend", backend]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--ops known --method naf", "a call that runs verdicts_naf could take"),
        ("--ops known --method separate", "building a key set would take"),
    ],
)
def test_a_radix_that_would_break_a_limit_is_refused(options, words, tmp_path, capsys):
    assert bundle(tmp_path / "out", *model_with(tmp_path, "avx512", 17), *options.split()) == 2
    message = capsys.readouterr().err
    assert "radix 17 for avx512" in message and words in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("radix", "operations"), [(24, "known,combined"), (20, "sign,x25519")])
def test_larger_elements_than_the_shipped_ones_fit_the_runtimes_buffers(radix, operations, tmp_path):
    """The buffers are sized for this bundle alone, so AddressSanitizer would see the portable C outgrow one too."""
    folder = made(tmp_path / "out", *model_with(tmp_path, "avx2", radix), "--ops", operations)
    assert run(self_test_of(folder, "clang -O0 -fsanitize=address")) == "0\n"


@pytest.mark.parametrize(("backend", "radix"), [("avx512", "51/2"), ("ifma", "85/3"), ("ifma", 43)])
def test_the_largest_elements_that_tune_tries_are_accepted(backend, radix):
    """It times verification alone, and the model that it writes must serve every operation."""
    assert Fraction(radix) in alternatives(BACKENDS[backend], shipped_model("icelake").choices[backend])["radix"]
    assert build_target(backend, Options(backends=(backend,), model=model_of(backend, radix))).column.kernels


def test_the_runtimes_frames_are_no_larger_than_the_generator_assumes(manifest):
    target, (case,) = Target("avx2"), valid_cases(1)
    good, bad = case.item, shifted(case, 1).item
    ordinary = limits.FRAMES + limits.KNOWN_QUEUES
    trials = [(verify_many("avx2", each, ZIP215, [good] * 9), f"verdicts_{each}", limits.FRAMES) for each in METHODS]
    trials += [
        (dsm_many("avx2", "naf", dsm_cases.ordinary()[:1]), "differences_naf", limits.DSM_FRAMES),
        (verify_combined("avx2", ZIP215, [bad] * PIPPENGER, SEED), "verdicts_decoded", limits.FRAMES),
        (keyset_new("avx2", [good.public_key]), "build_keys", limits.FRAMES),
        (verify_known(ZIP215, [good] * 9), "verdicts_known", limits.KNOWN_FRAMES),
        (keyset_new("avx2", []), "build_keys", limits.FRAMES),
        (verify_known(ZIP215, [good] * 9), "verdicts_half", ordinary),
    ]
    stacks = {name: each["stack"] for name, each in manifest["backends"]["avx2"]["exports"].items()}
    replies = target.run([request for request, _, _ in trials], measure_stack=True)
    for (_, kernel, frames), reply in zip(trials, replies, strict=True):
        assert reply.stack <= stacks[f"edlanes_ed25519_avx2_{kernel}"] + frames, kernel


def test_so_are_those_of_the_calls_on_secrets(manifest):
    deepest = manifest["backends"]["avx2"]["exports"]["edlanes_ed25519_avx2_base_multiples"]["stack"]
    requests = [calls.request("avx2", name, *calls.random_inputs(name, 9, 9000)) for name in calls.OPERATIONS]
    for reply in Target("avx2").run(requests, measure_stack=True):
        assert reply.stack <= deepest + limits.SECRET_FRAMES


@pytest.fixture(scope="module")
def manifest():
    return json.loads((ROOT / "generated/manifest.json").read_text())
