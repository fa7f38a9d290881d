"""What the image encoder says of a picture's vector, from the lists in `vocabulary.txt`.

The frames' vectors are made anyway, and the lists' are kept, so a question costs almost nothing.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import softmax

from reelgraph.ingest.confidence import chances, name_prompt
from reelgraph.ingest.pictures import as_stored
from reelgraph.models.roles import ImageEncoder
from reelgraph.models.text_vectors import text_vectors
from reelgraph.results import Progress, silent
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import DETECTOR, Mention
from reelgraph.scene.kinds import kinds_meant
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import with_article
from reelgraph.settings import Settings

# All of these suit the default image encoder.
_A_PLACE, _PLACE_MARGIN, _A_THING = 0.05, 0.003, 0.085
"""Cosines. Places are told apart well, but the likeliest thing is right only when it stands out."""
_SHARPNESS = 110
_SURE_COLOUR, _SURE_GARMENT = 0.7, 0.6
_A_PERSON, _A_KNOWN_KIND, _ANOTHER_THING = 0.06, 0.05, 0.03
"""The cosines that bear a mention out. It takes more to overrule the detector."""
_BELOW_THE_PLACE = 0.015
_SUITED = 1.5
"""Standard deviations above the usual cosine."""


@cache
def word_lists() -> dict[str, list[str]]:
    text = (files(__package__) / "vocabulary.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"^\[(.*)\]$", text, flags=re.MULTILINE)
    return {
        name: re.split(r",\s*|\n", words.strip())
        for name, words in zip(parts[::2], parts[1::2], strict=True)
    }


def _prompts(kinds: Sequence[str]) -> dict[str, list[str]]:
    words = word_lists()
    nouns = {"places": words["places"], "things": words["things"], "kinds": kinds}
    clothes = [f"a {colour} {each}" for colour in words["colours"] for each in words["garments"]]
    return {
        **{
            name: [name_prompt(with_article(f"a {word}")) for word in own]
            for name, own in nouns.items()
        },
        **{name: words[name] for name in ("no place", "signs of people")},
        "clothes": [f"a person wearing {with_article(each)}" for each in clothes],
        "colours": [with_article(f"a {colour} object") for colour in words["colours"]],
    }


class Vocabulary:
    def __init__(
        self,
        encoder: ImageEncoder,
        kinds: Collection[str],
        settings: Settings,
        progress: Progress = silent,
    ) -> None:
        """`kinds` are the detector's."""
        self.encoder, self.kinds = encoder, sorted(kinds)
        self._lists = {
            name: as_stored(text_vectors(texts, encoder, settings, progress))
            for name, texts in _prompts(self.kinds).items()
        }

    def tags(self, picture: Vectors) -> list[Mention]:
        """The place, and a thing that the detector does not know, where they are plain."""
        least = {
            "places": max(_A_PLACE, (self._lists["no place"] @ picture).max() + _PLACE_MARGIN),
            "things": max(_A_THING, (self._lists["places"] @ picture).max()),
        }
        found = []
        for name in least:
            cosines = self._lists[name] @ picture
            if cosines.max() >= least[name]:
                found.append(_tag(word_lists()[name][cosines.argmax()], (), chances(cosines.max())))
        return found

    def bears_out(self, picture: Vectors, mention: Mention) -> bool:
        """Whether the picture clearly shows something that the detector did not find."""
        (cosine,) = self.cosines(picture[None], mention.name)
        if general_name(mention.name):
            return bool(max(cosine, *self._lists["signs of people"] @ picture) >= _A_PERSON)
        if not kinds_meant(mention.name, self.kinds):
            return bool(cosine >= _ANOTHER_THING)
        # An empty road fits "car" fairly well, but fits "road" far better.
        return bool(
            cosine >= max(_A_KNOWN_KIND, *self._lists["places"] @ picture - _BELOW_THE_PLACE)
        )

    def kinds_suited(self, picture: Vectors) -> set[str]:
        """Those of the detector's kinds that fit the picture far better than most things do."""
        cosines = self._lists["kinds"] @ picture
        usual = np.concatenate([cosines, self._lists["things"] @ picture])
        suited = cosines >= usual.mean() + _SUITED * usual.std()
        return {kind for kind, fits in zip(self.kinds, suited, strict=True) if fits}

    def cosines(self, pictures: Vectors, words: str) -> Vectors:
        return np.asarray(pictures @ as_stored(self.encoder.encode_texts([name_prompt(words)]))[0])

    def colour(self, crop: Vectors) -> str | None:
        shares = softmax(_SHARPNESS * self._lists["colours"] @ crop)
        return word_lists()["colours"][shares.argmax()] if shares.max() >= _SURE_COLOUR else None

    def clothes(self, crop: Vectors) -> Mention | None:
        """As much as is sure: a "red jacket", a "jacket", or "red clothes"."""
        colours, garments = word_lists()["colours"], word_lists()["garments"]
        shares = softmax(_SHARPNESS * self._lists["clothes"] @ crop).reshape(len(colours), -1)
        colour, garment = shares.sum(axis=1), shares.sum(axis=0)
        attributes = (colours[colour.argmax()],) if colour.max() >= _SURE_COLOUR else ()
        if garment.max() >= _SURE_GARMENT:
            return _tag(garments[garment.argmax()], attributes, garment.max())
        return _tag("clothes", attributes, colour.max()) if attributes else None


def _tag(name: str, attributes: tuple[str, ...], chance: Any) -> Mention:
    return Mention(name, attributes, sources=(DETECTOR,), score=round(float(chance), 4))
