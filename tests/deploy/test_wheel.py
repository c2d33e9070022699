"""The wheel holds all that the program needs, and works away from the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest

from nedag.compiled import stamp
from tests.support.server import Server

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def test_it_holds_every_file_of_every_package_and_nothing_else(wheel):
    sources = {
        path.relative_to(ROOT / root).as_posix()
        for root in ("backend", "worker", "frontend")
        for path in (ROOT / root).glob("*/**/*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources


def test_it_serves_the_page_and_learns_the_example(wheel, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    prefix = tmp_path / "env"
    venv.create(prefix, symlinks=True)
    python = prefix / "bin" / "python"
    install = ["--python", python, "install", "--no-deps", "--no-index", "--no-compile", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # It borrows our dependencies. Our editable install's own .pth file is not read that way.
    (packages,) = prefix.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    # The same source gives the same compiled loops, and compiling them again takes a minute.
    shutil.copytree(stamp().parent, packages / "nedag" / "__pycache__" / "compiled")
    search_path = subprocess.check_output([python, "-P", "-m", "site"], cwd=tmp_path, text=True)
    assert str(ROOT / "backend") not in search_path

    with Server(tmp_path, command=[prefix / "bin" / "nedag"]) as server:
        with httpx.Client(base_url=server.url, trust_env=False) as browser:
            assets = re.findall(r'"(/assets/[^"]+)"', browser.get("/").text)
            assert assets
            assert all(browser.get(asset).is_success for asset in assets)
        project = server.call("POST", "/projects", json={"example": "simulated"})
        run = server.wait(server.submit(project["dataset"]["id"]))
        assert run["edge_count"] > 0
        report = server.api.get(f"/runs/{run['id']}/export", params={"format": "html"})
        assert "<svg" in report.raise_for_status().text
