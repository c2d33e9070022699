"""Send a file to be saved, whatever its name holds."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from fastapi import Response

from nedag.formats.exporting import Download

# For a route's decorator: the answer is a file, not JSON.
A_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"description": "The file.", "content": {"*/*": {}}}},
}

_NOTICES_BYTES = 2000


def send(download: Download, stem: str) -> Response:
    notices = [notice.message for notice in download.notices]
    headers = download_headers(f"{stem}.{download.extension.lstrip('.')}", notices)
    return Response(download.content, headers=headers, media_type=download.media_type)


def download_headers(file_name: str, notices: Sequence[str] = ()) -> dict[str, str]:
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", file_name).lstrip(". ")[-120:] or "download"
    plain = re.sub(r"[^A-Za-z0-9 ._-]", "_", name)
    headers = {
        "Content-Disposition": (
            f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
        ),
        # Should a browser show the file after all, it runs apart from the site.
        "Content-Security-Policy": "sandbox",
    }
    if notices:
        headers["Nedag-Notices"] = _within_a_header(notices)
    return headers


def _within_a_header(notices: Sequence[str]) -> str:
    """Proxies refuse long headers, so long notices are cut short."""
    longest = _NOTICES_BYTES
    while True:
        cut = [text if len(text) <= longest else text[:longest] + "…" for text in notices[:8]]
        encoded = quote(json.dumps(cut, ensure_ascii=False), safe=" ,.:()[]")
        if len(encoded) <= _NOTICES_BYTES:
            return encoded
        longest = longest * 3 // 4
