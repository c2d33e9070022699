"""Time and memory of reading a table, up to the limits: python -m benchmarks.reading

Each file is read in a fresh process. Times are processor seconds.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from nedag.tables import read_table

SHAPES = [(1_000, 20), (10_000, 50), (100_000, 50), (400_000, 50), (1_000_000, 20), (4_000, 5_000)]


def write(path: Path, rows: int, columns: int) -> None:
    """Normal values with six decimals, one cell in a hundred missing."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(",".join(f"x{place}" for place in range(columns)), file=file)
        for _ in range(10):
            block = rng.normal(size=(rows // 10, columns))
            block[rng.random(block.shape) < 0.01] = np.nan
            np.savetxt(file, block, fmt="%.6f", delimiter=",")


def measure(path: Path) -> tuple[float, float, float]:
    start = time.process_time()
    table = read_table(path)
    table.summary()
    read = time.process_time()
    table.reread({"use": {"x0": False}}).summary()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return read - start, time.process_time() - read, megabytes


def main() -> None:
    print("| Rows | Columns | File, MB | Read, s | One override, s | Peak memory, MB |")
    print("|---|---|---|---|---|---|")
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with fresh, tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, columns in SHAPES:
            write(path, rows, columns)
            read, again, peak = fresh.submit(measure, path).result()
            size = path.stat().st_size / 2**20
            print(
                f"| {rows:,} | {columns:,} | {size:.1f} | {read:.2f} | {again:.2f} | {peak:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
