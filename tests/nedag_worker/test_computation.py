from multiprocessing import Pipe

from benchmarks.simulate import simulate
from nedag.knowledge import Knowledge
from nedag.settings import Settings
from nedag_worker.computation import _answer
from nedag_worker.messages import Drawn, Envelope, JobInputs, Read


def answers(content, already_read):
    """The draw's news, with the bytes that came with a `Read`."""
    order = JobInputs(
        file_name="t.csv",
        reading={},
        knowledge=Knowledge(),
        settings=Settings(stability=1),
        draw=0,
        threads=1,
        already_read=already_read,
    )
    ours, theirs = Pipe()
    _answer(theirs, order, content)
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
