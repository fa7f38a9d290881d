"""The kinds of thing that detectors know, and the words that captions have for them.

The lists are of MS-COCO's classes, which most detectors are trained on. Any other kind goes by
its own name alone, and is not followed.
"""

from collections.abc import Collection

from reelgraph.scene.boxes import Detection
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import singular

PERSON = "person"
DRAWN = ("video game", "cartoon")
MEDIA = (*DRAWN, "slide")
"""Sorts of picture that are not footage."""
PLACES = (
    "airport, aquarium, arena, attic, bakery, bar, barn, baseball field, basketball court, "
    "bathroom, beach, bedroom, boxing ring, bridge, cafe, campsite, car interior, cave, cemetery, "
    "church, city skyline, classroom, construction site, corridor, courtroom, desert, "
    "dining room, factory, farm, field, forest, garage, garden, golf course, gym, harbor, "
    "highway, hospital, ice rink, kitchen, laboratory, lake, library, living room, lobby, market, "
    "meeting room, mountain, museum, ocean, office, park, parking lot, playground, race track, "
    "restaurant, river, road, runway, shop, shopping mall, skate park, ski slope, soccer field, "
    "stadium, stage, street, supermarket, swimming pool, television studio, tennis court, "
    "town square, train station, tunnel, warehouse, waterfall, workshop, yard, zoo"
).split(", ")
"""The image encoder tags a frame with one of these, and with its medium."""
_GROUPS = {
    PERSON: "person",
    "animal": "bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe",
    "cycle": "bicycle, motorcycle",
    "road vehicle": "car, bus, truck, train",
    "boat": "boat",
    "airplane": "airplane",
}
_GROUP_OF = {kind: group for group, kinds in _GROUPS.items() for kind in kinds.split(", ")}

_NAMED, _NAMED_AND_FOLLOWED = 0.3, 0.6
"""The least score of a detection that a caption names. Captions invent people most of all."""

_SYNONYMS = {
    "airplane": "plane, aeroplane, airliner, jet",
    "bicycle": "bike",
    "bird": "duck, goose, pigeon, seagull, parrot, swan, owl, eagle",
    "boat": "ship, sailboat, yacht, ferry, speedboat",
    "car": "automobile, sedan, taxi, suv, jeep, van, racecar",
    "cat": "kitten",
    "cell phone": "phone, cellphone, smartphone, iphone",
    "chair": "armchair, stool",
    "couch": "sofa",
    "cow": "bull, calf, cattle, ox",
    "cup": "mug",
    "dog": "puppy",
    "donut": "doughnut",
    "fire hydrant": "hydrant",
    "handbag": "purse",
    "horse": "pony, foal",
    "hot dog": "hotdog",
    "motorcycle": "motorbike, bike, moped",
    "refrigerator": "fridge",
    "remote": "remote control",
    "sheep": "lamb",
    "tennis racket": "tennis racquet",
    "tie": "necktie",
    "traffic light": "stoplight, traffic signal",
    "truck": "lorry, pickup, van",
    "tv": "television",
}
"""The detector would find whatever goes by these words, so not finding it tells against it."""
_WIDER = {
    "airplane": "aircraft",
    "backpack": "bag",
    "baseball bat": "bat",
    "baseball glove": "glove, mitt",
    "cake": "cupcake, dessert",
    "car": "vehicle",
    "cell phone": "device",
    "chair": "seat",
    "cup": "glass, drink, coffee",
    "dining table": "table, desk, counter",
    "handbag": "bag",
    "laptop": "computer",
    "motorcycle": "scooter",
    "oven": "stove",
    "potted plant": "plant, houseplant",
    "remote": "controller",
    "sandwich": "burger, hamburger",
    "sports ball": "ball, football, basketball, baseball, volleyball",
    "suitcase": "luggage, bag",
    "surfboard": "board",
    "teddy bear": "toy, stuffed animal, bear, doll",
    "tennis racket": "racket, racquet",
    "truck": "vehicle, car",
    "tv": "screen, monitor, computer",
    "wine glass": "glass",
    **dict.fromkeys(_GROUPS["animal"].split(", "), "animal, pet"),
}
"""These may be such a thing, or something else that the detector does not know."""
_NO_OWN_COLOUR = (
    "tv, dining table, bowl, potted plant, bottle, wine glass, fork, knife, spoon, sink, book, "
    "clock, pizza, sandwich, hot dog, orange, broccoli, carrot, traffic light"
).split(", ")
"""Their boxes are mostly filled by what is on or in them, or their names tell their colours."""


def has_own_colour(kind: str) -> bool:
    return kind not in _NO_OWN_COLOUR


def group_of(kind: str) -> str | None:
    """For a kind that is followed. A detector mistakes the kinds of one group for one another."""
    return _GROUP_OF.get(kind)


def may_be_named(detection: Detection) -> bool:
    least = _NAMED_AND_FOLLOWED if group_of(detection.kind) else _NAMED
    return detection.track is not None or detection.score >= least


def kinds_meant(name: str, known: Collection[str]) -> set[str]:
    """The known kinds that something of this name must be one of. There may be none."""
    if general_name(name):
        return {PERSON} & {*known}
    for ending in _endings(name):
        if found := {k for k in known if ending == _singular(k) or ending in _words(_SYNONYMS, k)}:
            return found
    return set()


def kind_named(name: str) -> str | None:
    """The one kind of thing in these lists that goes by this name, if there is one."""
    kinds = kinds_meant(name, {*_GROUP_OF, *_SYNONYMS, *_WIDER, *_NO_OWN_COLOUR})
    return kinds.pop() if len(kinds) == 1 else None


def kinds_possible(name: str, known: Collection[str]) -> set[str]:
    """The known kinds that something of this name may be."""
    wider = {k for k in known if not {*_words(_WIDER, k)}.isdisjoint(_endings(name))}
    return kinds_meant(name, known) | wider


def _endings(name: str) -> list[str]:
    """The longest first, so that "hot dog" is found before "dog"."""
    words = _singular(name).split()
    return [" ".join(words[at:]) for at in range(len(words))]


def _singular(name: str) -> str:
    *first, head = name.split()
    return " ".join([*first, singular(head)])


def _words(table: dict[str, str], kind: str) -> list[str]:
    return table[kind].split(", ") if kind in table else []
