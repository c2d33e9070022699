"""The faults whose course depends on the set-up. Each set-up's tests inherit them."""

from contextlib import closing

from nedag_store.broker import Broker
from nedag_store.config import Config
from tests.support.processes import is_running, wait_for


def wait_until_gone(*processes):
    wait_for(lambda: not any(map(is_running, processes)), f"{processes} to end")


class EitherSetUp:
    def test_a_killed_workers_run_is_taken_over_and_nothing_lingers(self, site):
        run_id, child = site.frozen_run()
        worker = child.parent().parent()
        orphans = worker.children(recursive=True)
        worker.kill()
        child.resume()
        wait_until_gone(*orphans)
        for lone in site.workers:
            if lone.pid == worker.pid:
                lone.kill()
                site.skip_the_leases_wait()
                lone.start()
        assert site.assert_succeeds_once(run_id)["attempts"] == 2

    def test_a_message_delivered_again_changes_nothing(self, site):
        run_id, child = site.frozen_run()
        config = Config(data_dir=site.server.data_dir, broker_url=site.settings.get("broker_url"))
        with closing(Broker(config)) as broker:
            for repeated in (run_id, run_id, site.first_run, "unknown"):
                assert broker.wake(repeated)
            wait_for(lambda: broker.backlog() == 0, "the messages to be taken")
        child.resume()
        assert site.assert_succeeds_once(run_id)["attempts"] == 1
        assert site.log().count(f"run {run_id}: started") == 1

    def test_draws_run_side_by_side_and_give_way_to_a_short_run(self, site):
        long = site.server.submit(site.larger)
        ended = site.assert_succeeds_once(long)
        site.holder.hold_next(2)
        site.server.call("POST", f"/runs/{long}/stability", json={"draws": 3})
        one = site.held()
        other = site.held(besides=[one])
        assert len({child.parent().pid for child in (one, other)}) == len(site.worker_pids())

        site.assert_succeeds_once(site.server.submit(site.small))
        assert site.server.run(long)["stability"]["status"] == "running"
        # A draw that is killed starts again, like a run.
        for child in filter(is_running, (one, other)):
            child.kill()
        run = site.server.wait(long, until=lambda run: run["stability"]["status"] != "running")
        assert run["stability"] == {"status": "succeeded", "draws": 3, "done": 3, "error": None}
        assert run["finished_at"] == ended["finished_at"]
