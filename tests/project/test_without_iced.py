"""Linux on Arm has no wheel of iced-x86, so only the audit of x86-64 code and `tune` may need it."""

import subprocess
import sys

import pytest

COMMAND = "import sys; sys.modules['iced_x86'] = None; from edlanes.cli import main; sys.exit(main(sys.argv[1:]))"


def edlanes(*arguments):
    return subprocess.run([sys.executable, "-c", COMMAND, *arguments], capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    assert edlanes("generate", "--out", folder, "--prime", "2^127-1", "--backend", "neon,avx2").returncode == 0
    return folder


def test_neon_is_proved(folder):
    assert edlanes("audit", folder, "--backend", "neon").returncode == 0


def test_x86_fails_with_the_remedy(folder):
    done = edlanes("audit", folder)
    assert done.returncode == 1
    assert "pip install iced-x86" in done.stdout


def test_go_gets_every_instruction(tmp_path):
    options = "--lang", "go", "--backend", "avxifma", "--ops", "x25519", "--small"
    assert edlanes("bundle", "--out", tmp_path, *options).returncode == 0
    assert any("BYTE $0xc4" in path.read_text() for path in tmp_path.glob("*.s"))
