"""The long search counts each ordering once, however often it is stopped."""

from benchmarks.long_search import ONLINE, LongSearch


def test_an_ordering_seen_in_an_earlier_run_is_not_counted_again(tmp_path):
    first = LongSearch(tmp_path)
    first.run_chunk("nested-construction", 60)
    second = LongSearch(tmp_path)
    assert second.seen == first.seen
    second.run_chunk("nested-construction", 60)

    totals = second.progress.totals["nested-construction"]
    assert totals["schedules"] == 120
    assert first.distinct() <= second.distinct() == totals["distinct"] < 2 * first.distinct()
    assert second.next_scenario() in ONLINE
