"""English sentences are written for many. For a count of 1, the noun and its verb are changed."""

import re
from collections.abc import Container

_REGULAR = (
    "answer bias cell character class column combination day decimal epoch fold input item layer "
    "line minute name number output pattern period pin point row run second seed setting sheet "
    "step student target time trial unit update value weight"
)
NOUNS = {noun + ("es" if noun.endswith("s") else "s"): noun for noun in _REGULAR.split()}
VERBS = {"are": "is", "were": "was", "have": "has"}
_BEFORE_NOUN = "more|other|different|hidden|training|validation|test|ReLU"
_COUNTED = re.compile(
    r"{(?P<count>\w+)}(?P<of> of (?:the )?{(?P<total>\w+)})?"
    rf"(?:(?P<between>(?: (?:{_BEFORE_NOUN}))* )(?P<noun>{'|'.join(NOUNS)})\b)?"
    rf"(?: (?P<verb>{'|'.join(VERBS)})\b)?"
)


def singular(sentence: str, ones: Container[str]) -> str:
    """`ones` are the blanks that hold a 1. In "1 of 5 rows is", the noun goes with the 5."""

    def agreed(found: re.Match[str]) -> str:
        count, noun, verb = found["count"], found["noun"], found["verb"]
        words = f"{{{count}}}{found['of'] or ''}"
        if noun:
            words += found["between"] + (NOUNS[noun] if (found["total"] or count) in ones else noun)
        return f"{words} {VERBS[verb] if count in ones else verb}" if verb else words

    return _COUNTED.sub(agreed, sentence)
