"""Sees one job through: starts its child, keeps its lease, enforces the caps, stores the end."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from nedag.errors import NedagError
from nedag.progress import Progress
from nedag_store import datasets
from nedag_store.child import ChildDied
from nedag_store.leases import Claim, LeaseLost, Leases
from nedag_store.machine import usable_megabytes
from nedag_store.models import Upload
from nedag_store.queue import RunQueue
from nedag_worker.child import ChildLauncher, Computation
from nedag_worker.messages import (
    Crashed,
    Drawn,
    Failed,
    JobInputs,
    Learned,
    Read,
    our_fault,
    out_of_memory,
    out_of_time,
)

_HEARTBEAT_SECONDS = 0.25
_LONGEST_BEAT = 5.0  # past this the machine was asleep, which does not count
# A run that has waited this long takes the place of a stability draw.
_PATIENCE_SECONDS = 1.0
log = logging.getLogger(__name__)

Ending = Callable[[], None]


class JobSupervisor:
    """One for a worker; each of its threads calls `take_next`."""

    def __init__(self, queue: RunQueue, name: str, cores: int, stopping: threading.Event) -> None:
        self.launcher = ChildLauncher()
        self.leases = Leases(queue)
        self._queue = queue
        self._name = name
        self._cores = cores
        self._stopping = stopping
        self._most_seconds = queue.config.max_run_seconds
        self._most_megabytes = queue.config.max_run_memory_mb or 0.75 * usable_megabytes()
        self._busy = 0
        self._read: dict[str, bytes] = {}  # The dataset of the latest run that has draws.
        self._changed = threading.Condition()

    def take_next(self) -> None:
        """Compute the job that is first in line, if there is one."""
        self._count(+1)
        try:
            claims = [] if self._stopping.is_set() else [self.leases.claim(self._name)]
            for claim in filter(None, claims):
                with suppress(LeaseLost):
                    self._store(claim, self._compute(claim, give_way_to=claims.append))
            if self._read and not self.leases.waiting():
                self._read = {}
        except SQLAlchemyError as error:
            log.warning("the database failed (%s); the job will be retried", type(error).__name__)
        finally:
            self._count(-1)

    def wait_until_idle(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._busy == 0, seconds)

    def _count(self, change: int) -> None:
        with self._changed:
            self._busy += change
            self._changed.notify_all()

    def _compute(self, claim: Claim, give_way_to: Callable[[Claim], None]) -> Ending:
        """Compute, and return the write that records how it went."""
        try:
            with self.launcher.child() as child:
                child.send(*self._inputs(claim))
                return self._watch(claim, child, give_way_to)
        except (ChildDied, SQLAlchemyError):
            return partial(self.leases.retry, claim)
        except NedagError as error:
            return partial(self.leases.fail, claim, error)
        except LeaseLost:
            log.info("%s: stopped, as it was cancelled or taken away", claim)
            raise
        except Exception:
            log.exception("%s: unexpected error", claim)
            return partial(self.leases.fail, claim, our_fault(claim.run_id))

    def _inputs(self, claim: Claim) -> tuple[JobInputs, bytes]:
        inputs, read = self._queue.inputs(claim.run_id), self._read.get(claim.run_id)
        with self._queue.database.read() as session:
            content = read or datasets.content(session, inputs.dataset_id)
            file_name = session.get_one(Upload, inputs.dataset_id).name
        settings = inputs.settings
        if claim.is_draw:  # It may have been asked for after the run.
            settings = settings.model_copy(update={"stability": claim.draw + 1})
        alone = not claim.is_draw and self._busy == 1 and self.leases.waiting() == 0
        order = JobInputs(
            file_name=file_name,
            reading=inputs.reading,
            knowledge=inputs.knowledge,
            settings=settings,
            draw=claim.draw if claim.is_draw else None,
            threads=self._cores if alone else 1,
            already_read=read is not None,
        )
        log.info("%s: computing on %d of %d cores", claim, order.threads, self._cores)
        return order, content

    def _watch(
        self, claim: Claim, child: Computation, give_way_to: Callable[[Claim], None]
    ) -> Ending:
        spent = self.leases.seconds_spent(claim.run_id)
        self._enforce_caps(child, spent)
        beat, seconds = time.monotonic(), 0.0
        progress: Progress | None = None
        while not self._stopping.is_set():
            match message := child.listen(max(0, beat + _HEARTBEAT_SECONDS - time.monotonic())):
                case Progress():
                    if message.edges is None and progress is not None:
                        message.edges = progress.edges
                    progress = message
                case Read():
                    self._read = {claim.run_id: child.attachment}
                case Learned():
                    return partial(self.leases.finish_run, claim, message.result, child.attachment)
                case Drawn():
                    seconds += min(time.monotonic() - beat, _LONGEST_BEAT)
                    return partial(self.leases.finish_draw, claim, message.draw, seconds)
                case Failed():
                    raise NedagError(message.code, message.message, message.details)
                case Crashed():
                    log.error("%s: unexpected error\n%s", claim, message.trace)
                    raise our_fault(claim.run_id)

            if time.monotonic() - beat >= _HEARTBEAT_SECONDS:
                seconds += min(time.monotonic() - beat, _LONGEST_BEAT)
                self._enforce_caps(child, spent + seconds)
                if urgent := self._beat(claim, progress):
                    give_way_to(urgent)
                    break
                beat = time.monotonic()
        return partial(self.leases.hand_back, claim)

    def _enforce_caps(self, child: Computation, seconds: float) -> None:
        if seconds > self._most_seconds:
            raise out_of_time(self._most_seconds)
        if child.megabytes() > self._most_megabytes:
            raise out_of_memory(self._most_megabytes)

    def _beat(self, claim: Claim, progress: Progress | None) -> Claim | None:
        """Renew the lease. For a draw, claim any run that it keeps waiting."""
        # While the database is away the computation goes on, and may well finish in time.
        with suppress(SQLAlchemyError):
            self.leases.renew(claim, progress)
            if claim.is_draw:
                return self.leases.claim_waiting_run(self._name, _PATIENCE_SECONDS)
        return None

    def _store(self, claim: Claim, ending: Ending) -> None:
        """Wait out a short outage. Failing that, try to leave the reason, which needs less room."""
        deadline = time.monotonic() + self._queue.config.lease_seconds / 2
        while True:
            try:
                return ending()
            except SQLAlchemyError:
                if time.monotonic() > deadline:
                    return self.leases.fail(claim, _not_stored())
                if self._stopping.wait(0.5):
                    raise
            except LeaseLost:
                raise
            except Exception:
                log.exception("%s: unexpected error", claim)
                return self.leases.fail(claim, our_fault(claim.run_id))


def _not_stored() -> NedagError:
    return NedagError(
        "not_stored",
        "The result could not be stored. The server's disk may be full: free some space, "
        "then run it again.",
    )
