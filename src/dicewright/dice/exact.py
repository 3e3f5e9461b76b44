"""The chance of every total of an expression.

Dice that have not been ranked yet are independent, so they are followed as a *hand*: so many of
each kind, where a kind is a die's weights. A reroll changes the kinds, an explosion gives a mixture
of larger hands, and keeping gives a mixture of hands whose dice have one face each.
"""

import functools
import itertools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from dicewright.dice.notation import Expression
from dicewright.dice.spreads import MOST_TOTALS, Hand, Spread, TooCostlyError, Weights, Workshop
from dicewright.dice.terms import (
    EXPLODE,
    OPERATIONS,
    REROLL,
    Bracket,
    Dice,
    FaceSet,
    Keep,
    Negative,
    Number,
    OnFaces,
    Term,
)

MOST_CUT = 1e-12
_PER_HAND = 150


def spread_of(expression: Expression) -> Spread:
    """Raises TooCostlyError."""
    # Any die may have its tail cut, and any step drop totals.
    cuts = expression.size.throws + len(str(expression))
    spread = _of_term(expression.term, Workshop(MOST_CUT / 10 / cuts))
    assert 1 - spread.kept < MOST_CUT
    return spread


def _of_term(term: Term, shop: Workshop) -> Spread:
    if isinstance(term, Number):
        return shop.of({term.value: 1})
    if isinstance(term, Bracket):
        return _of_term(term.inner, shop)
    if isinstance(term, Negative):
        return shop.combined(shop.of({0: 1}), _of_term(term.inner, shop), operator.sub)
    if isinstance(term, Dice):
        counts, dice = _of_term(term.count, shop), _Modifiers(term, shop)
        each = counts.kept / counts.die.denominator()
        # The most dice first, since those are the likeliest to be refused.
        *fewer, most = counts.die.items()
        return shop.mixed((way * each, dice.total(n)) for n, way in [most, *fewer])
    spread = _of_term(term.first, shop)
    for step in term.steps:
        spread = shop.combined(spread, _of_term(step.term, shop), OPERATIONS[step.sign])
    return spread


class _Modifiers:
    """Follows hands through the modifiers of one term."""

    def __init__(self, term: Dice, shop: Workshop) -> None:
        if len(term.faces) > MOST_TOTALS:
            raise TooCostlyError
        self._shop, self._sides = shop, len(term.faces)
        self._fresh: Weights = tuple((face, 1) for face in term.faces)
        self._modifiers = [m for m in term.modifiers if isinstance(m, Keep) or m.faces]
        self._total = functools.cache(self._follow)
        self._sums: dict[tuple[Weights, int], dict[int, Spread]] = defaultdict(dict)

    def total(self, dice: int) -> Spread:
        """For so many fresh dice."""
        return self._total(_hand([(self._fresh, dice)]), 0)

    def _follow(self, hand: Hand, done: int) -> Spread:
        """The total of a hand that has been through so many modifiers."""
        shop, rest = self._shop, self._modifiers[done:]
        dice = sum(count for _, count in hand)
        shop.spend(_PER_HAND + sum(len(weights) for weights, _ in hand))
        if dice == 0:
            return shop.of({0: 1})
        if dice == 1 and not rest:
            return shop.of(dict(hand[0][0]))
        if dice > 1 and not any(isinstance(each, Keep) for each in rest):
            parts = (self._repeated(weights, count, done) for weights, count in hand)
            return functools.reduce(lambda a, b: shop.combined(a, b, operator.add), parts)
        if isinstance(modifier := rest[0], Keep):
            return self._keep(hand, range(dice), done)
        if modifier.kind == EXPLODE:
            grown = self._exploded(hand, modifier.faces).items()
            return shop.mixed((chance, self._total(each, done + 1)) for each, chance in grown)
        return self._total(_hand((self._rerolled(w, modifier), n) for w, n in hand), done + 1)

    def _repeated(self, weights: Weights, count: int, done: int) -> Spread:
        """A rolled count asks for one number of dice after another, so each builds on the last."""
        shop, sums = self._shop, self._sums[weights, done]
        if count not in sums:
            fewer = next((n for n in (count - 1, count - 2) if n in sums), 0)
            sums[count] = shop.repeated(self._total(((weights, 1),), done), count - fewer)
            if fewer:
                sums[count] = shop.combined(sums[fewer], sums[count], operator.add)
        return sums[count]

    def _keep(self, hand: Hand, every: range, done: int) -> Spread:
        ranks, modifiers = every, self._modifiers
        while done < len(modifiers) and isinstance(keep := modifiers[done], Keep):
            ranks, done = keep.of(ranks), done + 1
        if len(ranks) in (0, len(every)):
            return self._total(hand if ranks else (), done)
        if done == len(modifiers):
            return self._shop.sum_of_ranks(hand, ranks)
        return self._shop.mixed(
            (chance, self._total(_hand((((face, 1),), n) for face, n in shown), done))
            for chance, shown in self._shop.faces_at_ranks(hand, ranks)
        )

    def _rerolled(self, weights: Weights, modifier: OnFaces) -> Weights:
        again, staying = _split(weights, modifier.faces)
        new = _split(self._fresh, modifier.faces)[1] if modifier.kind == REROLL else self._fresh
        self._shop.spend(5 * self._sides)
        ways = Counter({face: way * len(new) for face, way in staying})
        ways.update(dict.fromkeys((face for face, _ in new), _ways(again)))
        return tuple(sorted((+ways).items()))

    def _exploded(self, hand: Hand, faces: FaceSet) -> dict[Hand, Fraction]:
        """Each die that explodes brings some more that do, and last one that does not."""
        fresh_again, fresh_last = _split(self._fresh, faces)
        halves = [_split(weights, faces) for weights, _ in hand]
        cost = _PER_HAND + 2 * self._sides * (len(hand) + 1)
        self._shop.spend(cost * math.prod(count + 1 for _, count in hand))
        grown: dict[Hand, Fraction] = defaultdict(Fraction)
        for hits in itertools.product(*(range(count + 1) for _, count in hand)):
            chance, dice = Fraction(1), [(fresh_last, sum(hits))]
            for (weights, count), (again, staying), hit in zip(hand, halves, hits, strict=True):
                odds = Fraction(_ways(again), _ways(weights))
                chance *= math.comb(count, hit) * odds**hit * (1 - odds) ** (count - hit)
                dice += [(again, hit), (staying, count - hit)]
            for more, share in self._further(sum(hits), len(faces)) if chance else ():
                self._shop.spend(cost, *[share.denominator.bit_length()] * 2)
                grown[_hand([*dice, (fresh_again, more)])] += chance * share
        return grown

    def _further(self, exploding: int, faces: int) -> Iterator[tuple[int, Fraction]]:
        """The negative binomial: how many of the new dice explode too. This is the cut."""
        odds = Fraction(faces, self._sides)
        more, chance, left = 0, (1 - odds) ** exploding, Fraction(1)
        while left > self._shop.negligible:
            yield more, chance
            more, left = more + 1, left - chance
            chance *= odds * (exploding + more - 1) / more


def _split(weights: Weights, faces: FaceSet) -> tuple[Weights, Weights]:
    inside = tuple(pair for pair in weights if pair[0] in faces)
    return inside, tuple(pair for pair in weights if pair[0] not in faces)


def _ways(weights: Weights) -> int:
    return sum(way for _, way in weights)


def _hand(dice: Iterable[tuple[Weights, int]]) -> Hand:
    """In one form, so that equal hands are found once."""
    counts: Counter[Weights] = Counter()
    for weights, count in dice:
        if count:
            common = math.gcd(*(way for _, way in weights))
            counts[tuple((face, way // common) for face, way in weights)] += count
    return tuple(sorted(counts.items()))
