"""docker-compose.yml is valid. No image is built; test_served.py runs its commands."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.processes import program
from tests.support.server import environment

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    alone = shutil.which("docker-compose")
    compose = [alone] if alone else [program("docker"), "compose"]
    if subprocess.run([*compose, "version"], capture_output=True).returncode:
        program("docker-compose")
    variables = tmp_path_factory.mktemp("compose") / "env"
    variables.write_text("POSTGRES_PASSWORD=p@ss/word\nNEDAG_MAX_QUEUED_RUNS=7\n")
    command = [*compose, "--env-file", variables, "config"]
    resolved = subprocess.check_output(command, cwd=ROOT, env=environment())
    return yaml.safe_load(resolved)["services"]


def test_only_the_page_is_published_and_only_on_loopback(services):
    (port,) = [port for service in services.values() for port in service.get("ports", [])]
    assert "127.0.0.1" in str(port)
    assert all("healthcheck" in service for service in services.values())
    assert all("volumes" in services[name] for name in ("postgres", "redis"))
    assert services["redis"]["command"][1:] == ["--appendonly", "yes"]


def test_each_documented_limit_and_any_password_reach_the_services(services):
    documented = set(re.findall(r"NEDAG_\w+", (ROOT / "docs/deploy.md").read_text()))
    passed = services["web"]["environment"] | services["worker"]["environment"]
    assert documented - passed.keys() == {"NEDAG_DATA_DIR", "NEDAG_HOST", "NEDAG_PORT"}
    assert (passed["NEDAG_MAX_QUEUED_RUNS"], passed["PGPASSWORD"]) == ("7", "p@ss/word")


def test_the_image_copies_only_what_exists_and_is_sent_to_the_build():
    sent = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    lines = re.findall(
        r"^COPY (?!--from)(.+) \S+$", (ROOT / "Dockerfile").read_text(), re.MULTILINE
    )
    copied = " ".join(lines).split()
    assert sorted(copied) == sorted(sent)
    assert all((ROOT / name).exists() for name in copied)
