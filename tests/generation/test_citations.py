import pytest

from reelgraph.generation.brief import Brief, BriefEntity
from reelgraph.generation.citations import cite
from reelgraph.scene.subgraph import Subgraph, SubgraphEntity
from reelgraph.scene.text.words import unsupported


def cited(sentence, *texts):
    """Each text is an entity's name, after its attributes and a colon. Its id is its position."""
    entities = [SubgraphEntity(at, text.rpartition(":")[2], 1) for at, text in enumerate(texts)]
    brief = Brief(tuple(BriefEntity(at, t.replace(":", " ")) for at, t in enumerate(texts)), ())
    spans = cite(sentence, brief, Subgraph(tuple(entities), ()))
    return [(sentence[span.start : span.end], span.entity) for span in spans]


def test_whole_words_only_and_the_longest_name_first():
    found = cited(
        "A Woman on a tennis court, by a cart.", "man", "woman", "tennis", "tennis court", "car"
    )
    assert found == [("Woman", 1), ("tennis court", 3)]


@pytest.mark.parametrize(
    "forms", ["man men", "bus buses", "puppy puppies", "horse horses", "box boxes", "glass glasses"]
)
def test_a_name_is_cited_in_either_number(forms):
    one, many = forms.split()
    assert cited(f"Two {many}", one) == [(many, 0)]
    assert cited(f"One {one}", many) == [(one, 0)]


def test_a_verb_is_not_cited_as_its_noun():
    assert cited("A man is skiing.", "man", "ski") == [("man", 0)]


def test_attributes_tell_namesakes_apart():
    found = cited("A blue car passes a red car.", "red:car", "blue:car")
    assert found == [("car", 1), ("car", 0)]


def test_namesakes_are_otherwise_cited_in_the_order_of_the_brief():
    found = cited("A man in a hat and a man.", "man", "hat", "man")
    assert found == [("man", 0), ("hat", 1), ("man", 2)]


def test_words_that_the_facts_do_not_hold():
    facts = "3: men, sit on, bench; men is 2; dog, carry, ball"
    assert unsupported("Two men are sitting on a bench, and a dog carries a ball.", facts) == []
    assert unsupported("A dog on a bench on a bench in a park.", facts) == ["bench", "park"]
