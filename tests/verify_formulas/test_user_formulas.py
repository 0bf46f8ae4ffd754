"""`edlanes audit --formula` and `--template`, as a user meets them."""

import json
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from edlanes.verify_formulas.command import main
from edlanes.verify_formulas.formulas import database
from edlanes.verify_formulas.formulas.kinds import KINDS
from edlanes.verify_formulas.formulas.named_curves import pin
from edlanes.verify_formulas.formulas.user import template
from edlanes.verify_formulas.formulas.verdict_text import describe

ADD = template("edwards-add")
# Hisil, Wong, Carter and Dawson's addition for any a, and their dedicated one for a = -1.
GENERAL_ADD = """A = X1*X2; B = Y1*Y2; C = T1*d*T2; D = Z1*Z2
E = (X1+Y1)*(X2+Y2)-A-B; F = D-C; G = D+C; H = B-a*A
X3 = E*F; Y3 = G*H; T3 = E*H; Z3 = F*G"""
DEDICATED_ADD = """A = (Y1-X1)*(Y2+X2); B = (Y1+X1)*(Y2-X2); C = Z1*2*T2; D = T1*2*Z2
E = D+C; F = B-A; G = B+A; H = D-C
X3 = E*F; Y3 = G*H; T3 = E*H; Z3 = F*G"""
MIXED_ADD = ADD.replace("2*Z1*Z2", "2*Z1").replace("2*d*T1*T2", "T1*k*T2")
D = -121665 * pow(121666, -1, 2**255 - 19) % (2**255 - 19)


@pytest.fixture
def check(tmp_path, capsys):
    """Gives the exit status, and the JSON verdict or the error."""

    def run(text, kind="edwards-add", *options):
        path = tmp_path / "formula.txt"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        status = main(["--formula", str(path), "--as", kind, "--json", *options])
        out, err = capsys.readouterr()
        return status, err if status == 2 else json.loads(out)

    return run


@pytest.mark.parametrize(
    ("kind", "cost", "undefined"),
    [
        ("edwards-add", "8M + 1D", None),
        ("edwards-double", "4M + 4S + 1D", None),
        ("montgomery-ladder", "6M + 4S + 1D", "P3 - P2 is (0, 0); P3 - P2 is at infinity"),
        (
            "montgomery-recover",
            "10M + 1S + 1D",
            "P has order 2 and x ≠ 0; P is (0, 0); kP + P is at infinity; kP is at infinity",
        ),
        ("edwards-to-montgomery", "3M + 1D", "P1 has order 2"),
        ("montgomery-to-edwards", "3M + 1D", "P1 is (0, 0); P1 is at infinity"),
    ],
)
def test_each_template_passes_with_its_cost_and_exceptions(check, capsys, kind, cost, undefined):
    assert main(["--template", kind]) == 0
    status, verdict = check(capsys.readouterr().out, kind)
    assert (status, verdict["cost"], verdict["complete"]) == (0, cost, undefined is None)
    assert verdict["tiny_curves"].endswith(f"Undefined: {undefined}" if undefined else "on 4 tiny curves")


@pytest.mark.parametrize("kind", KINDS)
def test_a_doubled_or_negated_output_is_named(check, kind):
    is_in_pairs = {len(each) for each in KINDS[kind].outputs[0].system.scaled_sets} == {2}  # either may be at fault
    for index, name in enumerate(KINDS[kind].output_names()):
        status, verdict = check(f"{template(kind)}\n{name} = {'2*' if index % 2 else '-'}{name}", kind)
        assert status == 1
        assert name in verdict["wrong_outputs"]
        assert len(verdict["wrong_outputs"]) == (2 if is_in_pairs else 1)


def test_the_counterexample_is_real(check):
    _, verdict = check(ADD.replace("2*d*T1*T2", "d*T1*T2"))
    n = {name: int(value) for name, value in verdict["counterexample"].items()}
    p, d = n["prime"], n["d"]
    x1, y1, x2, y2 = (n[f"{axis}{i}"] * pow(n[f"Z{i}"], -1, p) for i in "12" for axis in "XY")
    assert [(y * y - x * x - 1 - d * x * x * y * y) % p for x, y in ((x1, y1), (x2, y2))] == [0, 0]
    e = 2 * (n["X1"] * n["Y2"] + n["Y1"] * n["X2"])
    g = 2 * n["Z1"] * n["Z2"] + d * n["T1"] * n["T2"]
    assert (e * (1 + d * x1 * x2 * y1 * y2) - g * (x1 * y2 + y1 * x2)) % p


def test_the_papers_y_recovery_keeps_failing(check):
    printed = """X3 = 2*y*Z1*Z2*X1
Y3 = Z2*((X1 + x*Z1 + 2*A*Z1)*(X1 + x*Z1)) - 2*A*Z1^2 - (X1 - x*Z1)^2*X2
Z3 = 2*y*Z1*Z2*Z1"""
    status, verdict = check(printed, "montgomery-recover")
    assert (status, verdict["wrong_outputs"]) == (1, ["Y3"])


def test_the_papers_map_keeps_failing(check):
    printed = "X3 = c*X1*Y1*(X1 + Z1)\nY3 = (X1 - Z1)*Y1*Z1\nZ3 = Y1*Z1*(X1 + Z1)"
    status, verdict = check(printed, "montgomery-to-edwards")
    assert (status, verdict["wrong_outputs"]) == (1, ["X3"])
    assert check(printed.replace("c*X1*Y1", "c*X1*Z1"), "montgomery-to-edwards")[0] == 0


def test_the_papers_map_constant_keeps_failing(check):
    text = template("edwards-to-montgomery").replace("c*S", "s*S")
    assert check(text, "edwards-to-montgomery", "--assume", "s^2=-A")[0] == 1


@pytest.mark.parametrize("factor", ["0", "(X1*Y1 - T1*Z1)", "(Y1^2 - X1^2 - Z1^2 - d*T1^2)"])
def test_a_result_that_is_always_zero_is_wrong(check, factor):
    status, verdict = check(ADD + "".join(f"{name}3 = {name}3*{factor}\n" for name in "XYZT"))
    assert status == 1
    assert "no point" in verdict["reason"]


def test_a_fault_that_vanishes_modulo_the_real_prime_is_found(check):
    assert check(ADD + "X3 = X3 + ((2^51)^5 - 19)*Z3")[0] == 1


def test_a_dedicated_addition_is_not_complete(check):
    status, verdict = check(DEDICATED_ADD)
    assert (status, verdict["cost"], verdict["complete"]) == (0, "8M", False)
    assert "P1 - P2 has order 2; P1 - P2 has order 4; P1 - P2 is neutral" in verdict["tiny_curves"]
    assert "others" not in verdict["tiny_curves"]


def test_a_needless_factor_is_an_exceptional_case(check):
    status, verdict = check(ADD + "".join(f"{name}3 = {name}3*X1\n" for name in "XYZT"))
    assert (status, verdict["exceptions"]) == (0, "undefined exactly where x1 = 0")


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (GENERAL_ADD, ["--symbolic-a"], 0),
        (GENERAL_ADD, ["--assume", "a=a"], 0),
        (GENERAL_ADD.replace("a*A", "A"), ["--assume", "a=1"], 0),
        (ADD, ["--symbolic-a"], 1),
        (ADD, ["--assume", "a=1"], 1),
        (MIXED_ADD, ["--assume", "Z2=1", "--assume", "k=2*d"], 0),
        (MIXED_ADD, ["--assume", "k=2*e", "--assume", "e=d", "--assume", "Z2 = 1", "--assume", "T2=X2*Y2"], 0),
        (MIXED_ADD, ["--assume", "k=2*d"], 1),
        (MIXED_ADD, ["--assume", "Z2=1", "--assume", "k=d"], 1),
        ("assume Z2 = 1\n# assume: k = 2 d\n" + MIXED_ADD, [], 0),
        (ADD.replace("Z1*Z2", "Z1^2"), ["--assume", "Z1=Z2"], 0),
        (ADD.replace("d*", f"{D}*"), ["--assume", "d=-121665/121666"], 0),
        (ADD.replace("d*", f"{D}*"), [], 1),
        (ADD.replace("T3 = E*H", ""), [], 0),
        (ADD + "I = 1/Z3; X3 = X3*I; Y3 = Y3*I; T3 = X3*Y3; Z3 = 1", [], 0),
        *((ADD, ["--assume", bad], 2) for bad in ("Z2", "Z2=0", "1=2", "d=-1", "d=0", "k=j", "k=1/0", "k=k")),
        (ADD, ["--assume", "X2=0"], 0),
        (ADD, ["--assume", "Z2=1", "--assume", "Z2=2"], 2),
    ],
)
def test_assumptions(check, text, options, status):
    assert check(text, "edwards-add", *options)[0] == status


def test_a_ladder_step_may_reuse_the_name_of_its_constant(check):
    text = """A = X2+Z2; AA = A^2; B = X2-Z2; BB = B^2; E = AA-BB; DA = (X3-Z3)*A; CB = (X3+Z3)*B
X5 = (DA+CB)^2; Z5 = X1*(DA-CB)^2; X4 = AA*BB; Z4 = E*(BB+a24*E)"""
    status, verdict = check(text, "montgomery-ladder", "--assume", "Z1=1", "--assume", "4*a24=A+2")
    assert (status, verdict["cost"]) == (0, "5M + 4S + 1D")
    numeric = text.replace("a24", "121666")
    assert check(numeric, "montgomery-ladder", "--assume", "Z1=1", "--assume", "A=486662")[0] == 0


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("^", "**").replace("\n", "  // a comment\n"),
        lambda text: text.replace("-", "−").replace("*", "·").replace("^2", "²").replace(" ", "\u00a0"),
        lambda text: text.replace("-", "–").replace("*", " × ").replace("=", "←").replace("X1", "X₁"),
        lambda text: "source 2008 a paper\n" + text.replace("*", " ").replace("\nX3", "\ncompute X3"),
        lambda text: text.replace("XX", "d").replace("YY", "T1").replace("^2", "^{2}"),
    ],
)
def test_pasted_text(check, paste):
    status, verdict = check(paste(template("edwards-double")), "edwards-double")
    assert (status, verdict["cost"]) == (0, "4M + 4S + 1D")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("Q = X9", "unknown name X9"),
        ("Q = __import__('os').getcwd()", "expected"),
        ("Q = X1 +", "expected"),
        ("Q = (X1", "expected"),
        ("Q = 1.5*X1", "expected"),
        ("Q = X1 2", "expected"),
        ("Q = X1 2 + Y1", "expected"),
        ("Q = 121 666 X1", "expected"),
        ("Q = X1*121 666 Y1", "expected"),
        ("Q = X1/Y1 2 d", "ambiguous"),
        ("Q = X1^Y1", "exponent"),
        ("Q = X1^2^2", "expected"),
        ("X1*X2", "expected"),
        ("Q = " + "(" * 5000 + "X1" + ")" * 5000, "nested"),
        ("Q = " + "X1+" * 5000 + "X1", "operations"),
        ("Q = X1^999999999999999999999", "degree"),
        ("Q = X1" + "; Q = Q*Q" * 40, "degree"),
        ("Q = 9" + "; Q = Q^60" * 40, "coefficient"),
        ("Q = " + "9" * 5000, "digits"),
        ("Q = (X1+Y1+Z1+T1+X2+Y2+Z2+T2+d+1)^60", "expanding"),
        ("#" * 70000, "bytes"),
        ("Q = \udcff", "UTF-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_malformed_text_names_its_line(check, line, complaint):
    status, error = check(f"# first\n{line}\n{ADD}".encode(errors="surrogateescape"))
    assert status == 2
    assert "line 2: " in error
    assert complaint in error


@pytest.mark.parametrize(("text", "missing"), [(ADD.replace("Z3 =", "W ="), "Z3"), ("", "X3, Y3, Z3")])
def test_a_missing_output(check, text, missing):
    status, error = check(text)
    assert status == 2
    assert error.endswith(f"without setting the output {missing}\n")


@pytest.mark.parametrize("product", ["T1 2 d T2", "(T1) 2 (d T2)", "T1^1 2 d T2"])
def test_a_number_between_factors(check, product):
    assert check(ADD.replace("2*d*T1*T2", product))[0] == 0
    assert check(ADD.replace("2*d*T1*T2", product.replace(" 2 ", " 3 ")))[0] == 1


def test_the_report_names_what_it_did_not_check(check):
    assert "\noutputs: X3 Y3 Z3 T3\ncost" in describe(check(ADD)[1])
    assert describe(check(ADD.replace("T3 = E*H", "t3 = E*G"))[1]).splitlines()[1:4] == [
        "outputs: X3 Y3 Z3",
        "not checked: T3, which is never set",
        "warning: line 15: no output depends on this value of t3",
    ]


def test_a_missing_file(tmp_path, capsys):
    assert main(["--formula", str(tmp_path / "none"), "--as", "edwards-add"]) == 2
    assert "cannot be read" in capsys.readouterr().err


def test_a_formula_needs_only_sympy(tmp_path):
    (tmp_path / "add.txt").write_text(ADD)
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['iced_x86', 'lief', 'tabulate', 'jinja2', 'edlanes.gen']));"
        "from edlanes.verify_formulas.command import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", program, "--formula", tmp_path / "add.txt", "--as", "edwards-add"]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=True)
    assert "cost: 8M + 1D\nexceptional cases: complete" in done.stdout


def test_every_line_that_is_never_used_is_named(check):
    _, verdict = check(f"Q = X1\nR = Q*Q\nA = Y1 + 1\n{ADD}")
    assert verdict["warnings"] == [
        f"line {n}: no output depends on this value of {name}" for n, name in enumerate("QRA", 1)
    ]
    assert check(f"Q = X1\n{ADD}X3 = -X3")[1]["warnings"] == verdict["warnings"][:1]
    assert "it sets x_3, but" in check(ADD.replace("X3", "x_3"))[1]


@pytest.mark.parametrize("options", [["--assume", "d=4"], ["--assume", "d=9/4"], ["--curve", "p=101,a=-1,d=5"]])
def test_an_edwards_law_is_not_complete_where_d_is_a_square(check, options):
    status, verdict = check(ADD, "edwards-add", *options)
    assert (status, verdict["complete"]) == (0, False)
    assert "complete" not in verdict["exceptions"]
    assert check(ADD, "edwards-add", "--curve", "Ed25519")[1]["complete"]


LADDER_STEP = """A = x_2 + z_2; AA = A^2; B = x_2 - z_2; BB = B^2; E = AA - BB
DA = (x_3 - z_3) * A; CB = (x_3 + z_3) * B
x_3 = (DA + CB)^2; z_3 = x_1 * (DA - CB)^2
x_2 = AA * BB; z_2 = E * (AA + a24 * E)"""
LADDER_NAMES = ["--names", "X1=x_1,X2=x_2,Z2=z_2,X3=x_3,Z3=z_3", "--names", "X4=x_2, Z4=z_2, X5=x_3, Z5=z_3"]


@pytest.mark.parametrize(("a24", "status"), [("121665", 0), ("121666", 1)])
def test_the_ladder_step_of_rfc_7748_under_its_own_names(check, a24, status):
    options = [*LADDER_NAMES, "--curve", "curve25519", "--assume", "Z1=1", "--assume", f"a24={a24}"]
    found, verdict = check(LADDER_STEP, "montgomery-ladder", *options)
    assert (found, verdict["warnings"]) == (status, [])
    assert "--names" in check(LADDER_STEP, "montgomery-ladder")[1]


@pytest.mark.parametrize("names", ["x_2=X2", "X2", "X2=u,X2=v", "X2=u,X3=u"])
def test_bad_names(check, names):
    status, error = check(LADDER_STEP, "montgomery-ladder", "--names", names)
    assert status == 2
    assert "--names" in error


STEPS = [line.replace("=", "←").replace("*", " · ") for line in ADD.splitlines() if line and line[0] != "#"]


@pytest.mark.parametrize(
    "layout",
    [
        lambda steps: "\n".join(f"{n}: {step}" for n, step in steps),
        lambda steps: "\n".join(f"({n}) {step.replace('←', '<-')} ▷ a remark" for n, step in steps),
        lambda steps: "\n".join("  ".join(f"{n}. {step}" for n, step in steps[at : at + 3]) for at in range(0, 99, 3)),
        lambda steps: "\n".join("\t".join(f"{n}. {step};" for n, step in steps[row::4]) for row in range(4)),
    ],
    ids=["one a line", "brackets", "across", "down columns"],
)
def test_a_papers_numbered_steps(check, layout):
    steps = list(enumerate(STEPS, 1))
    framed = "Algorithm 1: Addition.\nRequire: P = (X1 : Y1 : Z1 : T1)\n{}\nreturn (X3 : Y3 : Z3 : T3)"
    assert check(framed.format(layout(steps)))[1]["cost"] == "8M + 1D"
    assert "step 3 is missing" in check(layout(steps[:2] + steps[3:]))[1]
    assert "step 1 comes twice" in check(layout(steps + steps[:1]))[1]


def test_a_formula_that_holds_on_one_curve_alone(check):
    kind = "shortw/jacobian-0/doubling"
    cube_root = pow(2, (2**256 - 2**32 - 978) // 3, 2**256 - 2**32 - 977)
    text = f"{template(kind)}X3 = X3*{cube_root}^3"
    assert check(text, kind)[0] == 1
    status, verdict = check(text, kind, "--curve", "secp256k1")
    assert (status, verdict["scope"]) == (0, "on secp256k1, modulo its prime only")
    assert check(text.replace("^3", "^2"), kind, "--curve", "secp256k1")[0] == 1
    assert check(text, kind, "--curve", "p=2^256-2^32-977")[0] == 0
    assert check(text, kind, "--curve", "p=2^127-1")[1]["counterexample"]["prime"] == str(2**127 - 1)


@pytest.mark.parametrize(
    ("curve", "complaint"),
    [
        ("P-256", "contradicts"),
        ("Ed25519", "not given as"),
        ("P-255", "no such name"),
        ("b=7", "lacks the prime"),
        ("p=91", "must be a prime"),
        ("p=101,d=2", "d is unknown"),
        ("p=101,b=1/101", "divides by zero"),
        ("p=101,b=0", "singular"),
    ],
)
def test_a_curve_that_does_not_fit(check, curve, complaint):
    status, error = check(template("shortw/jacobian-0/doubling"), "shortw/jacobian-0/doubling", "--curve", curve)
    assert status == 2
    assert complaint in error


@pytest.mark.parametrize(
    ("name", "theirs"),
    [("P-256", ec.SECP256R1), ("P-384", ec.SECP384R1), ("P-521", ec.SECP521R1), ("secp256k1", ec.SECP256K1)],
)
def test_openssls_points_are_on_the_named_curves(name, theirs):
    prime, constants, _ = pin(name, database.KINDS["shortw/jacobian/doubling"])
    point = ec.derive_private_key(12345, theirs()).public_key().public_numbers()
    assert (point.x**3 + constants["a"] * point.x + constants["b"] - point.y**2) % prime == 0


def test_the_kinds_are_listed_and_a_path_names_one(check, capsys):
    assert main(["--kinds"]) == 0
    assert {"edwards-add", "shortw/jacobian-3/doubling"} <= set(capsys.readouterr().out.split())
    assert check(template("shortw/xz/ladder"), "efd/shortw/xz/ladder/")[0] == 0
    with pytest.raises(SystemExit):
        main(["--template", "shortw/jacobian3/doubling"])
    assert "did you mean shortw/jacobian-3/doubling?" in capsys.readouterr().err


def test_one_power_of_a_scale_is_not_enough(check):
    kind = "shortw/xyzz/doubling"
    assert "assume both" in check(template(kind), kind, "--assume", "ZZ1=1")[1]
    assert "contradicts" in check(template(kind), kind, "--assume", "ZZ1=1", "--assume", "ZZZ1=2")[1]
