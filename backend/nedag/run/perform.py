"""Carry out a plan in this process. The service does the same, with each draw as its own job."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from nedag.progress import OnProgress, Progress
from nedag.run.conduct import Outcome, learn, learn_draw
from nedag.run.plan import Plan
from nedag.run.warm import ensure_compiled
from nedag.trust.stability import Draw, with_stability


def perform(plan: Plan, on_progress: OnProgress | None = None, threads: int = 1) -> Outcome:
    """Learn from the whole table, and then from the subsamples that the settings ask for."""
    inputs, count = (plan.dataset, plan.knowledge, plan.settings), plan.settings.stability

    def report(progress: Progress, step: int = 0) -> None:
        if on_progress is not None:
            fraction = (step + progress.fraction) / (1 + count)
            on_progress(progress.model_copy(update={"fraction": fraction}))

    ensure_compiled(on_progress)
    outcome = learn(*inputs, report, threads)
    draws: list[Draw] = []
    # The limit is for all draws at once, or the first to end would lift it.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        for draw in pool.map(partial(learn_draw, *inputs), range(count)):
            draws.append(draw)
            report(Progress(stage="Learning on subsamples", fraction=1.0), len(draws))
    return replace(outcome, result=with_stability(outcome.result, draws)) if draws else outcome
