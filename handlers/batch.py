"""Runs a batch: the small uploads side by side, then the heavy ones one at a time.

That order bounds memory to one archive, and gets small uploads answered before an archive
can use up the time.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from handlers import s3
from handlers.deadline import Deadline, OutOfTime
from handlers.events import Upload
from handlers.job import Heavy, Job, Outcome
from handlers.store import Store


def run(uploads: Iterable[Upload], store: Store, deadline: Deadline) -> dict[Upload, Outcome]:
    ordered = sorted(uploads, key=lambda upload: (upload.size_hint, upload))
    jobs = [Job(upload, store, deadline) for upload in ordered]
    outcomes = {upload: Outcome(upload.key, "failed", error=OutOfTime()) for upload in ordered}

    for alone in (False, True):
        pool = ThreadPoolExecutor(1 if alone else s3.CONNECTIONS)
        futures = {pool.submit(job.run, alone): job for job in jobs}
        finished, _ = wait(futures, timeout=deadline.seconds_to_wait())
        # A request that hangs is left behind. Its write is conditional, so it does no harm.
        pool.shutdown(wait=False, cancel_futures=True)

        jobs = []
        for future, job in futures.items():
            if future in finished:
                try:
                    outcomes[job.upload] = future.result()
                except Heavy:
                    jobs.append(job)
    return outcomes
