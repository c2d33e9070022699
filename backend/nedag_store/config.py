"""Where an installation keeps its work, who may reach it, and its limits."""

import ipaddress
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from nedag.errors import NedagError

MB = 1 << 20


class Config(BaseModel):
    """Each field is also an environment variable: `public_url` is `NEDAG_PUBLIC_URL`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    data_dir: Path = Field(default_factory=lambda: Path.home() / ".nedag")
    database_url: str | None = None
    broker_url: str | None = None

    host: str = "127.0.0.1"
    port: int = Field(8050, ge=0, le=65535)
    public_url: str | None = None

    max_upload_mb: float = Field(200, gt=0, le=200)
    max_archive_mb: float = Field(1000, gt=0)
    max_json_mb: float = Field(4, gt=0)
    max_queued_runs: int = Field(20, ge=1, description="Unfinished runs of one user.")
    cache_mb: float = Field(512, ge=0, description="Kept by the server, and again by its pool.")

    work_processes: int = Field(4, ge=2, description="For files, previews, effects and figures.")
    max_work_seconds: float = Field(240, gt=0, description="For one of those.")
    max_work_memory_mb: float | None = Field(None, gt=0, description="For all of those together.")

    worker_cores: int | None = Field(None, ge=1, description="Default: all that it may use.")
    max_run_seconds: float = Field(7200, gt=0, description="For a run with all its draws.")
    max_run_memory_mb: float | None = Field(None, gt=0, description="Default: 3/4 of all.")
    lease_seconds: float = Field(30, ge=1, description="Silence after which a run starts again.")

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ, **given: Any) -> Self:
        """Arguments that are not None win over the environment."""
        values = {name: environ.get(f"NEDAG_{name.upper()}") or None for name in cls.model_fields}
        values |= {name: value for name, value in given.items() if value is not None}
        try:
            return cls(**{name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            problem = first["msg"].removeprefix("Value error, ")
            raise NedagError(
                "invalid_config", f"Cannot use NEDAG_{str(first['loc'][0]).upper()}: {problem}."
            ) from None

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("public_url")
    @classmethod
    def _bare_origin(cls, url: str | None) -> str | None:
        """Spell it as browsers spell `Origin`: lower case, with no default port."""
        if url is None:
            return None
        parts = urlsplit(url.lower())
        default_port = {"http": 80, "https": 443}.get(parts.scheme)
        extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if default_port is None or not parts.hostname or extras:
            raise ValueError("give an address with no path, such as https://nedag.example.org")
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        port = "" if parts.port in (None, default_port) else f":{parts.port}"
        return f"{parts.scheme}://{host}{port}"

    @property
    def database(self) -> str:
        """SQLAlchemy's address for the database."""
        if self.database_url is None:
            return f"sqlite:///{quote(str(self.data_dir / 'nedag.sqlite'))}"
        scheme, separator, rest = self.database_url.partition("://")
        if scheme in ("postgres", "postgresql"):
            scheme = "postgresql+psycopg"
        return scheme + separator + rest

    @property
    def requires_accounts(self) -> bool:
        return self.public_url is not None or not is_loopback(self.host)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
