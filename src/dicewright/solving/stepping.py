"""Follow the chance of being in each state forwards, turn by turn."""

import math
from dataclasses import dataclass

import numpy as np

from dicewright.engine import buffers
from dicewright.engine.buffers import Buffer, Reals
from dicewright.solving.chains import Chain
from dicewright.solving.components import Walker
from dicewright.solving.graph import CHANCE_SHIFT, COUNTED, ROUNDOFF, TARGET

CANNOT_OVERFLOW = True

MOST_TURNS = 100_000
_WORK_A_CALL = 30_000_000
_LEAST_WORK, _WORK_AN_EDGE = 3 * 10**9, 2_000


@dataclass(frozen=True, eq=False)
class Timeline:
    """`ended[t, outcome]` is the chance of that outcome after exactly t turns.

    `lost` bounds the sum of all the errors in that, and `lost_turns` the sum of each times its t.
    `later` is the chance that play goes on beyond the last row, which those leave out.
    """

    ended: Reals
    weighed: Reals  # the mean weight of where the game is after t turns; an ending weighs 1
    lost: float
    lost_turns: float
    later: float


def follow(chain: Chain, tolerance: float, weights: Reals | None = None) -> Timeline:
    """Step until every game has ended, but for chances whose turns add up to `tolerance`."""
    stepper = _Stepper(chain, tolerance, np.zeros(0) if weights is None else weights)
    run, graph = chain.bench.compiled(stepper), chain.graph
    most_work = _LEAST_WORK + _WORK_AN_EDGE * len(graph.edges)
    goal = math.log(min(tolerance / stepper.most_steps, 0.5))
    while not run() and stepper.work < most_work:
        left = math.log(max(stepper.in_play, 1e-300)) / goal
        chain.bench.report(f"following turn {stepper.turn:,}", min(max(left, 0.0), 1.0))
    turns = min(stepper.turn, MOST_TURNS) + 1
    return Timeline(
        np.asarray(stepper.ended)[: turns * graph.root].reshape(turns, -1),
        np.asarray(stepper.weighed)[:turns],
        stepper.lost,
        stepper.lost_turns,
        float(np.sum(stepper.masses)),
    )


class _Stepper(Walker):
    """Half of `masses` holds this turn's chances, from node `low` to `high`, and half the next's."""

    def __init__(self, chain: Chain, tolerance: float, weights: Reals) -> None:
        graph = chain.graph
        super().__init__(graph)
        self.nodes, self.reached = graph.nodes, len(chain.components.order)
        self.masses = buffers.reals(2 * graph.nodes)
        self.masses[graph.root] = 1.0
        self.weights: Buffer = weights.data
        self.ended = buffers.reals((MOST_TURNS + 1) * graph.root)
        self.weighed = buffers.reals(MOST_TURNS + 2)
        self.most_steps, self.allowance = chain.most_steps, tolerance
        self.chance_error = graph.chance_error + 3 * ROUNDOFF
        self.turn = self.work = 0
        self.low = self.high = graph.root
        self.next_low, self.next_high = graph.nodes, 0
        self.lost = self.lost_turns = self.over = 0.0
        self.in_play = 1.0

    def run(self) -> int:
        """Go on for a moment. Returns whether there is no more to do."""
        pause = self.work + _WORK_A_CALL
        while self.work < pause:
            now = self.nodes * (self.turn & 1)
            self._pass_on(now, self.nodes - now)
            if self.low > self.high:  # uncounted turns and choices have all been played
                self._end_turn(now)
                if self.low > self.high and not self._has_endings(self.nodes - now):
                    return 1
                if self.turn == MOST_TURNS:
                    return 1
                self.turn += 1
                self._weigh(self.nodes - now)
        return 0

    def _pass_on(self, now: int, following: int) -> None:
        masses, root = self.masses, self.root
        price = self.turn + self.most_steps  # the most turns that a lost game stands for
        least = self.allowance / (8.0 * self.reached * price)
        node, high, back = self.low, self.high, self.nodes
        next_low, next_high = self.next_low - root, self.next_high
        moved = dropped = sums = 0.0
        self.work += high - node + 1
        while node <= high:
            mass = masses[now + node]
            if mass > 0.0:
                masses[now + node] = 0.0
                if mass < least:
                    dropped += mass
                elif not self.moves[node]:
                    masses[now + root - 1] += mass
                    sums += masses[now + root - 1]
                else:
                    action, own_sums = self.first_action[node], 0.0
                    first, last = self.bounds[action], self.bounds[action + 1]
                    for at in range(first, last):
                        edge = self.edges[at]
                        target = edge & TARGET
                        if edge & COUNTED:
                            place = following + target
                            next_low = min(next_low, (target - root) & TARGET)
                            next_high = max(next_high, target)
                        else:
                            place = now + target
                            high = max(high, target)
                            back = min(back, target) if root <= target <= node else back
                        total = masses[place] + mass * self.chances[edge >> CHANCE_SHIFT]
                        masses[place] = total
                        own_sums += total
                    moved += mass
                    sums += own_sums
                    self.work += last - first
            node += 1
        self.low, self.high = back, high
        self.next_low, self.next_high = next_low + root, next_high
        # Each addition is out by at most ROUNDOFF of its sum. The 1% covers rounding in these.
        lost = 1.01 * (dropped + ROUNDOFF * sums + self.chance_error * moved)
        self.lost += lost
        self.lost_turns += lost * price
        self.allowance -= dropped * price

    def _end_turn(self, now: int) -> None:
        for outcome in range(self.root):
            self.ended[self.turn * self.root + outcome] = self.masses[now + outcome]
            self.over += self.masses[now + outcome]
            self.masses[now + outcome] = 0.0
        self.work += self.root
        self.in_play = 1.0 - self.over
        self.low, self.high = self.next_low, self.next_high
        self.next_low, self.next_high = self.nodes, 0

    def _has_endings(self, at: int) -> bool:
        return any(self.masses[at + outcome] > 0.0 for outcome in range(self.root))

    def _weigh(self, now: int) -> None:
        if len(self.weights):
            total = self.over
            for node in range(self.root):
                total += self.masses[now + node]
            for node in range(self.low, self.high + 1):
                total += self.masses[now + node] * self.weights[node]
            self.weighed[self.turn] = total
