import os

import numpy as np
import pytest

from hawk.voice import cache as cache_module
from hawk.voice.cache import SentenceCache


def sound():
    return np.ones(1000, np.float32)


def test_voices_do_not_share_sentences(tmp_path):
    SentenceCache(tmp_path, "cori").put("Holding.", sound())
    assert np.array_equal(SentenceCache(tmp_path, "cori").get("Holding."), sound())
    assert SentenceCache(tmp_path, "john").get("Holding.") is None


def test_memory_alone_serves_when_the_disk_fails_and_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "MEMORY_BYTES", 2 * sound().nbytes)
    (tmp_path / "not a folder").touch()
    cache = SentenceCache(tmp_path / "not a folder", "cori")
    cache.put("used", sound())
    cache.put("unused", sound())
    cache.get("used")
    cache.put("new", sound())
    assert [cache.get(each) is not None for each in ("used", "unused", "new")] == [
        True,
        False,
        True,
    ]


def test_the_disk_keeps_the_most_recently_used(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "DISK_BYTES", 2.5 * sound().nbytes)
    monkeypatch.setattr(cache_module, "MEMORY_BYTES", 0)
    cache = SentenceCache(tmp_path, "cori")
    cache.put("used", sound())
    cache.put("unused", sound())
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    cache.get("used")
    cache.put("new", sound())
    assert [cache.get(each) is not None for each in ("used", "unused", "new")] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("kept_bytes", [0, 20, 500])
def test_a_cut_file_is_a_miss(tmp_path, kept_bytes):
    SentenceCache(tmp_path, "cori").put("Holding.", sound())
    [path] = tmp_path.iterdir()
    os.truncate(path, kept_bytes)
    assert SentenceCache(tmp_path, "cori").get("Holding.") is None
