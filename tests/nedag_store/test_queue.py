"""The queue's rules, on SQLite with its file broker and on PostgreSQL with Redis."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.progress import Progress
from nedag.result import Node, Result, RunRecord
from nedag.settings import Settings
from nedag_store import datasets
from nedag_store.config import Config
from nedag_store.database import open_database
from nedag_store.leases import LeaseLost, Leases
from nedag_store.models import Upload, User
from nedag_store.queue import RunQueue
from nedag_store.sweeper import sweep
from tests.support.site import drain

RESULT = Result(
    graph=RunRecord(
        nedag_version="0",
        settings=Settings(),
        seed=0,
        knowledge=Knowledge(),
        data_checksum="",
        rows_used=9,
        seconds=1.5,
    ),
    nodes=[Node(id="a"), Node(id="b")],
    edges=[],
)
DRAW = {"edges": [["a", "b", 1.0]]}


class Clock:
    now = 1_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def queue(backend, tmp_path):
    config = Config(data_dir=tmp_path / "a b;c%20", max_queued_runs=8, **backend())
    with closing(open_database(config)) as db, closing(RunQueue(config, db, Clock())) as queue:
        queue.broker.ensure_reachable()
        with db.write() as session:
            session.add_all(User(id=name, name=name, password_hash="") for name in ("ada", "bob"))
        yield queue


@pytest.fixture
def leases(queue):
    return Leases(queue)


@pytest.fixture
def submit(queue):
    with queue.database.write() as session:
        dataset_id = datasets.add(session, "table.csv", b"a,b\n1,2\n").id

    def submit(owner="ada", **settings):
        return queue.submit(dataset_id, {}, Knowledge(), Settings(**settings), owner).id

    return submit


@pytest.fixture
def finished(submit, leases):
    run_id = submit()
    leases.finish_run(leases.claim("w"), RESULT, b"model")
    return run_id


def claim_all(leases):
    return list(iter(lambda: leases.claim("w"), None))


def refusal(action, *arguments):
    with pytest.raises(NedagError) as caught:
        action(*arguments)
    return caught.value.code


def test_a_run_reports_its_progress_and_keeps_its_result(queue, leases, submit):
    run_id = submit()
    assert queue.get(run_id).progress.stage == "Waiting for a worker to start"
    leases.report_alive("one", loading=True)
    assert "compiling" in queue.get(run_id).progress.stage
    assert refusal(queue.result, run_id) == "run_not_finished"

    claim = leases.claim("w")
    queue.clock.now += 10
    leases.renew(claim, Progress(stage="Searching", fraction=0.25, edges=[("a", "b")]))
    run = queue.get(run_id)
    assert (run.status, run.progress.stage) == ("running", "Searching")
    assert (run.progress.seconds_left, run.progress.edges) == (None, [("a", "b")])

    leases.finish_run(claim, RESULT, b"model")
    run = queue.get(run_id)
    assert (run.status, run.progress.fraction, run.seconds) == ("succeeded", 1, 1.5)
    assert (queue.result(run_id), queue.model(run_id)) == (RESULT, b"model")


def test_workers_that_claim_at_once_get_different_runs(leases, submit):
    submitted = [submit() for _ in range(6)]
    with ThreadPoolExecutor(12) as pool:
        claims = list(pool.map(leases.claim, "abcdefghijkl"))
    assert sorted(claim.run_id for claim in claims if claim) == sorted(submitted)


def test_the_limit_holds_for_simultaneous_submissions_and_for_each_user(queue, submit):
    with ThreadPoolExecutor(12) as pool:
        attempts = [pool.submit(submit) for _ in range(12)]
    accepted = [attempt.result() for attempt in attempts if not attempt.exception()]
    assert sorted(queue.get(run_id).number for run_id in accepted) == list(range(1, 9))
    assert refusal(submit) == "too_many_runs"
    assert queue.get(submit("bob")).status == "queued"
    queue.cancel(accepted[0])
    assert queue.get(submit()).status == "queued"


def test_users_take_turns_and_the_places_shown_are_the_real_order(queue, leases, submit):
    a1, a2, a3 = submit("ada"), submit("ada"), submit("ada")
    b1, b2 = submit("bob"), submit("bob")
    order = [a1, b1, a2, b2, a3]
    assert [queue.get(run_id).progress.queue_place for run_id in order] == [1, 2, 3, 4, 5]
    assert [claim.run_id for claim in claim_all(leases)] == order


def test_a_run_goes_before_any_number_of_draws(queue, leases, submit, finished):
    queue.add_stability(finished, 500, "ada")
    short = submit("bob")
    assert queue.get(short).progress.queue_place == 1
    assert leases.claim_waiting_run("w", 1) is None
    queue.clock.now += 2
    assert leases.claim_waiting_run("w", 1).run_id == short
    assert leases.claim_waiting_run("w", 1) is None


def test_a_lapsed_lease_shuts_its_holder_out(queue, leases, submit):
    run_id = submit()
    stale = leases.claim("slow")
    queue.clock.now += 29
    leases.renew(stale)
    queue.clock.now += 29
    sweep(queue)
    assert queue.get(run_id).status == "running"

    queue.clock.now += 2
    sweep(queue)
    assert queue.get(run_id).status == "queued"
    fresh = leases.claim("other")
    with pytest.raises(LeaseLost):
        leases.renew(stale)
    with pytest.raises(LeaseLost):
        leases.finish_run(stale, RESULT, b"stale")
    leases.finish_run(fresh, RESULT, b"fresh")
    with pytest.raises(LeaseLost):
        leases.finish_run(fresh, RESULT, b"again")
    assert (queue.model(run_id), queue.get(run_id).attempts) == (b"fresh", 2)


def test_three_lost_attempts_fail_a_run_but_handing_it_back_is_free(queue, leases, submit):
    run_id = submit()
    for _ in range(4):
        drain(queue)
        leases.hand_back(leases.claim("w"))
        assert queue.broker.backlog() == 1
    for _ in range(3):
        assert leases.claim("w").run_id == run_id
        queue.clock.now += 31
        sweep(queue)
    run = queue.get(run_id)
    assert (run.status, run.error.code, run.attempts) == ("failed", "interrupted", 3)


def test_a_dead_workers_runs_return_at_once_and_no_others(queue, leases, submit):
    first, second = submit(), submit()
    leases.claim("dead")
    leases.claim("alive")
    leases.recover(dead_worker="dead")
    assert [queue.get(run_id).status for run_id in (first, second)] == ["queued", "running"]


def test_a_cancelled_run_takes_no_result_and_a_finished_one_stays(queue, leases, submit, finished):
    running, waiting = submit(), submit()
    claim = leases.claim("w")
    assert [queue.cancel(run_id).status for run_id in (running, waiting)] == ["cancelled"] * 2
    with pytest.raises(LeaseLost):
        leases.finish_run(claim, RESULT, b"late")
    assert leases.claim("w") is None
    before = queue.get(finished)
    assert queue.cancel(finished) == before


def test_deleting_the_data_takes_its_runs_along(queue, leases, submit):
    run_id = submit()
    claim = leases.claim("w")
    dataset_id = queue.get(run_id).dataset_id
    with queue.database.write() as session:
        session.delete(session.get(Upload, dataset_id))
    with pytest.raises(LeaseLost):
        leases.renew(claim)
    assert refusal(queue.get, run_id) == refusal(submit) == "not_found"


def test_lost_messages_are_sent_again_once(queue, submit):
    submit()
    submit()
    assert queue.broker.backlog() == 2
    drain(queue)
    queue.clock.now += 5
    sweep(queue)
    sweep(queue)
    assert queue.broker.backlog() == 2
    if queue.database.is_sqlite:
        with closing(sqlite3.connect(queue.config.data_dir / "broker.sqlite")) as file:
            assert file.execute("SELECT count(*) FROM kombu_message").fetchone() == (2,)


def test_a_run_waits_for_its_draws_though_they_end_together(queue, leases, submit):
    run_id = submit(stability=6)
    leases.finish_run(leases.claim("w"), RESULT, b"model")
    run = queue.get(run_id)
    assert (run.status, run.stability.done, run.progress.fraction) == ("running", 0, 1 / 7)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda claim: leases.finish_draw(claim, DRAW), claim_all(leases)))
    assert queue.get(run_id).status == "succeeded"
    assert queue.result(run_id).graph.stability.draws == 6


def test_later_draws_build_on_earlier_ones_and_leave_the_run_finished(queue, leases, finished):
    ended_at = queue.get(finished).finished_at
    queue.clock.now += 60
    assert queue.add_stability(finished, 4).status == "succeeded"
    assert refusal(queue.add_stability, finished, 4) == "stability_in_progress"
    leases.finish_draw(leases.claim("w"), DRAW)
    queue.clock.now += 5
    assert queue.get(finished).progress.seconds_left == 15
    assert queue.cancel(finished).stability.status == "cancelled"
    assert queue.result(finished) == RESULT

    queue.add_stability(finished, 3)
    claims = claim_all(leases)
    assert [claim.draw for claim in claims] == [1, 2]
    for claim in claims:
        leases.finish_draw(claim, DRAW)
    assert queue.result(finished).graph.settings.stability == 3
    assert queue.add_stability(finished, 2).stability.status == "succeeded"
    assert queue.result(finished).graph.stability.draws == 2
    assert queue.get(finished).finished_at == ended_at


def test_a_failed_draw_costs_the_stability_and_not_the_graph(queue, leases, submit):
    run_id = submit(stability=3)
    leases.finish_run(leases.claim("w"), RESULT, b"model")
    leases.fail(leases.claim("w"), NedagError("time_limit", "Too slow."))
    run = queue.get(run_id)
    assert (run.status, run.stability.status) == ("succeeded", "failed")
    assert leases.claim("w") is None
    (notice,) = queue.result(run_id).graph.notices
    assert notice.message.endswith("stability was not measured. Too slow.")

    queue.add_stability(run_id, 1)
    leases.finish_draw(leases.claim("w"), DRAW)
    assert "stability_failed" not in [notice.code for notice in queue.result(run_id).graph.notices]


def test_a_silent_worker_stops_counting(queue, leases):
    leases.report_alive("one@here")
    queue.clock.now += 20
    leases.report_alive("two@there")
    assert (queue.workers(), queue.workers("@here")) == (2, 1)
    queue.clock.now += 20
    assert (queue.workers(), queue.workers("@here")) == (1, 0)
