"""A query as search understands it: steps in turn, each with its graph and what it rules out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reelgraph.scene.graph import Mention, SceneGraph
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.words import WORD, is_function_word, stem
from reelgraph.search import wording
from reelgraph.search.spelling import corrected, is_english

_MOST_THINGS = 4
"""Each takes a run of the image encoder."""

Parser = Callable[[Sequence[str]], Sequence[SceneGraph]]


@dataclass(frozen=True)
class Wanted:
    """What one frame should show. For a search by picture, all of it is empty."""

    text: str = ""
    """Without what it rules out, which the encoders would take for a wish."""
    graph: SceneGraph = field(default_factory=SceneGraph)
    absent: tuple[Mention, ...] = ()
    other_than: frozenset[str] = frozenset()
    """Colours that its subject must not have."""

    @property
    def prompt(self) -> str:
        """For the encoders. Of "no people", no text is left."""
        return self.text or "a place"

    @property
    def is_all_parsed(self) -> bool:
        """The parser may lose a thing, as it does the second in "a child building a sandcastle"."""
        words = (f"{m.name} {' '.join(m.attributes)} {m.wording}" for m in self.graph.mentions)
        lost = content_stems(self.text) - content_stems(" ".join(words)) - DETERMINERS
        return all(lemmas(word).keys() - {"NOUN"} or not word.isalpha() for word in lost)

    @property
    def things(self) -> list[str]:
        """The noun phrases of its graph, or else its whole text."""
        named = dict.fromkeys(each.wording or each.name for each in self.graph.mentions)
        return [*named][:_MOST_THINGS] or [self.prompt]


@dataclass(frozen=True)
class Query:
    typed: str = ""
    whole: Wanted = Wanted()
    steps: tuple[Wanted, ...] = ()
    """None, unless it asks for two or more things in turn."""
    loosely: bool = False
    """Of a search by picture: whether other scenes of its sort are wanted, and not only its own."""
    only_a_name: bool = False
    """Whether it is a proper name and nothing more."""

    @property
    def parts(self) -> tuple[Wanted, ...]:
        return (self.whole, *self.steps)


def understood(typed: str, parse: Parser, rarity: Mapping[str, float]) -> Query:
    """The parser and the rules know only English. The encoders take any other text as it is."""
    text = corrected(typed, rarity).lower()
    if not is_english(text):
        return Query(typed, Wanted(typed))
    steps = wording.steps(text := wording.with_clothes(text))
    read = [wording.absences(each) for each in ([text, *steps] if len(steps) > 1 else [text])]
    texts = [each for shown, absent, _ in read for each in (shown, *absent)]
    graphs = {own: _grounded(graph, own) for own, graph in zip(texts, parse(texts), strict=True)}
    whole, *parts = (
        Wanted(
            shown,
            graphs[shown],
            tuple(mention for each in absent for mention in graphs[each].mentions[:1]),
            frozenset(colours),
        )
        for shown, absent, colours in read
    )
    # What one step rules out, another may show.
    return Query(typed, replace(whole, absent=()) if parts else whole, tuple(parts))


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in WORD.findall(text.lower()) if not is_function_word(word)}


def _grounded(graph: SceneGraph, text: str) -> SceneGraph:
    """Given a fragment such as "from above", the parser makes things up."""
    said = content_stems(text) - DETERMINERS
    return graph.keeping(
        [at for at, m in enumerate(graph.mentions) if content_stems(m.name) & said]
    )
