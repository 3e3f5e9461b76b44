"""How turns and rounds are counted."""

import pytest

from dicewright import Game, option, simulate


def counted(seats, players=3, marks=(), uncounted=(), out=()):
    """Turns and rounds of a game whose turns go to `seats`; None lets the dice pass on."""

    class Scripted(Game):
        step: int = 0

        def setup(self):
            self.pass_to(seats[0])

        def turn(self):
            if self.step in uncounted:
                self.uncounted()
            if self.step in marks:
                self.end_round()
            self.step += 1
            if self.step == len(seats):
                self.draw()
            elif seats[self.step] is not None:
                self.pass_to(seats[self.step])

        def still_in(self, seat):
            return seat not in out or self.step == 0

    game = type("Sized", (Scripted,), {"players": option(players)})
    result = simulate(game, games=1, interpret=True)
    return result.turns.value, result.rounds.value


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ({"seats": [0, 1, 2]}, (3, 1)),
        ({"seats": [0, 1, 2, 0]}, (4, 2)),
        ({"seats": [2, 0, 1, 2, 0, 1]}, (6, 2)),
        ({"seats": [0, 0, 0, 1, 1, 2, 2]}, (7, 1)),
        ({"seats": [0, 2, 1, 0, 2, 1]}, (6, 2)),
        ({"seats": [0, 4, 3, 2, 1] * 2 + [0], "players": 5}, (11, 3)),
        ({"seats": [0, 1, 2, 2, 1, 0] * 2}, (12, 4)),
        ({"seats": [0, 1, 2, 1, 0, 3, 2], "players": 4}, (7, 2)),
        ({"seats": [0, 2, 0, 2, 3, 1], "players": 4}, (6, 3)),
        # A turn each, whoever starts; but not if some round gives a seat two.
        ({"seats": [0, 1, 2, 1, 2, 0, 2, 0, 1]}, (9, 3)),
        ({"seats": [0, 1, 1, 0, 1, 0, 0, 1], "players": 2}, (8, 4)),
        ({"seats": [0, 1, 1, 0, 0, 0, 1], "players": 2}, (7, 2)),
        # Reactions that go round the table, or to the right; and a phase that passes the dice.
        ({"seats": [0] + [None] * 8, "uncounted": [1, 2, 3, 5, 6, 7]}, (3, 1)),
        ({"seats": [0, 2, 1, 0, 2, 1, 0], "uncounted": [1, 3, 5]}, (4, 2)),
        ({"seats": [0, 0, None, 1, None, 2, None], "uncounted": [1, 3, 5]}, (4, 2)),
        ({"seats": [0, 0, None, 0], "uncounted": [1, 3], "players": 1}, (2, 2)),
        ({"seats": [0] + [None] * 5, "marks": [2], "uncounted": [2, 3]}, (4, 2)),
        ({"seats": [0] + [None] * 4, "out": [0]}, (5, 2)),
        ({"seats": [0, None, None], "out": [1, 2]}, (3, 3)),
        ({"seats": [0, 0, 0], "players": 1}, (3, 3)),
        ({"seats": [0, 1, 2, 1, 2, 0], "uncounted": [0, 1, 2]}, (3, 1)),
        ({"seats": [0] + [None] * 9, "marks": [7]}, (10, 2)),
        ({"seats": [0] + [None] * 9, "marks": [9]}, (10, 1)),
    ],
)
def test_turns_and_rounds(script, wanted):
    assert counted(**script) == wanted


def test_one_game_that_marks_its_rounds_settles_it_for_the_whole_run():
    class Seldom(Game):
        players = 1
        step: int = 0

        def turn(self):
            self.step += 1
            if self.step == 3:
                self.draw()
                if self.roll(100) == 1:
                    self.end_round()

    assert simulate(Seldom, games=1000, seed=1, interpret=True).rounds.value == 1


def test_endless_bookkeeping_is_unfinished(game_from):
    game = game_from("""
        class RollOff(Game):
            players = 2
            def turn(self):
                self.uncounted()
    """)
    assert simulate(game, games=2).unfinished.value == 1
