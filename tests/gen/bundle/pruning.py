"""What a linker that drops unreached code must keep of programs/one_call.c, and what it must not."""

import re

from .support import PROGRAMS

ONE_CALL = PROGRAMS / "one_call.c"

_SECRETS = "start_point|secret_comb|respond|x25519|wipe_registers|odd_multiples"
_OTHER_WORK = "build_keys|start_known|straus|bucket|decode_pairs|differences?_(?:separate|naf|jsf)|p25519"


def check_verifier(symbols, backends):
    assert [backend for backend in backends if f"edlanes_{backend}_verify_half" not in symbols] == []
    assert re.findall(rf"\w*(?:{_SECRETS}|{_OTHER_WORK})\w*", symbols) == []


def check_signer(symbols, backends):
    assert [backend for backend in backends if f"edlanes_{backend}_secret_comb" not in symbols] == []
    assert re.findall(rf"\w*(?:verify|verdicts|x25519|base_halves|base_comb|{_OTHER_WORK})\w*", symbols) == []
