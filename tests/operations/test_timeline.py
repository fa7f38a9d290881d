import networkx

from reelgraph.operations.timeline import timeline
from reelgraph.results import Event, EventBox

DANCING = "A man and a woman are dancing."


def event(subject, times, sentence=DANCING, source="caption"):
    return Event(
        id=f"{subject}-{times[0]}",
        start=times[0] - 1,
        end=times[-1] + 1,
        sentence=sentence,
        subject=subject,
        predicate="dance",
        object=None,
        confidence=0.5,
        entities=[subject],
        times=times,
        boxes=[EventBox(time=time, entity=subject, box=[0, 0, 1, 1]) for time in times],
        sources=[source],
    )


def test_the_first_of_those_with_one_sentence_at_one_time_stands_for_all():
    (told,) = timeline([event("man", [1, 3]), event("woman", [3, 5])])
    assert (told.id, told.start, told.end, told.times) == ("man-1", 0, 6, [1, 3, 5])
    assert (told.entities, told.other_entities) == (["man"], ["woman"])
    boxed = [(box.time, box.entity) for box in told.boxes]
    assert boxed == [(1, "man"), (3, "man"), (3, "woman"), (5, "woman")]


def test_a_chain_of_overlaps_is_one():
    events = [event("a", [1]), event("b", [1, 5]), event("c", [3]), event("d", [6])]
    assert [(told.id, told.other_entities) for told in timeline(events)] == [("a-1", [*"bcd"])]


def test_another_time_another_sentence_and_movements_stay_apart():
    events = [
        event("man", [1]),
        event("dog", [1], "A dog is barking."),
        event("man", [3]),
        event("boy", [7], "A boy enters.", "detector"),
        event("friend", [7], "A boy enters.", "detector"),
    ]
    assert timeline(events) == events


def test_two_who_act_together_are_told_once_and_both_stay_in_the_graph(library, import_captions):
    import_captions("v", *["a man and a woman are dancing in a hall"] * 2)
    (told,) = library.events("v")
    names = {entity.id: entity.name for entity in library.show("v").entities}
    assert [names[each] for each in told.entities + told.other_entities] == ["man", "hall", "woman"]
    assert library.export("v", "srt").count("dancing") == 1
    graph = networkx.parse_graphml(library.export("v", "graphml"))
    subjects = [b for _, b, label in graph.edges(data="label") if label == "subject"]
    assert sorted(names[each] for each in subjects) == ["man", "woman"]
