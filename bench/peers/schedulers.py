"""Prints the CPU microseconds that Dask's and HyperQueue's schedulers spend on a task that does nothing.

HyperQueue's Python package listens on every interface. On a shared network, run this in a namespace of its own.
"""

import tempfile
import time
from pathlib import Path

TASKS = 3000
WORKERS = 2


def nothing(number: int) -> int:
    return number


def dask_seconds() -> float:
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        # The scheduler shares this process's event loop with the client, whose small part is counted too.
        before: float = client.run_on_scheduler(time.thread_time)
        client.gather(client.map(nothing, range(TASKS)))
        after: float = client.run_on_scheduler(time.thread_time)
    return after - before


def thread_seconds() -> dict[str, float]:
    threads = Path("/proc/self/task").iterdir()
    return {thread.name: int((thread / "schedstat").read_text().split()[0]) / 1e9 for thread in threads}


def hyperqueue_seconds() -> float:
    from hyperqueue import Job
    from hyperqueue.cluster import LocalCluster, WorkerConfig

    others = thread_seconds()
    with tempfile.TemporaryDirectory() as folder, LocalCluster(folder) as cluster:
        # Server and workers are threads of this process: the server's are those that start before the workers.
        server = thread_seconds().keys() - others.keys()
        for _ in range(WORKERS):
            cluster.start_worker(WorkerConfig(cores=1))
        client, job = cluster.client(), Job()
        for _ in range(TASKS):
            job.program(["/bin/true"], stdout=None, stderr=None)
        before = thread_seconds()
        client.wait_for_jobs([client.submit(job)])
        after = thread_seconds()
    return sum(after[thread] - before[thread] for thread in server if thread in after)


if __name__ == "__main__":
    print("HyperQueue's Python package", hyperqueue_seconds() / TASKS * 1e6, sep="\t")
    print("Dask", dask_seconds() / TASKS * 1e6, sep="\t")
