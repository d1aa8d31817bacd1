import threading
from functools import partial

from hawk.core.spool import CAPACITY, Spool


def test_writes_run_in_order_and_carry_on_after_a_failure():
    written, spool = [], Spool("test")
    for write in (partial(written.append, 1), partial(int, "x"), partial(written.append, 2)):
        spool.put(write)
    spool.close()
    assert (written, spool.failed) == ([1, 2], True)


def test_a_blocked_write_never_blocks_the_caller_and_the_queue_is_bounded():
    written, spool = [], Spool("test")
    began, release = threading.Event(), threading.Event()
    spool.put(lambda: (began.set(), release.wait()))
    assert began.wait(30)
    for number in range(CAPACITY):
        spool.put(partial(written.append, number))
    assert not spool.failed
    spool.put(partial(written.append, "one too many"))
    assert spool.failed
    assert spool.blocked_s > 0

    release.set()
    spool.close()
    assert (written, spool.blocked_s) == (list(range(CAPACITY)), 0)
