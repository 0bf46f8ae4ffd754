"""Whatever stops a command that writes files, nothing is lost, and running it again finishes the job."""

import errno
import json
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pytest

from edlanes.gen.commands import bundle as command
from edlanes.gen.library import GeneratorError, Options, generate, write_folder
from edlanes.gen.pipeline import folder as folders
from edlanes.gen.pipeline.disk import write_file
from edlanes.gen.pipeline.journal import SCRATCH

from ...harness.paths import ROOT
from .support import bundle, made, snapshot

MODEL = ROOT / "gen/schedules/zen2.toml"
FIRST = ["--prime", "2^127-1", "--backend", "portable", "--prefix", "old", "--cpu", MODEL]
UPGRADE = ["--prefix", "new"]  # it adds, replaces and removes files, and the copy of the model is among them
STEPS = {"mkdir", "write", "flush", "chmod", "replace", "rename", "unlink", "rmdir"}  # the calls that change a disk


@contextmanager
def before_step(number, action):
    """Gives a list of the steps that were reached."""
    reached = []

    def watch(_frame, event, function):
        owner = getattr(function, "__self__", None)
        is_io = owner is sys.modules["posix"] or type(owner).__name__ == "BufferedWriter"
        if event == "c_call" and is_io and function.__name__ in STEPS:
            reached.append(function.__name__)
            if len(reached) == number:
                action()

    sys.setprofile(watch)
    try:
        yield reached
    finally:
        sys.setprofile(None)


def killed_at(number, job):
    """Whether the job has that many steps."""
    if not (child := os.fork()):
        try:
            with before_step(number, lambda: os.kill(os.getpid(), signal.SIGKILL)):
                job()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def steps_to_last_rename(folder, options):
    with before_step(0, None) as steps:
        made(folder, *options)
    return len(steps) - steps[::-1].index("replace")


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target)


def field_files(prefix, prime):
    return generate(Options(backends=("portable",), groups=("field",), prefix=prefix, prime=prime))


@pytest.fixture(scope="module", autouse=True)
def _quick():
    """Each bundle is generated once. No test cuts the power, so none waits for the disk.

    The key does not tell one curve's file from another, so no test here may give one.
    """
    original, known = command.bundle_files, {}

    def remembered(recipe):
        key = json.dumps(recipe.settings()), recipe.options.model and recipe.options.model.file_text
        if key not in known:
            known[key] = original(recipe)
        return known[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "bundle_files", remembered)
        patch.setattr(os, "fsync", lambda _: None)
        yield


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = made(tmp_path_factory.mktemp("old"), *FIRST)
    (folder / "mine.c").write_text("the user's own")
    return folder


@pytest.fixture(scope="module")
def new(old, tmp_path_factory):
    return made(copy(old, tmp_path_factory.mktemp("new")), *UPGRADE)


@pytest.fixture
def halfway(old, new, tmp_path):
    """An upgrade that was killed after it replaced the manifest, and before it replaced the record."""
    last_rename = steps_to_last_rename(copy(old, tmp_path / "vendor"), UPGRADE)
    folder = copy(old, tmp_path / "vendor")
    assert killed_at(last_rename, lambda: bundle(folder, *UPGRADE))
    assert snapshot(folder)["manifest.json"] == snapshot(new)["manifest.json"]
    assert snapshot(folder)["bundle.json"] == snapshot(old)["bundle.json"]
    return folder


def test_an_upgrade_that_is_killed_at_any_step_is_finished(old, new, tmp_path):
    before, after, folder = snapshot(old), snapshot(new), tmp_path / "vendor"
    for step in count(1):
        copy(old, folder)
        if not killed_at(step, lambda: bundle(folder, *UPGRADE)):
            break
        left = snapshot(folder)
        assert all(left.get(name) in (before.get(name), after.get(name)) for name in before | after)
        has_begun = any(left.get(name) != before.get(name) for name in before | after)
        plain = snapshot(made(copy(folder, tmp_path / "plain")))
        assert plain == after or (plain == before and not has_begun)
        assert snapshot(made(folder, *UPGRADE)) == after
    assert step > 3 * len(after)


def test_a_run_that_finishes_an_upgrade_can_be_killed_too(halfway, new, tmp_path):
    folder = tmp_path / "again"
    for step in count(1, 3):
        copy(halfway, folder)
        if not killed_at(step, lambda: bundle(folder)):
            break
        assert snapshot(made(folder)) == snapshot(new)
    assert step > 20


@pytest.mark.parametrize("name", ["manifest.json", "bundle.json", "old_portable.c", "new_portable.c"])
def test_a_file_that_was_edited_after_the_kill_is_kept(halfway, new, capsys, name):
    (halfway / name).write_text("an edit")
    before = snapshot(halfway)
    assert bundle(halfway) == 2
    assert f"{name} was edited" in capsys.readouterr().err
    assert snapshot(halfway) == before
    (halfway / name).unlink()
    assert snapshot(made(halfway)) == snapshot(new)


def test_files_that_version_control_put_back_are_no_edit(halfway, old, new):
    shutil.copytree(old, halfway, dirs_exist_ok=True)
    assert snapshot(made(halfway)) == snapshot(new)


def test_check_reports_an_unfinished_upgrade_and_writes_nothing(halfway, capsys):
    before = snapshot(halfway)
    assert bundle(halfway, "--check") == 1
    assert "was interrupted" in capsys.readouterr().err
    assert snapshot(halfway) == before


@pytest.mark.parametrize("journal", ["{", "[[1]]", '[["../outside", null, "text"]]'])
def test_a_journal_that_edlanes_did_not_write_is_refused(halfway, tmp_path, capsys, journal):
    (halfway / SCRATCH / "journal.json").write_text(journal)
    before = snapshot(tmp_path)
    assert bundle(halfway) == 2
    assert "did not write it" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(("out", "options"), [("vendor", UPGRADE), ("a/b", FIRST)], ids=["upgrade", "first"])
def test_a_full_disk_at_any_step_leaves_everything_as_it_was(old, new, tmp_path, capsys, out, options):
    copy(old, tmp_path / "vendor")
    before = snapshot(tmp_path)
    trial = copy(old, tmp_path / "trial") if out == "vendor" else tmp_path / "trial/b"
    last_rename = steps_to_last_rename(trial, options)
    shutil.rmtree(tmp_path / "trial")
    for step in range(1, last_rename + 1):
        with before_step(step, fill_disk):
            assert bundle(tmp_path / out, *options) == 2
        assert "No space left" in capsys.readouterr().err
        assert snapshot(tmp_path) == before


def test_a_generate_that_is_killed_at_any_step_is_finished(tmp_path):
    first, second = field_files("aa", 2**127 - 1), field_files("bb", 2**130 - 5)
    write_folder(tmp_path / "whole", first)
    alone = snapshot(tmp_path / "whole")
    for step in count(1):
        shutil.rmtree(folder := tmp_path / "killed", ignore_errors=True)
        if not killed_at(step, lambda folder=folder: write_folder(folder, first)):
            break
        if step % 2:
            write_folder(folder, first)
            assert snapshot(folder) == alone
        else:
            write_folder(folder, second)
            write_folder(folder, first)
            assert len(list(folder.glob("*manifest.json"))) == 2
            assert len([path for path in folder.rglob("*") if path.is_file()]) == len(first) + len(second)
    assert step > 3 * len(first)


def test_two_runs_into_one_folder_take_turns(tmp_path, monkeypatch):
    """Each waits between its look at the folder and its writes, for as long as the other could need to get there."""
    original, meeting = folders.replace_files, threading.Barrier(2, timeout=0.3)

    def slowly(*arguments):
        with pytest.raises(threading.BrokenBarrierError):
            meeting.wait()
        original(*arguments)

    monkeypatch.setattr(folders, "replace_files", slowly)
    runs = field_files("aa", 2**127 - 1), field_files("bb", 2**130 - 5)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_folder, [tmp_path / "a/b"] * 2, runs))
    assert {json.loads(path.read_text())["prefix"] for path in tmp_path.glob("a/b/*manifest.json")} == {"aa", "bb"}


def test_one_file_holds_its_old_text_or_its_new_at_every_step(tmp_path):
    path = tmp_path / "tuned.toml"
    for step in count(1):
        path.write_text("old")
        if not killed_at(step, lambda: write_file(path, "new")):
            break
        assert path.read_text() in ("old", "new")
        if path.read_text() == "old":
            with before_step(step, fill_disk), pytest.raises(OSError, match="No space"):
                write_file(path, "new")
            assert snapshot(tmp_path) == {path.name: b"old"}
        write_file(path, "newer")
        assert snapshot(tmp_path) == {path.name: b"newer"}
    assert step > 4


def test_a_file_keeps_its_links_and_permissions(tmp_path):
    (path := tmp_path / "tuned.toml").touch(0o600)
    (link := tmp_path / "link.toml").symlink_to(path.name)
    write_file(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_link_to_nowhere_is_no_folder(tmp_path):
    (tmp_path / "out").symlink_to("nowhere")
    with pytest.raises(GeneratorError, match="is not a folder"):
        write_folder(tmp_path / "out", {"a.c": ""})
