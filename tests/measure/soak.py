"""Many small runs on PostgreSQL and Redis, while workers, broker and database are killed.

python -m tests.measure.soak [--runs 1000]
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg

from benchmarks.figures import RESULTS, figure, save
from tests.support.installation import Installation
from tests.support.processes import wait_for

AHEAD = 12
PAUSE_SECONDS = (2, 8)
# Counts each result that is stored, in the same transaction.
LEDGER = """
    CREATE TABLE finishes (run_id text);
    CREATE FUNCTION note_finish() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO finishes VALUES (NEW.id); RETURN NEW; END $$;
    CREATE TRIGGER finishing AFTER UPDATE OF result ON runs
        FOR EACH ROW EXECUTE FUNCTION note_finish();
"""


def submit_all(site, count):
    """The ids of the accepted runs, and how each ended. A refused request is sent again."""
    api, waiting, ended = site.server.api, [], {}

    def outcome():
        answer = api.get(f"/runs/{waiting[0]}")
        status = "lost" if answer.status_code == 404 else answer.json().get("status")
        return status not in (None, "queued", "running") and status

    while len(ended) < count:
        if len(waiting) < AHEAD and len(waiting) + len(ended) < count:
            answer = api.post("/runs", json={"dataset_id": site.small})
            assert answer.status_code in (202, 503), answer.text
            waiting += [answer.json()["id"]] if answer.is_success else []
            time.sleep(0.2 * (not answer.is_success))
        else:
            status = wait_for(outcome, "a run to end")
            ended[waiting.pop(0)] = status
    return ended


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    count, draw, kills = parser.parse_args().runs, random.Random(0), Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation("lab", Path(folder)) as site,
        ThreadPoolExecutor(1) as pool,
    ):
        with psycopg.connect(site.settings["database_url"]) as database:
            database.execute(LEDGER)
        submitting = pool.submit(submit_all, site, count)
        parts = [("a worker", worker) for worker in site.workers]
        parts += [("Redis", site.redis), ("PostgreSQL", site.postgres)]
        while not submitting.done():
            time.sleep(draw.uniform(*PAUSE_SECONDS))
            name, part = draw.choice(parts)
            getattr(part, "crash", part.kill)()
            kills[name] += 1
            time.sleep(draw.uniform(0, 2))
            part.start()
        ended = submitting.result()
        with psycopg.connect(site.settings["database_url"]) as database:
            finishes = Counter(row[0] for row in database.execute("SELECT run_id FROM finishes"))
        site.assert_unharmed()
    succeeded = sum(status == "succeeded" and finishes[run] > 0 for run, status in ended.items())
    figures = [
        *(figure(f"Times that {name} was killed", times) for name, times in sorted(kills.items())),
        figure("Runs that succeeded despite the kills", succeeded, at_least=count),
        figure(
            "Runs whose result was stored twice", sum(n > 1 for n in finishes.values()), at_most=0
        ),
    ]
    method = (
        f"{count:,} runs of 3 variables and 200 rows, {AHEAD} at a time, on two one-core workers "
        "with a lease of 4 s. Every 2 to 8 s one part is killed without warning, and started again "
        "within 2 s. A database trigger counts each result that is stored."
    )
    title, command = "The server while its parts are killed", "python -m tests.measure.soak"
    return 0 if save(RESULTS / "soak.json", title, command, method, figures) else 1


if __name__ == "__main__":
    sys.exit(main())
