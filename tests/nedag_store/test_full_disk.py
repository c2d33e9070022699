"""A real disk of 60 MB, mounted in a namespace that only the process in it sees."""

import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from nedag_store import datasets
from nedag_store.config import MB, Config
from nedag_store.database import open_database
from nedag_store.models import Upload


def test_a_deletion_frees_a_full_disk(tmp_path):
    mounted = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=60m none "$0" && "$@"',
        tmp_path,
    ]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"]).returncode:
        pytest.skip("cannot mount a small disk here")
    subprocess.run([*mounted, sys.executable, __file__, tmp_path], check=True)


def fill_and_free(folder):
    def store(content):
        with database.write() as session:
            return datasets.add(session, "table.csv", content).id

    def fill():
        with suppress(OSError), (folder / "others").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    config, contents = Config(data_dir=folder), [os.urandom(12 * MB) for _ in range(2)]
    with closing(open_database(config)) as database:
        first, second = map(store, contents)
    fill()
    with closing(open_database(config)) as database:
        fill()
        with pytest.raises(OSError, match="No space"):
            store(b"1,2")
        with database.deleting() as session:
            session.delete(session.get(Upload, first))
        assert shutil.disk_usage(folder).free > 11 * MB
        stored = b"".join(file.read_bytes() for file in folder.glob("*.sqlite*"))
        assert not any(contents[0][at : at + 40] in stored for at in range(0, 12 * MB, MB))
        store(bytes(4 * MB))
        with database.read() as session:
            assert datasets.content(session, second) == contents[1]


if __name__ == "__main__":
    fill_and_free(Path(sys.argv[1]))
