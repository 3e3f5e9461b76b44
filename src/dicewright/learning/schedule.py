"""How long a course of training is, and how boldly it learns and explores as it goes.

Only sums, products and square roots are used, since other functions differ between C libraries.
"""

import math
from dataclasses import dataclass

LANES = 4  # however many threads play them, so that the bot does not depend on that
SECONDS_AN_EFFORT = 30  # roughly, on two cores
# An interpreted lane's work counts this many times over, so that such a course ends as soon.
INTERPRETED_COST = 600

_WORK_AN_EFFORT = 20 * 10**9
_STEPS_AN_EFFORT, _WARMING_STEPS = 3_000, 20
_RATE, _LAST_RATE = 5e-3, 5e-4
# The entropy bonus, as a share of the usual surprise. Secrets call for mixed play to the end.
_FIRST_ENTROPY, _LAST_ENTROPY, _LAST_WITH_SECRETS = 0.08, 0.002, 0.01
_COOLED = 0.7  # the share of a course after which entropy stays put, and the bot is averaged
_FURTHER = 0.3  # where in the schedule a bot that has had a course begins another


@dataclass(frozen=True)
class Schedule:
    """`done` is always the share of the course's work that is behind it."""

    effort: float
    must_mix: bool
    is_further: bool

    @property
    def work(self) -> int:
        """In all."""
        return int(self.effort * _WORK_AN_EFFORT)

    def quota(self, cost: int) -> int:
        """A lane's work in a step. More effort buys both more steps and larger ones."""
        steps = _STEPS_AN_EFFORT * math.sqrt(self.effort / cost)
        return max(1, int(self.work / cost / steps / LANES))

    def rate(self, done: float, step: int) -> float:
        """The size of a step."""
        warmth = min(1.0, (step + 1) / _WARMING_STEPS)
        return warmth * (_RATE + (_LAST_RATE - _RATE) * self._stage(done))

    def entropy(self, done: float) -> float:
        """It falls quickly at first."""
        last = _LAST_WITH_SECRETS if self.must_mix else _LAST_ENTROPY
        left = max(0.0, 1 - self._stage(done) / _COOLED)
        return last + (_FIRST_ENTROPY - last) * left * left

    def is_late(self, done: float) -> bool:
        """Whether the bot's present self should count towards its average."""
        return self._stage(done) >= _COOLED

    def _stage(self, done: float) -> float:
        return _FURTHER + (1 - _FURTHER) * done if self.is_further else done
