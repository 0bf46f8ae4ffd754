"""Each clause of the theorem, against an edit that leaves every block's own claim true."""

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.manifest import statements

from .exports import FEWER_ROUNDS, prove_edited, without

FEWER_DOUBLINGS = r"movq \$(\d+)(,.*\n.*:\n.*\n\tcall \w+_double\b)", r"movq $\1-1\2"
SUBTRACT = "vpaddq", "vpsubq"
OTHER_SHIFT = r"(vps[lr]lq \$\d+)", r"\1-1"
CLEAR_UPPER = r"\tvpxor %ymm15,%ymm15,%ymm15; vpblendd $240,%ymm15,\2,\2; vmovdqu \2,"
SKIP_WRONGLY = r"(ptest.*\n\t)jz", r"\1jnz"


def after(comment, pattern, replacement):
    """An edit of the first match that follows a comment."""
    return rf"(?s)({comment}.*?){pattern}", rf"\g<1>{replacement}"


def swap_lanes(comment=""):
    """The next vector that is stored has its two upper lanes exchanged."""
    return after(comment, r"\tvmovdqu (%ymm\d+),(\d*\()", r"\tvpermq $0xb4,\2,\2; vmovdqu \2,\3")


FACTOR = "factor does not follow|R's factor may be even|not shown to be a sum of known points"
EDITS = [
    ("verify_half", "half_sum", FEWER_DOUBLINGS, FACTOR),
    ("verify_half", "half_sum", SKIP_WRONGLY, FACTOR),
    ("verify_half", "check_split", (r"vpsrlq \$60,", "vpsrlq $61,"), "R's factor may be even, or not below l"),
    ("verify_half", "check_split", after("both are short", "vpmuludq", "vpaddq"), "A's factor does not follow from h"),
    ("verify_separate", "load_scalar", swap_lanes(), "in lane 2|offset could be anything|a digit"),
    ("verify_separate", "comb", FEWER_DOUBLINGS, "B's factor does not follow from S"),
    ("verify_separate", "ladder", (r"mov \$64,", "mov $63,"), "ladder's|A's factor"),
    ("verify_naf", "dsm_naf", SKIP_WRONGLY, FACTOR),
    ("verify_jsf", "dsm_jsf", (r"(?s)(.*)movq \$254,", r"\1movq $253,"), "factor does not follow"),
    ("verify_one", "quad_digits", after("R is always subtracted", r"\$240", "$0"), FACTOR),
    ("verify_one", "aim_base_digits", after("aim each lane", r"\$12,", "$48,"), "are not one point"),
    ("build_keys", "build_keys", FEWER_DOUBLINGS, "the right multiple in entry 34"),
    ("build_keys", "build_keys", without("invert"), "entry 0 of tables is not shown"),
    ("build_keys", "store_key_entry", ("mask_29_bits", "mask_23_bits"), "not what the formula says"),
    ("start_known", "take_key_entry", OTHER_SHIFT, "not what the formula says"),
    ("start_known", "start_known", FEWER_DOUBLINGS, "does not give S·B - h·A"),
    ("reduce_digests", "scalar_reduce", SUBTRACT, "modulo l|past its bound"),
    ("reduce_digests", "scalar_reduce", after("completes one l", "vpand", "vpandn"), "modulo l|past its bound"),
    ("respond", "scalar_muladd", ("vpmuludq", "vpaddq"), "does not give h·a \\+ r"),
    ("start_point", "add_scanned_entry", (r"vpbroadcastq 8\(", "vpbroadcastq 16("), "no entry of a table"),
    ("start_point", "add_scanned_entry", (r"vpsllq \$62,", "vpsllq $61,"), "no entry of a table|does not give s·B"),
    ("start_ladder_key", "secret_comb", (r"movq \$50,", "movq $49,"), "does not give s·B"),
    ("start_ladder", "start_ladder", (r"mov \$63,", "mov $62,"), "ladder's|does not give s·P"),
    ("start_ladder", "start_ladder", OTHER_SHIFT, "ladder's|does not give s·P"),
    ("finish_point", "finish_point", (r"call (\w+)_mul", r"call \1_add"), "not what the"),
    ("accept_inverse", "accept_inverse", ("_constant_1", "_constant_0"), "right is not what the contract says"),
    ("start_point_alone", "dealt_comb", (r"(?s)(.*)movq \$12,", r"\1movq $11,"), "does not give s·B"),
    ("start_point_alone", "sum_lanes", without("quad_add"), "does not give s·B"),
    ("start_ladder_alone", "start_ladder_alone", (r"mov \$63,", "mov $62,"), "ladder's|does not give s·P"),
    (
        "start_ladder_alone",
        "quad_ladder_steps",
        after("next swap bit", r"\tvmovdqu (%ymm\d+),", CLEAR_UPPER),
        "may differ",
    ),
    ("start_known_alone", "start_known_alone", FEWER_DOUBLINGS, "does not give S·B - h·A"),
    ("double_sum", "double_sum", FEWER_ROUNDS, "does not give 16 times the sum"),
    ("straus_items", "straus_items", without("scalar_muladd"), "the sum plus z·S"),
    ("straus_keys", "straus_keys", SUBTRACT, "the digits of the coefficient|of term is not proved"),
    ("straus_add", "straus_add", without("add_lane_entry"), "the total plus the digit's multiple"),
    ("subtract_base", "comb", FEWER_DOUBLINGS, "less its scalar times B"),
    ("straus_finish", "straus_finish", FEWER_ROUNDS, "does not give the sum of the lanes' points"),
    ("bucket_items", "bucket_items", after("scalar_mul", "vpunpcklqdq", "vpunpckhqdq"), "not give z·h|own lane"),
    ("bucket_keys", "bucket_keys", SUBTRACT, "the digits of the coefficient"),
    ("torsion_point", "torsion_point", after("block: h modulo", "vpxor", "vpor"), "does not follow from h"),
    ("torsion_point", "torsion_point", without("add_lane_entry"), "A's factor does not follow from h"),
    ("in_subgroup", "in_subgroup", without("constant_1"), "nothing that is proved has set its input"),
    ("in_subgroup", "in_subgroup", (r"call (\w+)_constant_1\b", r"call \1_constant_i"), "odd is not what"),
    ("base_term", "base_term", SUBTRACT, "the digits of the sum's scalar"),
    ("clear_buckets", "clear_buckets", FEWER_ROUNDS, "of buckets is not proved"),
    ("fill_buckets", "fill_buckets", without("store_bucket"), "each point times its digit"),
    ("drain_buckets", "drain_buckets", FEWER_ROUNDS, "the sum plus Σ j·bucket j"),
    ("bucket_finish", "bucket_finish", FEWER_DOUBLINGS, "does not give Σ 256"),
    ("placed_items", "placed_items", ("mask_11_bits", "mask_8_bits"), "the sum plus z·S"),
    ("open_search", "open_search", without("subtract_part"), "does not give the stride"),
    ("open_search", "open_search", (r"(?s)(.*)movq \$4,", r"\1movq $3,"), "an entry that nothing proved has written"),
    ("is_small", "is_small", (r"(\tlea \.L_tests)\+1\*", r"\1+0*"), "small"),
    ("find_place", "find_place", without("add_part"), "where its plan has a call of add_part"),
]


@pytest.mark.parametrize(
    ("export", "routine", "code", "complaint"), EDITS, ids=[f"{each[0]} {each[1]}" for each in EDITS]
)
def test_a_harmful_edit_is_rejected(tmp_path, export, routine, code, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, "avx2", export, routine, code)


@pytest.mark.parametrize(
    ("export", "routine", "code"),
    [
        ("verify_half", "half_sum", (r"(ptest.*\n)\tjz.*", r"\1")),
        ("respond", "scalar_reduce", (r"vpaddq (%ymm\d+),(%ymm\d+),", r"vpaddq \2,\1,")),
        ("double_sum", "double_sum", (r"(?s)movq \$4,(.*)(\tmov [^\n]*\n\tcall [^\n]*\n)", r"movq $2,\1\2\2")),
    ],
)
def test_an_edit_that_keeps_the_meaning_is_proved(tmp_path, export, routine, code):
    assert prove_edited(tmp_path, "avx2", export, routine, code).whole


@pytest.mark.parametrize(
    ("export", "code", "complaint"),
    [
        ("decode_four", (r"mov \.L_more\(", "mov .L_bytes("), "not the decoding of any argument"),
        ("verdicts_half_in_pairs", (r"\.L_in_range_2(\(%rsp\),%rdx)", r".L_in_range\1"), "in place of in range 1"),
        ("verdicts_half_in_pairs", (r"points\+1\*(\d+\+1\*)", r"points+0*\1"), "in place of points"),
    ],
)
def test_packs_side_by_side_may_not_be_mixed_up(tmp_path, export, code, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, "ifma", export, export, code)


def claiming_first_quad(routine, truth):
    def edit(_, backend):
        for statement in statements(backend["routines"][f"edlanes_ifma_{routine}"]["body"]):
            for claim in statement.get("claims", ()):
                claim["first_quad"] = truth

    return edit


@pytest.mark.parametrize(
    ("export", "routine", "code", "truth", "complaint"),
    [
        ("start_ladder_alone", "quad_ladder_steps", None, False, "formula says in lane 4"),
        ("start_ladder_alone", "quad_ladder_steps", ("vpsubq", "vpaddq"), True, "formula says in lane 0"),
        ("verify_one", "quad_double", None, True, "only a ladder's step"),
    ],
)
def test_a_block_on_the_first_quad_is_proved_there_and_claims_no_more(
    tmp_path, export, routine, code, truth, complaint
):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, "ifma", export, routine, code, claiming_first_quad(routine, truth))
