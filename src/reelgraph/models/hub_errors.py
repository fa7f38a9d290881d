"""Why a download from Hugging Face failed, and what to do about it.

The hub's errors give the cause after their first line, or only in an error that they wrap.
"""

import httpx2
from huggingface_hub import is_offline_mode
from huggingface_hub.errors import (
    EgressLimitError,
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    RepositoryNotFoundError,
)
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from reelgraph.errors import explained, one_line
from reelgraph.models.http import PASSING_FAULTS, causes, connection_remedy, retry_after

_PREPARE = "`reelgraph prepare` fetches everything for use offline."


def explanation(error: Exception) -> str:
    if isinstance(error, HFValidationError):
        return "it is neither a folder nor a name on Hugging Face, such as OWNER/MODEL."
    if is_offline_mode():
        return (
            "it is not here, and HF_HUB_OFFLINE forbids the connection. "
            f"Without that variable, {_PREPARE}"
        )
    for cause in causes(error):
        if isinstance(cause, HfHubHTTPError):
            return _refusal(cause)
        if isinstance(cause, httpx2.TransportError):
            remedy = connection_remedy(cause, f"Check the connection; {_PREPARE}")
            return f"Hugging Face cannot be reached ({one_line(cause)}). {remedy}"
    if isinstance(error, OSError) and error.strerror:
        return explained(error)
    return f"{one_line(error)}. Check the connection and the disk's free space; {_PREPARE}"


def _refusal(error: HfHubHTTPError) -> str:
    status = error.response.status_code
    if isinstance(error, GatedRepoError):
        return (
            "it is gated. Accept its terms on its page at Hugging Face, and set HF_TOKEN to a "
            "token of the same account."
        )
    if isinstance(error, RepositoryNotFoundError):
        return (
            "there is no such folder, and Hugging Face shows no such model. Check the name. "
            "If the model is private, set HF_TOKEN to a token that can read it."
        )
    if status == 429 and not isinstance(error, EgressLimitError):
        limit = parse_ratelimit_headers(error.response.headers)
        wait = retry_after(error.response)
        if limit and not limit.remaining:
            wait = limit.reset_in_seconds
        return (
            "Hugging Face's rate limit is reached. "
            f"Run again {f'in {wait:.0f} s' if wait else 'later'}. "
            "The limit is higher with an account's token in HF_TOKEN."
        )
    if status in (401, 403):
        remedy = "Check the token in HF_TOKEN, or the one that `hf auth login` saved."
    else:
        remedy = "Run again later." if status in PASSING_FAULTS else "Check the name."
    said = (error.server_message or error.response.reason_phrase)[:200]
    return f"Hugging Face answered {status} {said!r}. {remedy}"
