"""What a route is given: the installation's services, the caller, and what the caller may see."""

import asyncio
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from nedag.knowledge import Knowledge, parse_knowledge
from nedag_api.cache import Cache
from nedag_api.guard.login import USER_KEY, login_required
from nedag_api.previews import Previews
from nedag_api.tables import Tables
from nedag_api.work.pool import ASKER, Asker, Pool
from nedag_api.work.tickets import Tickets
from nedag_store import access
from nedag_store.config import MB, Config
from nedag_store.database import Database
from nedag_store.models import Upload
from nedag_store.queue import RunQueue
from nedag_store.users import Accounts


class Services:
    def __init__(self, config: Config, database: Database, queue: RunQueue) -> None:
        self.config = config
        self.database = database
        self.queue = queue
        self.accounts = Accounts(database)
        self.cache = Cache(config.cache_mb * MB)
        self.pool = Pool(config)
        self.tickets = Tickets()
        self.tables = Tables(database, self.cache, self.pool)
        self.previews = Previews(self.tables, self.cache, config.max_work_seconds / 4)

    def knowledge(self, given: Knowledge | None, upload: Upload, caller: str | None) -> Knowledge:
        """That which a request gives, or else that of the table's project, if it has one."""
        if given is not None or upload.project_id is None:
            return parse_knowledge(given)
        with self.database.read() as session:
            return parse_knowledge(access.project(session, caller, upload.project_id).knowledge)


class Body(BaseModel):
    """A request's JSON. A mistyped key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


async def _services(request: Request) -> Services:
    user, loop = request.scope.get(USER_KEY), asyncio.get_running_loop()
    origin = request.app.state.services.tickets.origin(request)

    def has_left() -> bool:
        return asyncio.run_coroutine_threadsafe(origin.is_disconnected(), loop).result(5)

    ASKER.set(Asker(user and user.id, has_left))
    return request.app.state.services


AppServices = Annotated[Services, Depends(_services)]

# The guard reads the token. This only puts it in the OpenAPI schema.
_TOKEN = HTTPBearer(scheme_name="token", auto_error=False)


async def _caller(
    request: Request, services: AppServices, _token: Annotated[object, Depends(_TOKEN)]
) -> str | None:
    if not services.config.requires_accounts:
        return None
    user = request.scope.get(USER_KEY)
    if user is None:
        raise login_required()
    return user.id


Caller = Annotated[str | None, Depends(_caller)]


def _dataset(dataset_id: str, services: AppServices, caller: Caller) -> Upload:
    with services.database.read() as session:
        return access.dataset(session, caller, dataset_id)


def _run(run_id: str, services: AppServices, caller: Caller) -> str:
    with services.database.read() as session:
        access.dataset_of_run(session, caller, run_id)
    return run_id


VisibleDataset = Annotated[Upload, Depends(_dataset)]
VisibleRun = Annotated[str, Depends(_run)]
