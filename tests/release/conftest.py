import json
from pathlib import Path

import pytest

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/nedag.sqlite"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder that `freeze.py` wrote at a release. Its files never change."""
    return request.param


@pytest.fixture(scope="module")
def frozen(release):
    return lambda name: json.loads((release / f"{name}.json").read_bytes())
