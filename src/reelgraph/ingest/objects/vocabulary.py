"""What the image encoder says of a picture's vector, from the lists in `vocabulary.txt`.

The frames' vectors are made anyway, and the lists' are kept, so a question costs almost nothing.
Some pictures fit any words better than others do. So words are judged by their *lead*: their
cosine with the picture, less the mean cosine of the listed places and things.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from reelgraph.ingest.pictures import as_stored
from reelgraph.models.roles import ImageEncoder
from reelgraph.models.text_vectors import text_vectors
from reelgraph.results import Progress, silent
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import DETECTOR, Mention
from reelgraph.scene.kinds import DRAWN, MEDIA, PLACES, kinds_meant
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import indefinite, with_article
from reelgraph.settings import Settings

# All of these suit the default image encoder.
EVEN_ODDS, SLOPE = 0.038, 92.7
"""From a name's lead to the chance that the thing is there. `benchmarks.confidence` fits it."""
_A_PLACE, _BELOW_NO_PLACE, _A_THING, _A_MEDIUM = 0.05, 0.005, 0.08, 0.075
"""Leads. Places are told apart well, but the likeliest thing is right only when it stands out."""
_SHARPNESS = 120
_SURE_COLOUR, _SURE_GARMENT = 0.75, 0.6
_A_PERSON, _A_KNOWN_KIND, _ANOTHER_THING = 0.06, 0.055, 0.04
"""The leads that bear a mention out. It takes more to overrule the detector."""
_BELOW_THE_PLACE = 0.015
_SUITED, _STANDS_OUT = 1.5, 2.9
"""Standard deviations above the usual lead, for a kind and for a place."""


@cache
def word_lists() -> dict[str, list[str]]:
    text = (files(__package__) / "vocabulary.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"^\[(.*)\]$", text, flags=re.MULTILINE)
    return {
        name: re.split(r",\s*|\n", words.strip())
        for name, words in zip(parts[::2], parts[1::2], strict=True)
    }


def chances(leads: Any) -> Vectors:
    return np.asarray(expit(SLOPE * (leads - EVEN_ODDS)))


def _name_prompt(name: str) -> str:
    return f"a photo of {indefinite(name)}"


def _prompts(kinds: Sequence[str]) -> dict[str, list[str]]:
    words = word_lists()
    nouns = {"places": PLACES, "things": words["things"], "kinds": kinds}
    clothes = [f"{colour} {each}" for colour in words["colours"] for each in words["garments"]]
    return {
        **{name: [*map(_name_prompt, own)] for name, own in nouns.items()},
        **{name: words[name] for name in ("no place", "signs of people", *MEDIA)},
        "surroundings": [f"a photo taken in {indefinite(place)}" for place in PLACES],
        "clothes": [*map(_name_prompt, clothes)],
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
        self._prompts = _prompts(self.kinds)
        self._list = cache(
            lambda name: as_stored(text_vectors(self._prompts[name], encoder, settings, progress))
        )

    def prepare(self) -> None:
        """Encode every list now, and not when it is first asked about."""
        for name in self._prompts:
            self._list(name)

    def tags(self, picture: Vectors) -> list[Mention]:
        """The medium, the place, and a thing that the detector does not know, where plain."""
        places, things = self._leads("surroundings", picture), self._leads("things", picture)
        others = self._leads("no place", picture).max()
        media = {name: self._leads(name, picture).max() for name in MEDIA}
        medium = max(media, key=media.__getitem__)
        # A game has places in it, and looks like a screenshot too.
        least = _A_MEDIUM if medium in DRAWN else max(_A_MEDIUM, others, *places)
        rival = max(others, media[medium]) - _BELOW_NO_PLACE
        plain = places.mean() + _STANDS_OUT * places.std()
        thing = word_lists()["things"][things.argmax()]
        found = [
            (medium, media[medium], least),
            (PLACES[places.argmax()], places.max(), max(_A_PLACE, rival, plain)),
            (thing, things.max(), max(_A_THING, *self._leads("places", picture))),
        ]
        return [_tag(name, (), chances(lead)) for name, lead, bar in found if lead >= bar]

    def bears_out(self, picture: Vectors, mention: Mention) -> bool:
        """Whether the picture clearly shows something that the detector did not find."""
        lead = self.name_leads(picture, mention.name)
        if general_name(mention.name):
            return bool(max(lead, *self._leads("signs of people", picture)) >= _A_PERSON)
        if not kinds_meant(mention.name, self.kinds):
            return bool(lead >= _ANOTHER_THING)
        # An empty road fits "car" fairly well, but fits "road" far better.
        return bool(lead >= max(_A_KNOWN_KIND, *self._leads("places", picture) - _BELOW_THE_PLACE))

    def kinds_suited(self, picture: Vectors) -> set[str]:
        """Those of the detector's kinds that fit the picture far better than most things do."""
        leads = self._leads("kinds", picture)
        usual = np.concatenate([leads, self._leads("things", picture)])
        suited = leads >= usual.mean() + _SUITED * usual.std()
        return {kind for kind, fits in zip(self.kinds, suited, strict=True) if fits}

    def name_leads(self, pictures: Vectors, name: str) -> Vectors:
        return self.leads(pictures, _name_prompt(name))

    def leads(self, pictures: Vectors, text: str) -> Vectors:
        (vector,) = as_stored(self.encoder.encode_texts([text]))
        return np.asarray(pictures @ (vector - self._usual))

    def colour(self, crop: Vectors) -> str | None:
        shares = softmax(_SHARPNESS * self._list("colours") @ crop)
        return word_lists()["colours"][shares.argmax()] if shares.max() >= _SURE_COLOUR else None

    def clothes(self, crop: Vectors) -> Mention | None:
        """As much as is sure: a "red jacket", a "jacket", or "red clothes"."""
        colours, garments = word_lists()["colours"], word_lists()["garments"]
        shares = softmax(_SHARPNESS * self._list("clothes") @ crop).reshape(len(colours), -1)
        colour, garment = shares.sum(axis=1), shares.sum(axis=0)
        attributes = (colours[colour.argmax()],) if colour.max() >= _SURE_COLOUR else ()
        if garment.max() >= _SURE_GARMENT:
            return _tag(garments[garment.argmax()], attributes, garment.max())
        return _tag("clothes", attributes, colour.max()) if attributes else None

    def _leads(self, name: str, picture: Vectors) -> Vectors:
        return np.asarray(self._list(name) @ picture - self._usual @ picture)

    @cached_property
    def _usual(self) -> Vectors:
        return np.asarray(np.concatenate([self._list("places"), self._list("things")]).mean(0))


def _tag(name: str, attributes: tuple[str, ...], chance: Any) -> Mention:
    return Mention(name, attributes, sources=(DETECTOR,), score=round(float(chance), 4))
