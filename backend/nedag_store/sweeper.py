"""Puts right whatever a crash or an outage left behind."""

import logging
import math
import threading
from collections import Counter

from sqlalchemy import select

from nedag_store.broker import MOST_MESSAGES_AT_ONCE
from nedag_store.jobs import LINE_ORDER
from nedag_store.leases import Leases
from nedag_store.queue import RunQueue
from nedag_store.run_models import Job

# A job that is younger than this may have its message on the way.
RESEND_AFTER_SECONDS = 1.0
_INTERVAL_SECONDS = 1.0
log = logging.getLogger(__name__)


def sweep(queue: RunQueue, recover: bool = True) -> None:
    if recover:
        Leases(queue).recover()
    resend(queue)
    queue.broker.prune()


def sweep_until(stopping: threading.Event, queue: RunQueue) -> None:
    """After this machine has slept, its worker gets a whole lease in which to be heard again."""
    failing, last, awake_since, lease = False, queue.clock(), -math.inf, queue.config.lease_seconds
    while not stopping.wait(_INTERVAL_SECONDS):
        now = queue.clock()
        awake_since, last = now if now - last > _INTERVAL_SECONDS + lease / 2 else awake_since, now
        try:
            sweep(queue, recover=now - awake_since > lease)
            failing = False
        except Exception as error:
            if not failing:
                log.warning(
                    "cannot check the queue (%s); it will be tried again", type(error).__name__
                )
            failing = True


def resend(queue: RunQueue) -> None:
    """Jobs that wait while the broker holds no message have lost theirs."""
    waiting = select(Job.run_id).where(
        Job.status == "queued", Job.queued_at < queue.clock() - RESEND_AFTER_SECONDS
    )
    with queue.database.read() as session:
        runs = Counter(session.scalars(waiting.order_by(*LINE_ORDER).limit(MOST_MESSAGES_AT_ONCE)))
    if runs and queue.broker.backlog() == 0:
        for run_id, jobs in runs.items():
            if not queue.broker.wake(run_id, jobs):
                return
