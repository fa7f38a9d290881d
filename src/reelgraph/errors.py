"""Every failure that Reelgraph expects. A message names the input, the cause and the remedy."""

import errno


class ReelgraphError(Exception):
    """The root of Reelgraph's errors."""


class SettingsError(ReelgraphError):
    """A setting or an argument has a value that cannot be used."""


class InputError(ReelgraphError):
    """A video or a file of captions cannot be used."""


class NotFoundError(ReelgraphError):
    """No video, version or entity goes by that name, or more than one video does."""


class ModelError(ReelgraphError):
    """A model cannot be fetched or loaded, or a captioner's endpoint failed."""


class DatabaseError(ReelgraphError):
    """Neo4j cannot be fetched, started or reached, or holds a library from a newer release."""


class QueryError(ReelgraphError):
    """A user's Cypher query was refused or failed."""


def explained(error: Exception) -> str:
    """One of ours as it is, and a file system's with its remedy."""
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror}." + " Free some disk space, and run again." * full


def one_line(error: BaseException) -> str:
    """Another library's error, cut down to fit in one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:300].rstrip(".") if lines else type(error).__name__
