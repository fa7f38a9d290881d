import time
from concurrent.futures import ThreadPoolExecutor

from reelgraph.models.caching import BatchCache


def upper(batches):
    def compute(texts):
        batches.append("".join(texts))
        time.sleep(0.01)  # lets another thread in, if anything does
        return map(str.upper, texts)

    return compute


def test_misses_go_in_one_batch_and_the_least_recently_used_is_dropped():
    cache, batches = BatchCache(3), []
    for texts in ("abab", "c", "ab", "d", "ab", "c"):
        assert cache.get_many(texts, upper(batches)) == [*texts.upper()]
    assert batches == ["ab", "c", "d", "c"]


def test_a_batch_may_be_larger_than_the_cache():
    cache = BatchCache(2)
    cache.get_many("a", upper([]))
    assert cache.get_many("bcdea", upper([])) == [*"BCDEA"]
    assert len(cache.entries) == 2


def test_threads_compute_a_text_once():
    cache, batches = BatchCache(2), []
    with ThreadPoolExecutor(4) as pool:
        found = [*pool.map(cache.get_many, ["ab"] * 4, [upper(batches)] * 4)]
    assert (found, batches) == ([["A", "B"]] * 4, ["ab"])
