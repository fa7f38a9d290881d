import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.text.factual import read_factual
from reelgraph.scene.text.grounding import ground
from reelgraph.scene.text.words import lemma


def grounded(sentence, parse):
    graph = ground(sentence, read_factual(parse).graph)
    names = [mention.name for mention in graph.mentions]
    return graph, [(names[r.subject], r.predicate, names[r.object]) for r in graph.relations]


def test_wording_keeps_number_and_the_verbs_form():
    graph, _ = grounded("two men are sitting on a park bench", "(men, sit on, bench)")
    assert [(m.wording, m.attributes) for m in graph.mentions] == [
        ("two men", ()),
        ("a park bench", ("park",)),
    ]
    assert [(r.wording, r.reversed) for r in graph.relations] == [("sitting on", False)]


def test_a_relation_may_be_worded_from_its_object():
    graph, triples = grounded("a table with a laptop on it", "(laptop, on, table)")
    assert triples == [("laptop", "on", "table")]
    assert (graph.relations[0].wording, graph.relations[0].reversed) == ("with", True)


@pytest.mark.parametrize(
    ("sentence", "parse", "triples"),
    [
        (
            "a man in a hat slicing a mango",
            "(man, wear, hat)",
            [("man", "wear", "hat"), ("man", "slice", "mango")],
        ),
        ("a wrestling match in a gym", "(wrestling, in, gym)", [("wrestling match", "in", "gym")]),
        (
            "a man gesturing with a cane",
            "(man, greet with, cane)",
            [("man", "gesture with", "cane")],
        ),
        ("a kestrel on a pole", "(kettle, on, pole)", [("kestrel", "on", "pole")]),
        ("a man on a cell phone", "(man, on, cellphone)", [("man", "on", "cellphone")]),
        ("a man looking at himself", "(man, look at, himself)", []),
        ("a dog near a car", "(dog, near, car) (car, by, car:1)", [("dog", "near", "car")]),
    ],
)
def test_what_the_parser_lost_or_misread_is_put_right(sentence, parse, triples):
    assert grounded(sentence, parse)[1] == triples


@pytest.mark.parametrize(
    ("sentence", "cars"), [("a mother near a car", 1), ("a car near the other one", 2)]
)
def test_only_the_word_other_keeps_a_doubled_mention(sentence, cars):
    graph, _ = grounded(sentence, "(mother, near, car) (car, by, car:1)")
    assert [mention.name for mention in graph.mentions].count("car") == cars


@pytest.mark.parametrize(
    ("sentence", "parse", "mention"),
    [
        ("a red shredder", "(shredder)", ("shredder", ("red",))),
        ("a man on a carpeted floor", "(man, on, car)", ("floor", ("carpeted",))),
        ("a man on a cell phone", "(man, on, cellphone)", ("cellphone", ())),
    ],
)
def test_a_word_is_not_found_within_another(sentence, parse, mention):
    last = grounded(sentence, parse)[0].mentions[-1]
    assert (last.name, last.attributes) == mention


@pytest.mark.parametrize(
    ("sentence", "triples"),
    [
        ("a man typing on a laptop", [("man", "type on", "laptop")]),
        ("a man holds a duckling", [("man", "hold", "duckling")]),
        ("a man with curly hair", [("man", "with", "hair")]),
        ("a man during a storm", [("man", "during", "storm")]),
    ],
)
def test_a_words_ending_does_not_settle_its_part_of_speech(sentence, triples):
    assert grounded(sentence, "(man)")[1] == triples


def test_a_phrase_takes_the_mention_of_its_own_number():
    graph, _ = grounded("two people standing", "(person, stand next to, people)")
    assert (graph.mentions[0].name, graph.mentions[0].wording) == ("people", "two people")


def test_a_verb_with_no_object_is_kept():
    (dog,) = grounded("a dog is barking", "(dog)")[0].mentions
    assert (dog.attributes, dog.remark) == (("barking",), "barking")


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("a girl is walking in a forest, and a man is watching her", "man"),
        ("a girl is smiling while a man in a hat is watching her", "man"),
        ("a girl in a hat and a coat is watching her", "girl"),
        ("a girl is reading, with a man in a suit watching her", "man"),
        ("a girl next to a dog on a couch watching her", "dog"),
    ],
)
def test_a_last_verb_goes_to_the_subject_of_its_own_clause(sentence, subject):
    graph, _ = grounded(sentence, "(girl)")
    assert [m.name for m in graph.mentions if m.remark == "watching her"] == [subject]


@pytest.mark.parametrize(
    "verb", ["riding ride", "sitting sit", "playing play", "dancing dance", "lying lie",
             "pulling pull", "opening open", "singing sing", "eating eat", "on on"]
)  # fmt: skip
def test_a_verb_as_a_predicate(verb):
    assert lemma(verb.split()[0]) == verb.split()[1]


WORDS = st.sampled_from(
    "a the two man men dog's red and , while is being riding cut on of to other 3 é - it".split()
)


@given(st.lists(WORDS, max_size=12), st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=4))
def test_any_sentence_and_any_parse_give_a_sound_graph(words, tuples):
    graph, triples = grounded(" ".join(words), " ".join(f"({', '.join(t)})" for t in tuples))
    assert all(mention.name.strip() for mention in graph.mentions)
    assert all(predicate.strip() for _, predicate, _ in triples)
    assert all(r.subject != r.object for r in graph.relations)
    assert len({(r.subject, r.predicate, r.object) for r in graph.relations}) == len(triples)
