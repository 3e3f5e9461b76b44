"""Small races whose feedback is known."""

from dicewright import Game, option, per_seat


class Plain(Game):
    players: int = option(2, low=2, high=6)
    goal: int = option(50, low=1)
    at: list[int] = per_seat(0)

    def step(self, me):
        return self.roll(6)

    def turn(self):
        self.at[self.seat] += self.step(self.seat)
        if self.at[self.seat] >= self.goal:
            self.win(self.seat)

    def standing(self, seat):
        return self.at[seat]


class Doubled(Plain):
    def standing(self, seat):
        return 2 * self.at[seat]


class Capped(Plain):
    def standing(self, seat):
        return min(self.at[seat], self.goal)


class Unequal(Plain):
    def step(self, me):
        return self.roll(6 + 2 * me)


class Gifted(Plain):
    gift: list[int] = per_seat(0)

    def setup(self):
        self.gift = [self.roll(3) - 1 for _ in range(self.players)]

    def step(self, me):
        return self.roll(6) + self.gift[me]


class Interest(Plain):
    """A tenth of the distance is added, rounded by lot, so the gain is exactly 0.1."""

    goal = 100

    def step(self, me):
        return self.roll(6) + (self.at[me] + self.roll(10) - 1) // 10


class Rubber(Plain):
    def step(self, me):
        return self.roll(6) + (max(self.at) - self.at[me]) // 5


class Engine(Plain):
    """Mines make mines for ten laps, and then points."""

    goal = 30
    mines: list[int] = per_seat(2)
    age: list[int] = per_seat(0)

    def step(self, me):
        self.age[me] += 1
        dug = self.roll_counts(self.mines[me], 6)
        if self.age[me] > 10:
            return dug[5] + dug[6]
        self.mines[me] += dug[6]
        return self.roll(2) - 1


class Cashout(Game):
    """Mines make mines for twelve laps, and score only at the end."""

    players = 2
    worth: int = option(0)  # what the standing counts for a mine
    mines: list[int] = per_seat(2)
    points: list[int] = per_seat(0)
    goes: int = 0

    def turn(self):
        me = self.seat
        self.mines[me] += self.roll_counts(self.mines[me], 6)[6]
        self.points[me] += self.roll(3) - 1
        self.goes += 1
        if self.goes == 24:
            first, second = (self.points[seat] + 3 * self.mines[seat] for seat in range(2))
            self.draw() if first == second else self.win(int(second > first))

    def standing(self, seat):
        return self.points[seat] + self.worth * self.mines[seat]


class Phased(Game):
    """Twelve laps of 10% interest. Each go may follow so many uncounted turns."""

    players = 3
    phases: int = option(0)
    money: list[int] = per_seat(0)
    goes: int = 0
    asked: int = 0

    def turn(self):
        if self.asked < self.phases:
            self.asked += 1
            self.uncounted()
            return
        self.asked, self.goes = 0, self.goes + 1
        self.money[self.seat] += self.roll(6) + (self.money[self.seat] + self.roll(10) - 1) // 10
        if self.goes == 36:
            self.win(self.money.index(max(self.money)))

    def standing(self, seat):
        return self.money[seat]


class FourRounds(Game):
    """Rounds of uneven length, with points only at their ends."""

    players = 2
    points: list[int] = per_seat(0)
    played: int = 0

    def turn(self):
        if self.roll(4) == 1:
            self.points = [points + self.roll(1000) for points in self.points]
            self.played += 1
            self.end_round()
            if self.played == 4:
                self.win(int(self.points[1] > self.points[0]))

    def standing(self, seat):
        return self.points[seat]
