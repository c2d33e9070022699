"""docker-compose.yml is valid, and its commands work as local processes. No image is built."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.installation import table
from tests.support.processes import PATIENCE, free_port, program
from tests.support.server import NEDAG, Server, Worker, environment, nedag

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


def test_its_commands_and_health_checks_work(services, lab_services, tmp_path):
    port = free_port()

    def local(name):
        """The service's settings, with this test's addresses for the containers' names."""
        given = services[name]["environment"]
        ours = {key[6:].lower(): given[key] for key in given if key.startswith("NEDAG_")}
        assert addresses.keys() <= ours.keys()
        moved = {key: value.replace("8050", str(port)) for key, value in ours.items()}
        return moved | addresses | {"data_dir": tmp_path / name}

    def command(words):
        start = {"nedag": NEDAG, "python": [sys.executable]}[words[0]]
        return [*start, *(word.replace("8050", str(port)) for word in words[1:])]

    def is_healthy(name):
        check = command(services[name]["healthcheck"]["test"][1:])
        env = environment(**local(name)) | {"no_proxy": "*"}
        return subprocess.run(check, env=env, timeout=PATIENCE).returncode == 0

    postgres, redis = lab_services
    addresses = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    web, worker = (
        Server(tmp_path, port=port, **local("web")),
        Worker(tmp_path, **local("worker")),
    )
    web.command = [*command(services["web"]["command"]), "--port", str(port)]
    worker.command = command(services["worker"]["command"])
    assert not is_healthy("web")
    with web, worker:
        assert is_healthy("web")
        assert is_healthy("worker")
        assert "nedag user add" in web.log()
        assert web.api.get("/projects").status_code == 401
        web.add_user("ada", "a long enough password")
        token = nedag("user", "token", "ada", **web.settings).stdout.strip()
        web.api.headers["Authorization"] = f"Bearer {token}"
        assert web.wait(web.submit(web.upload(table())))["status"] == "succeeded"
