"""The lists of right values are model-labelled, and were not taken from the libraries."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.text import words
from reelgraph.scene.text.words import (
    ends_with,
    is_action,
    is_adverb,
    is_participle,
    is_past_participle,
    is_plural,
    lemma,
    participle,
    plural,
    singular,
    stem,
    third_person,
    with_article,
)

FORMS = [
    "close closes closing closed",
    "feed feeds feeding",
    "swing swings swinging",
    "tie ties tying tied",
    "raise raises raising raised",
    "use uses using used",
    "carry carries carrying carried",
    "sit sits sitting",
    "wash washes washing washed",
    "woman women",
    "come comes coming came",
    "do does doing done",
    "hold holds holding held",
    "focus focuses focusing focused",
    "vlog vlogs vlogging",
    "painting paintings",
]


@pytest.mark.parametrize("forms", FORMS)
def test_a_words_forms_share_a_stem(forms):
    assert len({*map(stem, forms.split())}) == 1


def test_different_words_have_different_stems():
    apart = [forms.split()[0] for forms in FORMS] + "fee shed she ring red king clothes".split()
    assert len({*map(stem, apart)}) == len(apart)


def pairs(text):
    return [pair.replace("_", " ").split("/") for pair in text.split()]


def test_words_that_look_alike_have_different_stems():
    alike = pairs(
        """car/care plane/plan hat/hate can/cane cap/cape tap/tape pin/pine win/wine bar/bare
        star/stare scrap/scrape hop/hope rob/robe cut/cute tub/tube cub/cube man/mane pan/pane
        rat/rate mat/mate kit/kite bit/bite rid/ride sit/site suit/suite fir/fire cloth/clothes
        taping/tapping hoping/hopping staring/starring planing/planning scraping/scrapping
        singing/singeing dying/dyeing new/news short/shorts pant/pants saw/see left/leave
        rose/rise ground/grind bee/be inn/in butt/but too/to earring/ear pudding/pud seed/see"""
    )
    assert [pair for pair in alike if stem(pair[0]) == stem(pair[1])] == []


def test_a_noun_in_both_numbers():
    nouns = pairs(
        """puppy/puppies person/people bus/buses ski/skis man/men woman/women child/children
        foot/feet tooth/teeth mouse/mice goose/geese leaf/leaves knife/knives shelf/shelves
        wolf/wolves wife/wives loaf/loaves tomato/tomatoes piano/pianos shoe/shoes box/boxes
        bench/benches dish/dishes horse/horses vase/vases house/houses cookie/cookies tie/ties
        movie/movies hoodie/hoodies selfie/selfies smoothie/smoothies veggie/veggies toy/toys
        taxi/taxis menu/menus lens/lenses dress/dresses tv/tvs smartphone/smartphones ox/oxen
        policeman/policemen human/humans salesperson/salespeople t-shirt/t-shirts
        wine_glass/wine_glasses hot_dog/hot_dogs teddy_bear/teddy_bears giraffe/giraffes"""
    )
    assert [[singular(many), plural(one)] for one, many in nouns] == nouns
    assert [[singular(one), plural(many)] for one, many in nouns] == nouns
    assert [one for one, many in nouns if is_plural(one) or not is_plural(many)] == []


def test_a_noun_with_one_number_keeps_it():
    ones = "tennis news gas canvas cactus christmas paris ramen abdomen specimen graffiti".split()
    many = "scissors jeans shorts pants clothes sunglasses cattle".split()
    assert [*map(singular, ones + many)] == ones + many
    assert [*filter(is_plural, ones + many)] == many


def test_a_verb_in_its_three_forms():
    verbs = pairs(
        """type/typing/types taste/tasting/tastes explore/exploring/explores lie/lying/lies
        create/creating/creates invite/inviting/invites focus/focusing/focuses ski/skiing/skis
        carry/carrying/carries sit/sitting/sits lay/laying/lays tie/tying/ties go/going/goes
        dye/dyeing/dyes die/dying/dies see/seeing/sees sing/singing/sings swing/swinging/swings
        bathe/bathing/bathes breathe/breathing/breathes compete/competing/competes
        guide/guiding/guides lunge/lunging/lunges panic/panicking/panics add/adding/adds
        stare/staring/stares star/starring/stars leave/leaving/leaves wash/washing/washes
        have/having/has text/texting/texts vlog/vlogging/vlogs unbox/unboxing/unboxes
        parasail/parasailing/parasails ice-skate/ice-skating/ice-skates"""
    )
    assert [[lemma(ing), participle(verb), third_person(verb)] for verb, ing, _ in verbs] == verbs
    assert [[lemma(s), participle(ing), third_person(ing)] for _, ing, s in verbs] == verbs
    assert participle("sit on") == "sitting on"


@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        (is_participle, "swinging being vlogging", "swing sing ceiling during something duckling"),
        (is_past_participle, "held broken parked used long-haired", "shed feed red left chicken"),
        (is_adverb, "slowly happily playfully", "curly elderly family butterfly italy"),
        (is_action, "riding rides being", "wearing wears has is across during outdoors its swing"),
    ],
)
def test_parts_of_speech(test, yes, no):
    assert [*filter(test, f"{yes} {no}".split())] == yes.split()


@pytest.mark.parametrize(
    "right",
    [
        *("an apple", "an umbrella", "an unopened box", "an hourglass", "an 8 ball", "a car"),
        *("a uniform", "a ukulele", "a utensil", "a european city", "a one way street"),
        *("an 18 wheeler", "a 180 degree turn", "an 80s song", "a 3d model", "an onion"),
        *("an x-ray", "a xylophone", "an lcd screen", "an mp3 player", "a tv", "a u-turn"),
        *("an heir", "an honest man", "a honey jar", "a house", "a ewe", "an Apple laptop"),
    ],
)
def test_an_article_follows_the_sound_of_the_next_word(right):
    noun = right.partition(" ")[2]
    assert with_article(f"a {noun}") == with_article(f"an {noun}") == right


def test_an_ending_is_of_whole_words():
    assert ends_with("an old man", "boy", "old man")
    assert ends_with("man", "man")
    assert not ends_with("a woman", "man")


@given(st.lists(st.sampled_from([*"asé8²İ漢-' ", "ing", "ed", "ly", "men", "ies"])).map("".join))
def test_any_text_has_forms(text):
    for form in (singular, plural, stem, lemma, participle, third_person, with_article):
        assert bool(form(text)) == bool(text)
    assert words.unsupported(text.lower(), text.lower()) == []
    assert with_article(f"a {text}").endswith(text)
