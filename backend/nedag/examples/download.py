"""Fetch a public file once, check it and keep it."""

import hashlib
import ssl
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import certifi

from nedag.errors import NedagError

_PATIENCE_SECONDS = 30
_MOST_BYTES = 20_000_000


def cached_download(url: str, sha256: str, path: Path) -> bytes:
    """The content at `path` if its checksum is right, or else that at `url`, then kept there."""
    with suppress(OSError):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() == sha256:
            return content
    try:
        content = _fetch(url)
    except (OSError, HTTPException, ValueError) as error:
        raise NedagError(
            "download_failed",
            f"Cannot download the example from {url} ({getattr(error, 'reason', error)}). "
            "Check that the computer that runs NEDAG is online and try again, "
            "or open the simulated example, which needs no download.",
        ) from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise NedagError(
            "download_failed",
            f"The file from {url} does not have the expected checksum, so it was not used. "
            "A proxy or a login page may have answered instead. Try again on another network.",
        )
    # A failed or partial write costs only another download: every read checks the checksum.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return content


def _fetch(url: str) -> bytes:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    content = bytearray()
    # On a Mac, Python sees none of the system's certificates.
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())
    with urlopen(url, timeout=_PATIENCE_SECONDS / 2, context=trust) as response:
        while len(content) < _MOST_BYTES and (chunk := response.read1(65_536)):
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
            content += chunk
    return bytes(content)
