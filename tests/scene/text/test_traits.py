from itertools import product

import pytest

from reelgraph.scene.graph import Mention
from reelgraph.scene.text.people import _listed
from reelgraph.scene.text.traits import are_unlike, general_name, sex_of
from reelgraph.scene.text.words import plural


def test_words_for_people():
    names = """doctor nurse policeman policewoman fireman fisherman cameraman spokesperson salesman
    weatherwoman craftsman schoolboy schoolgirl grandchild soldier pianist goalkeeper grandma
    co-worker stunt-man human""".split()
    assert [name for name in names if general_name(name) != "person"] == []
    assert [name for name in names if general_name(plural(name)) != "people"] == []


def test_every_listed_noun_is_known_in_both_numbers():
    names = [name.replace("_", " ") for name, person in _listed().items() if person]
    assert len(names) > 500
    assert [name for name in names if general_name(name) != "person"] == ["police"]
    counted = [name for name in names if plural(name) != name]
    assert [name for name in counted if general_name(plural(name)) != "people"] == []


def test_words_that_only_look_like_them():
    names = """snowman snowmen ottoman talisman doberman caiman ramen specimen abdomen german roman
    gameboy pac-man batter fan mixer computer mannequin""".split()
    names += ["record player", "dvd players", "gingerbread man", "baby elephant", "german shepherd"]
    assert [*filter(general_name, names)] == []


@pytest.mark.parametrize(
    ("sex", "names"),
    [
        ("male", "man boys policemen uncle schoolboy cowboy"),
        ("female", "women girl policewoman actress schoolgirls grandmother"),
        (None, "person doctor nurse human freshman salesperson baby snowman"),
    ],
)
def test_sex(sex, names):
    assert {*map(sex_of, names.split())} == {sex}


def test_no_adult_is_a_child():
    adults = "man men woman guy lady gentleman adult doctor policeman grandmother".split()
    children = "boy boys girl baby babies child children kid toddler infant schoolgirl".split()
    assert all(are_unlike(Mention(a), Mention(b)) for a, b in product(adults, children))


@pytest.mark.parametrize(
    "names", ["man guy", "man doctor", "woman nurse", "boy child", "girl dancer", "baby person"]
)
def test_names_that_one_person_may_go_by(names):
    assert not are_unlike(*map(Mention, names.split()))
