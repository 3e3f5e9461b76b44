"""Find the move that a person has typed: `6 fours`, `six 4s`, `6x4`, `l`."""

import re
import unicodedata
from collections.abc import Sequence

from dicewright import spelling
from dicewright.errors import InputError
from dicewright.table.views import Offer

_MOST_NUMBERED = 30
_MOST_LISTED = 8
_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
_WORDS = {word + end: n for n, word in enumerate(_NUMBERS.split()) for end in ("", "s", "es")}
_WORDS |= {"twenties": 20, "ace": 1, "aces": 1, "deuce": 2, "deuces": 2}
_TOKEN = re.compile(r"(?<![\w.])-\d{1,30}|\d{1,30}|[^\W\d_]+")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)['\u2019]?s\b|(?<![^\W\d])x(?![^\W\d])(?=\s*\d)")

Tokens = tuple[list[int], list[str]]


def is_numbered(offers: Sequence[Offer]) -> bool:
    """Whether moves may be picked by their place in the list, since no name has a number."""
    return len(offers) <= _MOST_NUMBERED and not any(_tokens(each.name)[0] for each in offers)


def exactly(text: str, offers: Sequence[Offer]) -> Offer | None:
    """The move that has this very name."""
    for same in (str.strip, lambda name: " ".join(name.casefold().split())):
        for each in offers:
            if same(text) in map(same, (each.name, *each.other_names)):
                return each
    return None


def read(text: str, offers: Sequence[Offer]) -> Offer:
    """Every number in a move's name must be given. Its words may be cut short or left out."""
    if not text.strip() and len(offers) == 1:
        return offers[0]
    if found := exactly(text, offers):
        return found
    typed = numbers, words = _tokens(text)
    if is_numbered(offers) and not words and len(numbers) == 1 and 0 < numbers[0] <= len(offers):
        return offers[numbers[0] - 1]
    fitting = [each for each in offers if (numbers or words) and _fits(typed, each)]
    whole = [each for each in fitting if set(words) <= set(_tokens(each.name)[1])]
    for narrowed in (fitting, whole):
        if len(narrowed) == 1:
            return narrowed[0]
    if fitting:
        raise InputError(f"That could be {_listed(fitting)}. Type more of it.")
    if not text.strip():
        raise InputError(f"Type a move: {_listed(offers)}.")
    nearest = _nearest(text, numbers, offers)
    repair = f"The nearest is {nearest}." if nearest else f"You can play {_listed(offers)}."
    raise InputError(f"{text.strip()[:40]!r} is not a move that you can make now. {repair}")


def _tokens(text: str) -> Tokens:
    folded = _BETWEEN_NUMBERS.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    numbers, words = [], []
    for token in _TOKEN.findall(folded):
        if token in _WORDS or token.lstrip("-").isdecimal():
            numbers.append(_WORDS[token] if token in _WORDS else int(token))
        else:
            words.append(token)
    return numbers, words


def _fits(typed: Tokens, offer: Offer) -> bool:
    """The key's words count too, so that `bid 6 fours` and `call liar` are understood."""
    names = [_tokens(each) for each in (offer.name, *offer.other_names)]
    known = [word for _, words in names for word in words]
    kind = re.match(r"[^\W\d]*", offer.key.casefold())
    spare = [kind[0]] if kind and (typed[0] or typed[1][1:]) else []
    has_words = all(w in spare or any(each.startswith(w) for each in known) for w in typed[1])
    return has_words and any(numbers == typed[0] for numbers, _ in names)


def _nearest(text: str, numbers: list[int], offers: Sequence[Offer]) -> str | None:
    if not numbers:
        return spelling.nearest(text[:100], [each.name for each in offers])
    # The last number tends to say what is meant, and the first how much of it.
    distances = [
        ([abs(a - b) for a, b in zip(own, numbers, strict=True)][::-1], each.name)
        for each in offers
        if len(own := _tokens(each.name)[0]) == len(numbers)
    ]
    return min(distances)[1] if distances else None


def _listed(offers: Sequence[Offer]) -> str:
    names = [each.name for each in offers[:_MOST_LISTED]]
    if len(offers) > _MOST_LISTED:
        names.append(f"{len(offers) - _MOST_LISTED:,} more")
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
