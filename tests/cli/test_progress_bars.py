from types import SimpleNamespace

from reelgraph.cli import progress_bars


def test_a_log_gets_an_occasional_line_with_the_time_left(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=iter([0, 1, 30]).__next__)
    monkeypatch.setattr(progress_bars, "time", clock)
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    bars = progress_bars.ProgressBars()
    for done in (0, 1, 4, 12):
        bars("Captioning [a].mp4", done, 12)
    assert capsys.readouterr() == ("", "Captioning [a].mp4: 33%, 0:01:00 left\n")
