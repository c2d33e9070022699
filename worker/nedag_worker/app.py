"""A Celery worker with one thread for each core. A thread only watches a computing child."""

import logging
import threading
from contextlib import suppress
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from nedag.errors import NedagError
from nedag_store.broker import TASK
from nedag_store.machine import usable_cores
from nedag_store.queue import RunQueue
from nedag_store.sweeper import resend
from nedag_worker.supervisor import JobSupervisor

_SECONDS_TO_HAND_BACK = 5
log = logging.getLogger(__name__)


def work_until(stopping: threading.Event, queue: RunQueue, name: str) -> bool:
    """Take jobs until told to stop, then hand back those in progress. False if Celery gave up."""
    cores = queue.config.worker_cores or usable_cores()
    supervisor = JobSupervisor(queue, name, cores, stopping)
    controller, unloadable = _controller(queue, supervisor, name, cores), threading.Event()
    loaded, reporting = threading.Event(), threading.Lock()

    def report_alive() -> None:
        with reporting, suppress(SQLAlchemyError):
            supervisor.leases.report_alive(name, loading=not loaded.is_set())

    def consume() -> None:
        """The first start compiles the learner. The page opens meanwhile, and runs wait."""
        if supervisor.launcher.warm_up():
            loaded.set()
            report_alive()
            log.info("worker %s: ready with %d cores", name, cores)
            # A worker that was stopping may have taken messages, and left their jobs waiting.
            with suppress(SQLAlchemyError):
                resend(queue)
            controller.start()
        else:
            unloadable.set()

    # In a thread of its own, a broker that has gone silent cannot hold up the exit.
    consumer = threading.Thread(target=consume, name="celery", daemon=True)
    consumer.start()
    while consumer.is_alive():
        report_alive()
        if stopping.wait(queue.config.lease_seconds / 3):
            break

    asked_to_stop = stopping.is_set()
    stopping.set()
    supervisor.wait_until_idle(_SECONDS_TO_HAND_BACK)
    supervisor.launcher.close()
    with suppress(SQLAlchemyError):
        supervisor.leases.report_gone(name)
    if unloadable.is_set() and not asked_to_stop:
        message = "The worker cannot load the learner. Install NEDAG again."
        raise NedagError("worker_failed", message)
    return asked_to_stop


def _controller(queue: RunQueue, supervisor: JobSupervisor, name: str, cores: int) -> Any:
    celery = queue.broker.celery
    celery.conf.update(
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_enable_remote_control=False,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_prefetch_multiplier=1,
    )

    @celery.task(name=TASK, shared=False)
    def compute(run_id: str) -> None:
        """A message stands for one waiting job. Which one comes next, the database decides."""
        log.debug("run %s: its message arrived", run_id)
        supervisor.take_next()

    celery.set_current()
    celery.set_default()
    controller = celery.WorkController(
        hostname=name,
        pool_cls="threads",
        concurrency=cores,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    if controller.use_eventloop:
        # Celery's event loop does not notice a thread come free until something wakes it.
        controller.timer.call_repeatedly(0.05, lambda: None)
    return controller
