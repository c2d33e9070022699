"""The command that repeats a run, and the small files that it reads."""

import json
import shlex
from typing import NamedTuple

from nedag.privacy import WITHHELD
from nedag.result import RunRecord


class Recipe(NamedTuple):
    """`own_reading` names a reading file that quotes cells, which the user must supply."""

    data_file: str
    files: dict[str, str]
    command: str
    own_reading: str | None

    @property
    def script(self) -> str:
        """For a POSIX shell. One line of JSON cannot end a here-document early."""
        writes = [f"cat > {name} <<'END'\n{text}\nEND" for name, text in self.files.items()]
        return "\n".join([*writes, self.command])


def recipe(record: RunRecord) -> Recipe:
    settings = record.settings
    data_file = record.data_file or "data.csv"
    # Named after the run, so that they overwrite no file of the user's own.
    stem = "nedag-" + ("".join(filter(str.isalnum, record.data_checksum))[-8:] or "run")
    inputs = {
        "reading": {key: value for key, value in record.reading.items() if key != "format_version"},
        "knowledge": record.knowledge.model_dump(mode="json", exclude_defaults=True),
    }
    words = ["nedag", "learn", f"./{data_file}" if data_file.startswith("-") else data_file]
    files, own_reading = {}, None
    for kind, content in inputs.items():
        if content:
            name = f"{stem}-{kind}.json"
            if kind == "reading" and f'"{WITHHELD}"' in json.dumps(content):
                name = own_reading = "reading.json"
            else:
                files[name] = json.dumps({"format_version": 1, **content})
            words += [f"--{kind}", name]

    words += ["--method", settings.method]
    words += [] if settings.edges is None else ["--edges", str(settings.edges)]
    words += ["--detail", settings.detail]
    words += ["--noise", settings.noise, "--likelihood", settings.likelihood]
    words += [f"--log={column}" for column in settings.log]
    words += ["--stability", str(record.stability.draws)] if record.stability else []
    words += ["--seed", str(record.seed), "--out", f"{stem}-result.json"]
    return Recipe(data_file, files, shlex.join(words), own_reading)
