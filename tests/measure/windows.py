"""A user's first day on Windows, under Wine. `scripts/test-windows` sets that up and calls this."""

import io
import os
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import pandas as pd
import psutil

from tests.support.installation import table
from tests.support.learning import chain
from tests.support.processes import is_running, wait_for
from tests.support.server import Server

INSTALL_SECONDS = 3600
# Wine's Python needs its output to be a pipe. Ctrl-C is for NEDAG, and not for the pipe.
IN_WINE = ("sh", "-c", '"$@" 2>&1 | (trap "" INT; cat)', "-", "wine", "cmd", "/c")


def windows_processes():
    def is_ours(process):
        try:
            ours = process.environ().get("WINEPREFIX") == os.environ["WINEPREFIX"]
            return ours and "python" in process.name() and process.pid != os.getpid()
        except psutil.Error:
            return False

    return [process for process in psutil.process_iter() if is_ours(process)]


def step(name, started=time.monotonic()):  # noqa: B008
    print(f"== {name} ({time.monotonic() - started:.0f} s)", flush=True)


def journey(server):
    for path in ("/assets/main.mjs", "/assets/base.css"):
        kind = server.api.get(server.url + path).raise_for_status().headers["content-type"]
        assert kind.startswith("text/javascript" if "js" in path else "text/css"), kind

    step("uploading a workbook, and running")
    chain().rename(columns={"a": "TNFα"}).to_excel(workbook := io.BytesIO(), index=False)
    dataset = server.upload(workbook.getvalue(), "mesures été.xlsx")
    run = server.submit(dataset)
    assert server.wait(run)["status"] == "succeeded"

    step("running again, in the warm process")
    before = {process.pid for process in windows_processes()}
    assert server.wait(server.submit(dataset, stability=2))["status"] == "succeeded"
    assert before <= {process.pid for process in windows_processes()}

    step("cancelling, and running after that")
    long = server.submit(server.upload(table(60, 2000)))
    server.wait(long, lambda run: run["progress"]["fraction"] > 0)
    server.call("POST", f"/runs/{long}/cancel")
    assert server.wait(long)["status"] == "cancelled"
    assert server.wait(server.submit(dataset))["status"] == "succeeded"

    step("downloading")
    files = {
        kind: server.api.get(f"/runs/{run}/export?format={kind}").raise_for_status().content
        for kind in ("graphml", "table", "png", "pdf", "docx", "html")
    }
    assert set(nx.read_graphml(io.BytesIO(files["graphml"])).edges) == {("TNFα", "b"), ("b", "c")}
    assert set(pd.read_csv(io.BytesIO(files["table"])).Cause) == {"TNFα", "b"}
    assert files["png"].startswith(b"\x89PNG")


def main(clone):
    server = Server(clone, data_dir="C:\\Zoë's lab\\my data")
    flags = server.command[server.command.index("serve") + 1 :]
    server.command = [*IN_WINE, "scripts\\run.cmd", *flags]
    step("installing and starting, with scripts\\run")
    server.launch()
    try:
        wait_for(lambda: server.is_ready() or not server.is_alive(), "the start", INSTALL_SECONDS)
        assert server.is_ready(), "It ended before it was ready."
        wait_for(lambda: ": ready with" in server.log_since_launch(), "the compiler", 1200)
        journey(server)
        step("stopping with Ctrl-C")
        started = windows_processes()
        assert started
        server.stop()
        wait_for(lambda: not any(map(is_running, started)), "every process to end", 60)
        assert "Traceback" not in server.log_since_launch()
    except BaseException:
        print(server.log_since_launch()[-6000:])
        raise
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)  # that of this WINEPREFIX alone
    step("passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
