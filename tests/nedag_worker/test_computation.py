from multiprocessing import Pipe

import psutil
import pytest

from benchmarks.simulate import simulate
from nedag.knowledge import Knowledge
from nedag.settings import Settings
from nedag_store.machine import usable_cores, usable_megabytes
from nedag_worker.child import ChildLauncher
from nedag_worker.computation import _answer
from nedag_worker.messages import Drawn, Envelope, JobInputs, Read


def job(already_read):
    return JobInputs(
        file_name="t.csv",
        reading={},
        knowledge=Knowledge(),
        settings=Settings(stability=1),
        draw=0,
        threads=1,
        already_read=already_read,
    )


def answers(content, already_read):
    """The draw's news, with the bytes that came with a `Read`."""
    ours, theirs = Pipe()
    _answer(theirs, job(already_read), content)
    kept = None
    while not isinstance(news := Envelope.model_validate_json(ours.recv_bytes()).message, Drawn):
        if isinstance(news, Read):
            kept = ours.recv_bytes()
        assert ours.poll(), news
    return news.draw, kept


def test_a_later_draw_takes_the_dataset_in_place_of_the_file():
    file = simulate("sine", 3, 2, 150, seed=0).frame.to_csv(index=False).encode()
    draw, kept = answers(file, already_read=False)
    assert draw["edges"]
    assert answers(kept, already_read=True) == (draw, None)


def test_without_fork_one_warm_process_serves_job_after_job():
    file = simulate("sine", 3, 2, 150, seed=0).frame.to_csv(index=False).encode()
    launcher, pids = ChildLauncher(fork=False), []
    for finish in (True, True, False, True):
        with launcher.child() as child:
            pids.append(child.process.pid)
            child.send(job(already_read=False), file)
            while finish and not isinstance(child.listen(60), Drawn):
                pass
    launcher.close()
    assert pids[0] == pids[1] == pids[2] != pids[3]
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize(
    ("files", "cores", "megabytes"),
    [
        ({"cpu.max": "50000 100000", "memory.max": "500000000"}, 1, 500),
        ({"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, 1, None),
        ({"memory/memory.limit_in_bytes": "300000000", "cpu.max": "max 100000"}, None, 300),
    ],
)
def test_a_containers_limits_size_the_worker(tmp_path, files, cores, megabytes):
    host = usable_cores(tmp_path), usable_megabytes(tmp_path)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == (cores or host[0])
    assert usable_megabytes(tmp_path) == (megabytes or host[1])
