"""Make .venv, install NEDAG in it and compile its learner, unless that is done already.

Usage: install.py [EXTRA]    where EXTRA is test or peers
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
LOG = VENV / "install.log"
CPU_TORCH = "https://download.pytorch.org/whl/cpu"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def obstacle(version: tuple, build: str, machine: str) -> str:
    """Why this Python cannot run NEDAG, and what to do. Empty if it can."""
    if version < (3, 11):
        return "NEDAG needs Python 3.11 or newer. Install it from https://www.python.org."
    if build in ("win-arm64", "win32"):
        return (
            "PyTorch, which NEDAG needs, has no package for this kind of Python. Install the one "
            'called "Windows installer (64-bit)" from https://www.python.org, which Windows 11 '
            "also runs on Arm. Then start again."
        )
    if build.startswith("macosx") and machine == "x86_64":
        return (
            "PyTorch, which NEDAG needs, has no package for Intel Macs. On a Mac with an Apple "
            "chip, install Python from https://www.python.org and start again. On an Intel Mac, "
            "use your lab's NEDAG server or Docker (docs/deploy.md)."
        )
    return ""


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run(list(map(str, command)), capture_output=True).returncode == 0
    except OSError:
        return False


def pip_install(*arguments: str) -> bool:
    """Keep pip's lines in the log, and show only how far it is."""
    command = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    fetched = 0
    with (
        LOG.open("a", encoding="utf-8") as log,
        subprocess.Popen(command, cwd=ROOT, **output) as pip,
    ):
        for line in pip.stdout:
            log.write(line)
            if found := re.match(r"(?:Collecting |Processing .*[/\\])([A-Za-z][\w.-]*)", line):
                fetched += 1
                if sys.stderr.isatty():
                    print(
                        f"  fetching package {fetched}: {found[1]:40.40}", end="\r", file=sys.stderr
                    )
                elif fetched % 25 == 0:
                    say(f"  fetched {fetched} packages")
            elif line.startswith("Installing collected packages"):
                say(f"  unpacking {line.count(',') + 1} package(s)".ljust(70))
    return pip.returncode == 0


def install_cpu_torch() -> None:
    """On Linux the default torch brings gigabytes of GPU libraries, which NEDAG does not use."""
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    for pin in re.findall(r"^torch==[\d.]+", pins, re.MULTILINE):
        say("Installing PyTorch.")
        wanted = ("--no-deps", "--retries", "1", f"{pin}+cpu")
        if not (pip_install(*wanted) or pip_install(*wanted, "--index-url", CPU_TORCH)):
            say("PyTorch's CPU build is out of reach, so the larger default build is used.")


def install(extra: str) -> None:
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        if problem := obstacle(sys.version_info[:2], sysconfig.get_platform(), platform.machine()):
            sys.exit(problem)
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit(
                f"Cannot make {VENV}. Check that you may write there. On Debian and Ubuntu, "
                "install the package python3-venv first."
            )
    LOG.write_text("")
    if sys.platform == "linux" and not succeeds(PYTHON, "-m", "pip", "show", "torch"):
        install_cpu_torch()
    say("Installing NEDAG in .venv. The first time, this takes a few minutes.")
    project = ("--editable", f".[{extra}]" if extra else ".")
    if pip_install("--constraint", "constraints.txt", *project):
        return
    say("The tested versions cannot be installed here. Trying others that NEDAG accepts.")
    if not pip_install(*project):
        last_lines = LOG.read_text(encoding="utf-8").splitlines()[-12:]
        sys.exit("\n".join([*last_lines, f"The installation failed. pip's whole log is {LOG}."]))


def shorten_paths() -> None:
    """On Windows, Python before 3.13 misreads a .pth file whose paths have letters beyond ASCII."""
    for links in VENV.glob("Lib/site-packages/*nedag*.pth"):
        folders = links.read_text(encoding="utf-8").splitlines()
        near = [os.path.relpath(links.parent / folder, links.parent) for folder in folders]
        links.write_text("\n".join(near), encoding="utf-8")


def main(extra: str = "") -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(bytes(ROOT) + wanted).hexdigest()
    stamp = VENV / f"installed-{extra or 'base'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    install(extra)
    shorten_paths()
    for each in (stamp, VENV / "installed-base"):
        each.write_text(digest)
    # scripts/test compiles while its linters run.
    if not os.environ.get("COMPILE_LATER"):
        subprocess.run([PYTHON, "-P", "-m", "nedag.run.warm"], cwd=ROOT)
    say("Installed.")


if __name__ == "__main__":
    main(*sys.argv[1:2])
