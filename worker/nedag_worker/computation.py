"""The child process: it reads the table, learns, and reports. It never sees the database."""

import os
import pickle
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from nedag.errors import NedagError
from nedag.progress import Progress
from nedag.run.conduct import learn, learn_draw
from nedag.run.plan import plan_run
from nedag.tables import Reading
from nedag_store.child import place_of
from nedag_worker.messages import (
    Crashed,
    Drawn,
    Envelope,
    Failed,
    JobInputs,
    Learned,
    Message,
    Read,
    out_of_memory,
)

# The page and the API stay quick while every core computes.
_NICENESS = 5


def main(pipe: Connection) -> None:
    with suppress(AttributeError, OSError):
        os.nice(_NICENESS)
    while True:
        order = JobInputs.model_validate_json(pipe.recv_bytes())
        _answer(pipe, order, pipe.recv_bytes())


def _answer(pipe: Connection, order: JobInputs, content: bytes) -> None:
    sending = threading.Lock()

    def report(message: Message, attachment: bytes | None = None) -> None:
        with sending:
            pipe.send_bytes(Envelope(message=message).model_dump_json().encode())
            if attachment is not None:
                pipe.send_bytes(attachment)

    try:
        report(Progress(stage="Reading the table", fraction=0))
        # The bytes that are unpickled come from an earlier child of this worker, never from a user.
        data = pickle.loads(content) if order.already_read else content
        plan = plan_run(
            data, order.knowledge, order.settings, Reading.parse(order.reading), order.file_name
        )
        if plan.settings.stability and not order.already_read:
            report(Read(read=True), pickle.dumps(plan.dataset))
        inputs = plan.dataset, plan.knowledge, plan.settings
        if order.draw is None:
            outcome = learn(*inputs, report, order.threads)
            report(Learned(result=outcome.result), outcome.model.to_bytes())
        else:
            report(Drawn(draw=learn_draw(*inputs, order.draw).model_dump(mode="json")))
    except NedagError as error:
        report(Failed.of(error))
    except Exception as error:
        # torch says "can't allocate memory" with a RuntimeError.
        if isinstance(error, MemoryError) or "allocate memory" in str(error):
            report(Failed.of(out_of_memory()))
        else:
            report(Crashed(trace=place_of(error)))
