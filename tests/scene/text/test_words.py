import pytest

from reelgraph.scene.text.words import stem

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
]


@pytest.mark.parametrize("forms", FORMS)
def test_a_words_forms_share_a_stem(forms):
    assert len({*map(stem, forms.split())}) == 1


def test_different_words_have_different_stems():
    words = [forms.split()[0] for forms in FORMS] + "fee shed she ring red king clothes".split()
    assert len({*map(stem, words)}) == len(words)
