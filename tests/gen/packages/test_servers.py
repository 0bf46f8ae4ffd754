"""The examples of docs/servers.md."""

import socket
import subprocess

from ...harness.cases import flip_bit
from ...harness.paths import BUILD, GENERATED, ROOT, run
from ...harness.reference import STRICT
from ...harness.workloads import valid_cases
from ..bundle.support import STRICTLY
from .support import cargo, go, whole_package


def test_in_go():
    assert go(whole_package("go").with_name("server"), "test", ".").startswith("ok")


def test_in_rust():
    assert "1 passed" in cargo(whole_package("rust").with_name("server"), "test", "--lib")


def test_in_c(tmp_path):
    program, source = tmp_path / "event_loop", ROOT / "examples/servers/event_loop.c"
    run("cc", *STRICTLY, "-I", GENERATED, source, BUILD / "libedlanes.a", "-o", program)
    cases = [flip_bit(case, "signature", 300) if n % 3 else case for n, case in enumerate(valid_cases(20))]
    packets = [*(b"".join(case.item) for case in cases), bytes(95), b"".join(cases[0].item) + bytes(3000)]
    ours, theirs = zip(*(socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in packets), strict=True)
    for client, packet in zip(ours, packets, strict=True):
        client.send(packet)
    descriptors = [each.fileno() for each in theirs]
    with subprocess.Popen([program, *map(str, descriptors)], pass_fds=descriptors) as server:
        answers = [client.recv(1)[0] for client in ours]
        for each in (*ours, *theirs):
            each.close()
    assert (answers, server.returncode) == ([*(case.is_valid(STRICT) for case in cases), 0, 0], 0)
