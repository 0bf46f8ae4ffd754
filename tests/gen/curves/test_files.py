"""The curve file, and how the command treats the option."""

import json

import pytest

from edlanes.gen.commands import generate
from edlanes.gen.errors import GeneratorError
from edlanes.gen.schemes.curve_file import curve_text, find_scheme, read_curve

from ..bundle.support import bundle, made
from .calls import EXAMPLES, FILES

E521 = (EXAMPLES / "e521.toml").read_text()
SMALL = FILES / "twisted.toml"
QUICK = ["--backend", "portable", "--small"]


def changed(key, value):
    lines = [line for line in E521.splitlines() if not line.startswith(f"{key} =")]
    return "\n".join([*lines, f"{key} = {value}"] if value is not None else lines)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("version", 2, "version is 2, and this release reads version 1"),
        ("version", None, "version is missing"),
        ("base_z", '"5"', "base_z is unknown"),
        ("base_x", 5, "base_x and base_y are no point of the curve; for this y, give 157105"),
        ("base_x", 0, "base_x and base_y are no point"),
        ("base_x", '"odd"', "base_x is 'odd'; give a number"),
        ("prime", '"2^521-3"', "2^521-3 is composite"),
        ("prime", '"2^256-2^224+2^192+2^96-1"', "give a whole number above 0, and below 2p"),
        ("prime", '"2^607-1"', "give one of 127 to 521 bits"),
        ("order", '"2^519-1"', "order is composite"),
        ("order", '"2^127-1"', "base point of the wrong order"),
        ("order", '"2^9999"', "order is '2^9999'; give a whole number"),
        ("order", 2, "order is below 256"),
        ("order", 0, "order is 0; give a whole number"),
        ("base_y", 2, "the base point is off the curve"),
        ("base_y", 1, "base point of the wrong order"),
        ("base_y", 0, "base point of the wrong order"),
        ("base_y", -12, "base point of the wrong order"),
        ("base_y", None, "base_y is missing"),
        ("a", -1, "a is no square, so the curve is not complete"),
        ("a", 0, "a is zero, so the curve is not complete"),
        ("d", 4, "d is a square, so the curve is not complete"),
        ("d", '"1/0"', "d divides by zero"),
        ("d", 1.5, "d is 1.5; give a number"),
        ("d", '"__import__(1)"', "give a number"),
        ("cofactor", 8, "cofactor times the order is not the number of points"),
        ("name", '"E-521"', "give up to 24 lower-case letters and digits"),
        ("name", '"p5211"', "a field's name"),
        ("name", '"ed448"', "which is another curve"),
    ],
)
def test_a_wrong_file_gets_one_message_and_writes_nothing(tmp_path, capsys, key, value, message):
    (path := tmp_path / "curve.toml").write_text(changed(key, value))
    assert bundle(tmp_path / "out", "--curve", path) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and f"{path}, line " in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + E521.replace("\n", "\r\n"),
        changed("d", -376014),
        changed("d", '"−752028 / 2"'),
        changed("d", '"2**521 - 376015"'),
        changed("base_y", '"0xC"'),
        changed("cofactor", '"4"'),
        changed("base_x", None),
    ],
)
def test_other_spellings_give_the_same_curve(tmp_path, text):
    (path := tmp_path / "curve.toml").write_bytes(text.encode())
    curve = find_scheme(str(path)).group.curve
    assert curve == read_curve(E521, "") == read_curve(curve_text(curve), "")
    assert (curve.prime, curve.d, curve.base_y) == (2**521 - 1, -376014, 12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--curve", "p256"], "unknown curve 'p256'"),
        (["--curve", "none.toml"], "cannot read the curve none.toml"),
        (["--curve", "ed448", "--prime", "2^130-5"], "cannot go with the curve ed448"),
        (["--curve", "ed448", "--ops", "known"], "--ops known cannot go with the curve ed448; give verify or"),
        (["--curve", "ed448", "--ops", "x25519"], "--ops x25519 cannot go with the curve ed448"),
        (["--curve", "ed448", "--method", "naf"], "--method naf cannot go with ed448"),
        (["--curve", "ed448", "--lang", "go"], "--lang go has Ed25519 alone"),
        (["--curve", SMALL, "--ops", "verify"], "--ops verify cannot go with the curve twisted; give dsm or field"),
        (["--ops", "x448"], "x448 cannot go with the curve ed25519"),
    ],
)
def test_options_that_do_not_fit_are_refused(tmp_path, capsys, options, message):
    assert bundle(tmp_path / "out", *options) == 2
    assert message in capsys.readouterr().err


def test_a_bundle_keeps_its_curve_for_upgrades(tmp_path):
    (path := tmp_path / "mine.toml").write_text(SMALL.read_text())
    folder = made(tmp_path / "out", "--curve", path, *QUICK)
    path.unlink()
    assert json.loads((folder / "bundle.json").read_text())["options"]["curve"] == "edlanes_curve.toml"
    assert bundle(folder, "--check") == 0


def test_base_x_picks_the_root_and_the_even_one_is_the_default():
    text = (EXAMPLES / "curve41417.toml").read_text()
    odd, even = read_curve(text, ""), read_curve(text.replace("base_x", "# base_x"), "")
    x, y = odd.base
    assert (x % 10**12, y) == (266169206165, 34)
    assert even.base == (odd.prime - x, y)
    assert read_curve(text.replace('base_x = "', 'base_x = "-'), "") == even
    assert [read_curve(curve_text(each), "") for each in (odd, even)] == [odd, even]


def test_a_named_curve_has_one_base_point():
    text = (EXAMPLES / "edwards448.toml").read_text().replace("edwards448", "ed448")
    assert read_curve(text, "").base == find_scheme("ed448").group.curve.base
    with pytest.raises(GeneratorError, match="which is another curve"):
        read_curve(text.replace('base_x = "', 'base_x = "-'), "")


def test_a_folder_holds_one_curve(tmp_path, capsys):
    made(tmp_path, "--curve", SMALL, *QUICK)
    assert bundle(tmp_path, "--curve", FILES / "general.toml", "--prefix", "other") == 2
    assert "for another curve" in capsys.readouterr().err
    made(tmp_path, "--prefix", "renamed")
    made(tmp_path, "--curve", "ed25519")
    assert (tmp_path / "renamed_verify.c").exists() and not (tmp_path / "renamed_curve.toml").exists()


def test_generate_keeps_two_curves_over_one_prime_apart(tmp_path, capsys):
    def generated(curve, *options):
        return generate.main(["--out", str(tmp_path), "--backend", "portable", "--curve", str(curve), *options])

    assert generated("ed448") == 0
    assert "of x² + y² = 1 + d·x²·y²" in (tmp_path / "derivations.md").read_text()
    assert generated(EXAMPLES / "edwards448.toml") == 2
    assert "holds kernels for ed448 under the prefix edlanes" in capsys.readouterr().err
