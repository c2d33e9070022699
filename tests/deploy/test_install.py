"""scripts/install.py, with a stand-in for pip that talks as pip does."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
PIP = """#!/bin/sh
case "$*" in *install*) ;; *) exit 0 ;; esac
echo "$*" >>calls
for number in $(seq 60); do echo "Collecting package$number"; echo "  Downloading it"; done
case "$*" in *REFUSED*) echo "ERROR: No matching distribution"; exit 1 ;; esac
echo "Installing collected packages: a, b, c"
"""


@pytest.fixture
def install(tmp_path):
    root = tmp_path / "my clöne"
    shutil.copytree(SCRIPTS, root / "scripts")
    (root / ".venv" / "bin").mkdir(parents=True)
    for name in ("pyproject.toml", "constraints.txt", "calls"):
        (root / name).touch()

    def run(refused="nothing"):
        (root / ".venv/bin/python").write_text(PIP.replace("REFUSED", refused))
        (root / ".venv/bin/python").chmod(0o700)
        command = [sys.executable, root / "scripts/install.py"]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stderr, len((root / "calls").read_text().splitlines())

    return run


def test_it_shows_progress_in_a_few_lines_and_installs_once(install):
    status, said, calls = install()
    assert (status, calls) == (0, 1)
    assert "fetched 50 packages" in said
    assert len(said.splitlines()) < 8
    assert install() == (0, "", 1)


def test_a_failure_shows_pips_reason_and_is_tried_again(install):
    status, said, calls = install(refused="editable")
    assert (status, calls) == (1, 2)
    assert "No matching distribution" in said
    assert "install.log" in said
    status, said, calls = install(refused="constraint")
    assert (status, calls) == (0, 4)
    assert "Trying others" in said


@pytest.mark.parametrize(
    ("version", "build", "machine", "said"),
    [
        ((3, 10), "linux-x86_64", "x86_64", "3.11"),
        ((3, 12), "macosx-10.13-universal2", "x86_64", "Intel"),
        ((3, 12), "macosx-10.13-universal2", "arm64", None),
        ((3, 12), "win-arm64", "ARM64", "64-bit"),
        ((3, 12), "win-amd64", "ARM64", None),
    ],
)
def test_it_names_a_python_that_cannot_work(version, build, machine, said):
    found = runpy.run_path(str(SCRIPTS / "install.py"))["obstacle"](version, build, machine)
    assert said in found if said else not found
