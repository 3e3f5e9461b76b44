"""Small generated games, and a solver for them in fractions that shares no code with Dicewright's.

In a maze the seat to play tosses a bent coin, picks a door, and rolls a d3. A table says what
follows. That makes for draws, traps, stalling, ties, extra turns and uncounted turns.
"""

import itertools
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

from dicewright import Die, Game, option

ROOMS, SIDES, DOORS, FACES = 3, 2, 2, 3
GO, AGAIN, FREE, WIN, LOSE, DRAW = range(6)
COIN = Die(0, 1, 1)


class Maze(NamedTuple):
    players: int
    doors: tuple  # by room and side
    effects: tuple  # by room, side, door and face: what happens, and the next room


@st.composite
def mazes(draw):
    kinds = draw(st.sampled_from([(GO, GO, WIN), (GO, AGAIN, FREE, WIN, LOSE), range(6)]))
    effect = st.tuples(st.sampled_from(kinds), st.integers(0, ROOMS - 1))
    stall = st.tuples(st.sampled_from([GO, AGAIN]), st.integers(0, ROOMS - 1))
    behind = st.one_of(st.tuples(effect, effect, effect), stall.map(lambda each: (each,) * FACES))
    effects = [each for _ in range(ROOMS * SIDES * DOORS) for each in draw(behind)]
    # One face always counts, or simulating a circle of uncounted turns would take long.
    effects[::FACES] = [(GO if kind == FREE else kind, room) for kind, room in effects[::FACES]]
    doors = [draw(st.sampled_from([2, 1])) for _ in range(ROOMS * SIDES)]
    return Maze(draw(st.sampled_from([2, 1, 3])), tuple(doors), tuple(effects))


def as_game(maze):
    doors, effects = list(maze.doors), list(maze.effects)

    class Generated(Game):
        players: int = option(2, low=1, high=3)
        room: int = 0

        def turn(self):
            place = self.room * SIDES + self.roll(COIN)
            door = self.choose(range(doors[place]))
            kind, self.room = effects[(place * DOORS + door) * FACES + self.roll(FACES) - 1]
            if kind in (AGAIN, FREE):
                self.pass_to(self.seat)
            if kind == FREE:
                self.uncounted()
            elif kind in (WIN, LOSE):
                self.win(self.seat if kind == WIN else self.left(self.seat))
            elif kind == DRAW:
                self.draw()

    @Generated.strategy
    def hesitant(game, moves):
        return moves[-1] if game.roll_counts(2, 3)[1] else moves[0]

    return Generated(players=maze.players)


def hesitant(seat, room, side):
    """A way of playing is the chance of taking the second door, where there is one."""
    return Fraction(5, 9)


def _steps(maze, play, state):
    """(state or ending, whether it counts) to chance. An ending is a seat, or `players`."""
    seat, room = state
    steps = Counter()
    for side, door, face in itertools.product(range(SIDES), range(DOORS), range(FACES)):
        second = Fraction(play(seat, room, side) if maze.doors[room * SIDES + side] > 1 else 0)
        chance = Fraction(1 + side, 3) * (second if door else 1 - second) / FACES
        kind, to = maze.effects[((room * SIDES + side) * DOORS + door) * FACES + face]
        left = (seat + 1) % maze.players
        target = {GO: (left, to), WIN: seat, LOSE: left, DRAW: maze.players}.get(kind, (seat, to))
        steps[target, kind != FREE] += chance
    return +steps


def _linear(rows, constants):
    """Solve x = rows x + constants, by Gauss and Jordan."""
    names = list(rows)
    table = [
        [Fraction(a == b) - rows[a].get(b, 0) for b in names] + [constants.get(a, 0)] for a in names
    ]
    for at in range(len(names)):
        table[at:] = sorted(table[at:], key=lambda row, at=at: row[at] == 0)
        pivot = table[at] = [each / table[at][at] for each in table[at]]
        for row in table:
            if row is not pivot and (factor := row[at]):
                row[:] = [each - factor * other for each, other in zip(row, pivot, strict=True)]
    return Counter({name: row[-1] for name, row in zip(names, table, strict=True)})


class Solved:
    def __init__(self, maze, play):
        self.maze = maze
        states = list(itertools.product(range(maze.players), range(ROOMS)))
        self.steps = {state: _steps(maze, play, state) for state in states}
        live = set(range(maze.players + 1))
        for _ in states:
            live |= {s for s in states if any(to in live for to, _ in self.steps[s])}
        self.rows = {s: self._sum(s, (True, False)) for s in states if s in live}

    def _sum(self, state, kinds):
        row = Counter()
        for (to, counts), chance in self.steps[state].items():
            row[to] += chance * (counts in kinds)
        return row

    def chances(self, ending):
        return _linear(self.rows, {state: row[ending] for state, row in self.rows.items()})

    def outcomes(self):
        """Each seat's chance, nobody's, and that of no end."""
        ends = [self.chances(ending)[0, 0] for ending in range(self.maze.players + 1)]
        return [*ends, 1 - sum(ends)]

    def turns(self):
        endings = range(self.maze.players + 1)
        finishes = sum(map(self.chances, endings), Counter(dict.fromkeys(endings, 1)))
        counted = {
            s: sum(p * finishes[to] for to, p in self._sum(s, [True]).items()) for s in self.rows
        }
        return _linear(self.rows, counted)[0, 0] / finishes[0, 0] if finishes[0, 0] else None

    def by_turn(self, turns):
        """For each turn, the chance of each ending in just that one."""
        free = {state: self._sum(state, [False]) for state in self.steps}
        into = {a: {b: free[b][a] for b in free} for a in free}
        arriving = {(0, 0): Fraction(1)}
        for _ in range(turns):
            visits, arriving = _linear(into, arriving), Counter()
            for state, times in visits.items():
                for to, chance in self._sum(state, [True]).items():
                    arriving[to] += times * chance
            yield [arriving[ending] for ending in range(self.maze.players + 1)]


def best_chance(maze, play, seat):
    """The seat's chance with the best of all its ways of playing."""
    places = [divmod(at, SIDES) for at, doors in enumerate(maze.doors) if doors > 1]
    best = 0
    for doors in itertools.product((0, 1), repeat=len(places)):
        own = dict(zip(places, doors, strict=True))

        def changed(who, room, side, own=own):
            return own[room, side] if who == seat else play(who, room, side)

        best = max(best, Solved(maze, changed).chances(seat)[0, 0])
    return best
