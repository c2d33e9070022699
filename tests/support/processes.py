"""Real processes for tests and benchmarks, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

PATIENCE = 180


def wait_for(condition, what="the condition", seconds=PATIENCE):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def missing(what):
    """Skip the test for want of a program. In CI that is a failure."""
    message = f"{what} is not installed"
    if os.environ.get("CI") == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(name, *more_folders):
    Process.skip_unless_allowed()
    path = os.pathsep.join([*map(str, more_folders), os.environ.get("PATH", "")])
    return shutil.which(name, path=path) or missing(name)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def full_disk(*pids):
    """The kernel refuses these processes every byte that they would write to a file."""
    if not psutil.LINUX:
        pytest.skip("sets another process's limits")
    processes = [psutil.Process(pid) for pid in pids]
    before = processes[0].rlimit(psutil.RLIMIT_FSIZE)
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, before)


class Process:
    """A command in a process group of its own, with its output in a file."""

    allowed = True

    @classmethod
    def skip_unless_allowed(cls):
        if not cls.allowed:
            pytest.skip("--quick starts no server")

    def __init__(self, command, log_file, **options):
        self.skip_unless_allowed()
        self.command = [str(word) for word in command]
        self.log_file = Path(log_file)
        self._options = options
        self._popen = None

    def launch(self):
        self.log_file.parent.mkdir(parents=True, exist_ok=True)
        with self.log_file.open("ab") as log:
            self._log_start = log.tell()
            self._popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        return self

    def is_ready(self):
        raise NotImplementedError

    def is_alive(self):
        return self._popen.poll() is None

    def wait_until_ready(self):
        def ready():
            if not self.is_alive():
                raise RuntimeError(f"{self.command} ended:\n{self.log()}")
            return self.is_ready()

        try:
            wait_for(ready, f"{self.command} to start")
        except BaseException:
            self.kill()
            raise
        return self

    def start(self):
        return self.launch().wait_until_ready()

    @property
    def pid(self):
        return self._popen.pid

    def log(self):
        return self.log_file.read_text(errors="replace")

    def log_since_launch(self):
        return self.log_file.read_bytes()[self._log_start :].decode(errors="replace")

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def stop(self):
        """Press Ctrl-C, as a terminal would deliver it, and return the exit status."""
        return self._signal(signal.SIGINT)

    def kill(self):
        """`kill -9` it together with all that it started."""
        return self._signal(signal.SIGKILL)

    def _signal(self, number):
        if self._popen is None or self._popen.returncode is not None:
            return None
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)
        try:
            return self._popen.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


def has_loaded(process, library):
    return any(library in mapped.path for mapped in process.memory_maps())
