"""A question without what does not change its meaning: courtesy, spelling and "in the video"."""

import re
import unicodedata
from functools import cache

_RESPELLINGS = {
    r"\b(what|who|when|where|there|how|it|that)'?s\b(?<!\bits)": r"\1 is",
    r"\bno[- ]one\b": "nobody",
    r"\bcolor": "colour",
    r"\b(?:from (?:the )?(?:left|right) )?to(?:wards?)? (?:the )?(left|right)\b(?! of)": r"\1",
    r"\bhead ?count\b": "number of people",
    r"\bwhat is the (first|last) thing (?:that happens|to happen)\b": r"what happens \1",
    r"\bgray\b": "grey",
    r"\bpassers-?by\b": "pedestrians",
    r"\b(?:through|across) (?:the )?(?:scene|frame|shot|picture|view|screen)\b": "past",
    r"\binto (?:the )?(?:scene|frame|shot|picture|view|sight)\b": "in",
    r"\b(?:out of|from) (?:the )?(?:frame|shot|view|sight)\b": "out",
}
_COURTESY = re.compile(
    r"^(?:(?:please|hey|hi|ok|okay|so|and|(?:can|could|would) you(?! see| spot)|i wonder|find out"
    r"|(?:tell|show|give) me|i(?: want| need| would like|'d like) to know|do you know),? )+"
    r"|,? please$"
)
_INDIRECT = re.compile(r"^(?:if|whether) ")
_MEDIUM = r"video|clip|recording|footage|film|movie|scene|shot|frame|picture|image|photo|library"
IN_THE_VIDEO = (
    r"(?:in|on|during|throughout|through|across|over|from) (?:all )?(?:of )?"
    rf"(?:the|this|these|my|any|any of the|any of my) (?:whole |entire )?(?:{_MEDIUM})s?"
)
_FILLER = re.compile(
    rf"\b(?:{IN_THE_VIDEO}"
    r"|in (?:view|shot|frame|sight|it|them)|on[- ]?(?:the )?(?:screen|camera)"
    r"|(?:can|could|do|did) (?:you|i|we) (?:see|spot|count|find)(?=$| at| in| on|,)"
    r"|(?:can |could )?be seen|(?:are|is|were|was) (?:seen|shown)$|seen|shown|visible|present"
    r"|in (?:total|all)|altogether|overall|all told|total|different|distinct|unique|separate"
    r"|individual(?= \w+s\b| people)|at all|ever|anywhere|at (?:any|some) (?:point|time)|exactly$"
    r"|does (?:it|the video|this video|the clip|this clip) (?:show|have|contain|feature)$"
    r"|there|here|still|also|(?:outside|around)$"
    r")\b"
)
_SEEING = re.compile(r"\b(?:can|could|do|did) (?:you|i|we) (first |last )?(?:see|spot|find) (.+)")
_RELATIVE = re.compile(r"(?<=\w) (?:who|that)(?= \w)")


def tidied(question: str) -> str:
    """In lower case, with numbers in digits and no punctuation but commas, colons and the like."""
    text = unicodedata.normalize("NFKC", question).lower()
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("\N{EN DASH}", "-")
    text = re.sub(r"(?<!\d)[:;]|[:;](?!\d)", ",", text)
    text = " ".join(re.sub(r"[^\w'.,:=-]|\.(?!\d)", " ", text).split()).strip("', ")
    for pattern, plain in _RESPELLINGS.items():
        text = re.sub(pattern, plain, text)
    text = _INDIRECT.sub("is ", _COURTESY.sub("", text))
    numbers = _numbers()
    return re.sub(
        r"\b[a-z]+ty[- ][a-z]+\b|\b[a-z]+\b",
        lambda found: (
            numbers.get(found[0].replace(" ", "-"))
            or re.sub("[a-z]+", lambda word: numbers.get(word[0], word[0]), found[0])
        ),
        text,
    )


def without_filler(text: str) -> str:
    text = " ".join(text.split()).strip(" ,")
    text = " ".join(_FILLER.sub("", text).split()).strip(" ,")
    return _RELATIVE.sub("", _SEEING.sub(r"is \1\2", text))


@cache
def _numbers() -> dict[str, str]:
    from num2words import num2words

    return {num2words(number): str(number) for number in range(100)}
