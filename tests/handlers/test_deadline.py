import threading
from dataclasses import dataclass

from handlers.app import handler
from solver.judging import single_puzzle, uploads
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack import events
from tests.support.stack.driver import eventually, watching_s3

ARCHIVE = zip_of({f"{number}.in": SUSHI for number in range(5)})


@dataclass
class Context:
    seconds: float

    def get_remaining_time_in_millis(self):
        return int(self.seconds * 1000)


def test_near_the_timeout_nothing_is_started(paused):
    paused.upload("a", SUSHI)
    with watching_s3() as calls:
        assert paused.notify("a", context=Context(3)) == ["a"]
    assert calls == []


def test_slow_archives_go_back_and_their_small_neighbours_do_not(paused, monkeypatch):
    context = Context(100)

    def slowly(data, choice, solve=single_puzzle.solve_as):
        context.seconds -= 12
        return solve(data, choice)

    monkeypatch.setattr(single_puzzle, "solve_as", slowly)
    files = {"1.zip": ARCHIVE, "2.zip": ARCHIVE, "3.zip": ARCHIVE, "small": SUSHI}
    for key, data in files.items():
        paused.upload(key, data)

    assert paused.notify(*files, context=context) == ["2.zip", "3.zip"]
    assert paused.result_keys() == ["1.zip.json", "small.json"]
    assert context.seconds > 0


def test_large_archives_are_read_one_at_a_time_after_the_small_files(paused):
    large = zip_of({"a.in": SUSHI, "padding.bin": bytes(2 << 20)}, method=0)
    files = {"1.zip": large, "2.zip": large, "small": SUSHI}
    for key, data in files.items():
        paused.upload(key, data)

    batch = events.sqs(*(events.s3(key, size=len(data)) for key, data in files.items()))
    with watching_s3() as calls:
        assert handler(batch, Context(300)) == {"batchItemFailures": []}
    order = [key for operation, key in calls if operation != "HeadObject"]
    assert order == ["small", "small.json", "1.zip", "1.zip.json", "2.zip", "2.zip.json"]


def test_small_uploads_wait_for_s3_side_by_side(paused):
    keys = list("0123456789")
    for key in keys:
        paused.upload(key, SUSHI)
    all_waiting = threading.Barrier(len(keys), timeout=30)

    def meet(operation, key):
        all_waiting.wait()

    with watching_s3(meet):
        assert paused.notify(*keys) == []


def test_a_request_that_hangs_does_not_take_the_batch_down(paused):
    over = threading.Event()

    def hang(operation, key):
        if key == "stuck":
            over.wait(timeout=60)
            raise TimeoutError

    class Ending:
        """Time is nearly up for the invocation's own thread, and ample for the workers."""

        asked = 0

        def get_remaining_time_in_millis(self):
            if threading.current_thread() is not threading.main_thread():
                return 100_000
            self.asked += 1
            if self.asked == 1:
                return 100_000
            eventually(lambda: paused.result("fine"))
            return 4500

    paused.upload("fine", SUSHI)
    try:
        with watching_s3(hang):
            assert paused.notify("stuck", "fine", context=Ending()) == ["stuck"]
    finally:
        over.set()


def test_time_is_kept_for_the_reply(paused):
    with watching_s3() as calls:  # enough to write in, but not to write and reply
        assert paused.notify("a", context=Context(10)) == ["a"]
    assert calls == []


def test_work_that_one_invocation_leaves_behind_does_not_block_the_next(paused, monkeypatch):
    entered, over = threading.Event(), threading.Event()

    def endless(data, choice, solve=single_puzzle.solve_as):
        if data == CYCLE:
            entered.set()
            over.wait(timeout=60)
        return solve(data, choice)

    class Ending:
        """The invocation's own thread finds that its time is up once the solver is stuck."""

        asked = 0

        def get_remaining_time_in_millis(self):
            if threading.current_thread() is threading.main_thread():
                self.asked += 1
                if self.asked > 1 and entered.wait(timeout=60):
                    return 0
            return 100_000

    monkeypatch.setattr(single_puzzle, "solve_as", endless)
    paused.upload("stuck.zip", zip_of({"a.in": CYCLE}))
    paused.upload("next.zip", ARCHIVE)
    try:
        assert paused.notify("stuck.zip", context=Ending()) == ["stuck.zip"]
        assert paused.notify("next.zip", context=Context(15)) == []
    finally:
        over.set()


def test_an_upload_that_is_larger_than_its_event_says_still_waits_its_turn(paused, monkeypatch):
    large = zip_of({"a.in": SUSHI, "padding.bin": bytes(2 << 20)}, method=0)
    for key, data in {"1.zip": large, "2.zip": large, "small": SUSHI}.items():
        paused.upload(key, data)
    order = []

    def read(stream, size, real=uploads.read_upload):
        order.append("read large" if size > 1 << 20 else "read small")
        return real(stream, size)

    monkeypatch.setattr("handlers.solving.read_upload", read)
    with watching_s3(lambda operation, _: order.append("write") if "Put" in operation else None):
        assert paused.notify("1.zip", "2.zip", "small", size=1) == []
    assert order == ["read small", "write", "read large", "write", "read large", "write"]
