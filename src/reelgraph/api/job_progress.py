"""How far a job has come, judged by the library's reports."""

_STAGES = {
    "Scanning": (0, 0.1),
    "Detecting": (0.1, 0.35),
    "Encoding": (0.35, 0.4),
    "Captioning": (0.4, 0.74),
    "Parsing": (0.74, 0.76),
    "Describing": (0.76, 0.82),
    "Transcribing": (0.82, 0.95),
    "Storing": (0.95, 0.99),
}
"""The part of a job's progress that each kind of task takes up."""
_QUICK_SHARE = 0.1
"""The part that a quick pass takes up, if a full one follows."""


def share_done(label: str, done: int, total: int, preliminary: bool) -> float:
    start, end = _STAGES.get(label.partition(" ")[0], (0, 0))
    reached = start + (end - start) * done / max(total, 1)
    return round(reached * _QUICK_SHARE if preliminary else reached, 3)
