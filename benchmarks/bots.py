"""Bots: equilibria against OpenSpiel, and how strong the trained ones are."""

import statistics
import time
from collections.abc import Iterator

from dicewright import Figure, Tournament, solve, tournament, train
from measure import Measured, Scored
from peers import open_spiel_duel

DUEL, SOUGHT = "liars-dice:duel", 1e-3
GAMES, SEEDS = 50_000, (1, 2)
HEADS_UP = "liars-dice:players=2", "liars-dice:house,players=2"


def _duel() -> Iterator[Measured | str]:
    solve(DUEL, tolerance=SOUGHT)  # which compiles
    iterations = open_spiel_duel.iterations_to_reach(SOUGHT)
    theirs, solving, calls = list[float](), list[float](), list[float]()
    for _ in range(3):
        theirs.append(open_spiel_duel.seconds_for(iterations))
        started = time.perf_counter()
        results = [solve(DUEL, tolerance=SOUGHT) for _ in range(5)]
        calls.append((time.perf_counter() - started) / len(results))
        solving.append(statistics.mean(each.seconds for each in results))
        assert all(each.exploitability <= SOUGHT for each in results)
    rows = {"the duel to 1e-3, against CFR+": (solving, 50), "the whole call": (calls, None)}
    for name, (ours, target) in rows.items():
        note = f"{statistics.median(ours):.2f} s against {statistics.median(theirs):.0f} s"
        samples = [peer / own for peer, own in zip(theirs, ours, strict=True)]
        yield Measured(name, samples, "x", target, note=f"{note} for {iterations} iterations")
    result = solve(DUEL)
    confirmed = open_spiel_duel.exploitability(result.policy().situations())
    assert abs(confirmed - result.exploitability) < 1e-9, (confirmed, result.exploitability)
    yield f"the duel's exploitability: {result.exploitability:.9f}, by OpenSpiel {confirmed:.9f}"


def _against_cautious(game: str, least: float, seed: int, *, exploit: bool) -> Iterator[Scored]:
    strong = f"strong:seed={seed}"
    started = time.perf_counter()
    tournament(game, strategy=[strong, "cautious"], games=1)
    note = f"trained in {time.perf_counter() - started:.0f} s"
    result: Tournament = tournament(
        game, strategy=[strong, "cautious"], exploit=[strong] * exploit, games=GAMES, seed=seed
    )
    yield Scored(f"{game}, seed {seed}, against cautious", result.matches[0].win, least, note=note)
    for each in result.challenges:
        yield Scored(f"{game}, seed {seed}, a fresh opponent", each.win, at_most=0.56)


def _against_best_replies(game: str, **settings: object) -> Figure:
    """Exact, for two players: how far below the optimum a bot is held, as a mean over the seats."""
    bot = train(game, seed=1, games=2, **settings).bot
    first = solve(game, strategy=[bot, "best-response"], length=False).win[0]
    second = solve(game, strategy=["best-response", bot], length=False).win[1]
    return Figure.around((1 - first.value - second.value) / 2, first.margin + second.margin)


def measure() -> Iterator[Measured | Scored | str]:
    """Every figure of equilibria and of learning."""
    yield from _duel()
    yield from _strength()


def _strength() -> Iterator[Scored]:
    for seed in SEEDS:
        for game in HEADS_UP:
            yield from _against_cautious(game, 0.67, seed, exploit=True)
        yield from _against_cautious("liars-dice", 0.33, seed, exploit=False)
    yield Scored("pig to 30, below optimal", _against_best_replies("pig:target=30"), at_most=0.01)
    yield Scored("pig to 100, below optimal", _against_best_replies("pig"))
    yield Scored("the duel without hooks, below optimal", _against_best_replies(DUEL, hooks=False))
    yield Scored("the duel with hooks, below optimal", _against_best_replies(DUEL))
