"""The compiled loop that finds a game's states, breadth first, and stores its graph."""

from collections.abc import Hashable

from dicewright.engine import buffers
from dicewright.engine.buffers import Buffer
from dicewright.engine.primitives import prefetch, scale
from dicewright.engine.stream import mix
from dicewright.rules.driver import Stateful
from dicewright.solving.graph import CHANCE_SHIFT, CHOICE_COLUMNS, COUNTED
from dicewright.solving.turns import DONE, TO_STATE, Turn, hash_key, same_key

CANNOT_OVERFLOW = True

EXPLORE, REHASH = range(2)
PAUSED, NO_ROOM = 10, 11
_RECENT = 1 << 12
_FIRST_SIZE = 1 << 10


class Explorer(Stateful):
    """Fills the arrays of a Graph. The nodes before `explored` have their actions."""

    def __init__(self, turn: Turn) -> None:
        self.turn, self.game = turn, turn.game
        self.root = self.explored = self.game.players + 2
        self.nodes = self.root
        self.states = self.actions = self.edge_count = self.chance_count = self.choice_count = 0
        size = self.root + _FIRST_SIZE
        self.keys = buffers.ints(size * turn.packing.width)
        self.homes, self.first_action, self.moves = (buffers.ints(size) for _ in range(3))
        self.bounds, self.edges, self.choices = (buffers.ints(size) for _ in range(3))
        self.ways, self.out_of = buffers.reals(size), buffers.reals(size)
        self.recent_chances = buffers.ints(_RECENT)
        self.table = buffers.ints(4 * _FIRST_SIZE)  # pairs of a hash and a node; 0 is no node

    def kind(self) -> Hashable:
        """Explorers of one kind differ only in data."""
        return tuple(dict.fromkeys(pick.func for pick in self.turn.driver.picks))

    def run(self, job: int, paths: int) -> int:
        """EXPLORE for about so many paths; or REHASH the states into an empty table."""
        if job == REHASH:
            width = self.turn.packing.width
            for node in range(self.root, self.nodes):
                if self.homes[node] == node:
                    hashed = hash_key(self.keys, node * width, width)
                    slot = self._slot(hashed, self.keys, node)
                    self.table[slot], self.table[slot + 1] = hashed, node
            return DONE
        turn = self.turn
        while self.explored < self.nodes:
            if paths <= 0:
                return PAUSED
            if self.homes[self.explored] == self.explored:
                turn.packing.unpack(self.keys, self.explored * turn.packing.width, turn.row)
                if (status := turn.play()) != DONE:
                    return status
                if not self._has_room():
                    return NO_ROOM
                self._store(self.explored)
                paths -= turn.paths
            self.explored += 1
        return DONE

    def _has_room(self) -> bool:
        turn = self.turn
        return (
            self.nodes + turn.leads <= len(self.homes)
            and self.actions + turn.actions < len(self.bounds)
            and self.edge_count + turn.leads <= len(self.edges)
            and self.chance_count + turn.leads <= len(self.ways)
            and (self.choice_count + turn.forks) * CHOICE_COLUMNS <= len(self.choices)
            and (self.states + turn.leads) * 3 <= len(self.table)
        )

    def _store(self, state: int) -> None:
        turn, width = self.turn, self.turn.packing.width
        for lead in range(turn.leads):
            prefetch(self.table, 2 * scale(turn.hashes[lead], len(self.table) >> 1))
        before_forks = self.nodes - 1
        for fork in range(turn.forks):
            node = self._add_node(self.keys, state, width) if fork else state
            self.homes[node] = state
            self.first_action[node] = self.actions + turn.first_action[fork]
            self.moves[node] = turn.moves[fork]
            if turn.moves[fork] > 1:
                at = self.choice_count * CHOICE_COLUMNS
                self.choices[at] = node
                self.choices[at + 1] = turn.fingerprints[fork]
                self.choices[at + 2] = turn.signatures[fork]
                self.choice_count += 1
        first = self.edge_count
        for action in range(turn.actions):
            self.bounds[self.actions + action + 1] = first + turn.action_ends[action]
        self.actions += turn.actions
        for lead in range(turn.leads):
            chance = self._chance(turn.ways[lead], turn.out_of[lead])
            self.edges[first + lead] = chance << CHANCE_SHIFT | turn.counted[lead] * COUNTED
        for lead in range(turn.leads):
            target = turn.targets[lead]
            if target == TO_STATE:
                target = self._state(turn.hashes[lead], lead)
            elif target < 0:
                target = before_forks - 2 - target
            self.edges[first + lead] |= target
        self.edge_count = first + turn.leads

    def _state(self, hashed: int, lead: int) -> int:
        slot = self._slot(hashed, self.turn.keys, lead)
        if not self.table[slot + 1]:
            node = self._add_node(self.turn.keys, lead, self.turn.packing.width)
            self.table[slot] = hashed
            self.table[slot + 1] = self.homes[node] = node
            self.states += 1
        return int(self.table[slot + 1])

    def _slot(self, hashed: int, keys: Buffer, number: int) -> int:
        """Where in the table a key is, or else belongs."""
        table, width = self.table, self.turn.packing.width
        slot = 2 * scale(hashed, len(table) >> 1)
        while node := table[slot + 1]:
            if table[slot] == hashed and same_key(self.keys, node, keys, number, width):
                break
            slot = slot + 2 if slot + 2 < len(table) else 0
        return slot

    def _add_node(self, keys: Buffer, number: int, width: int) -> int:
        for word in range(width):
            self.keys[self.nodes * width + word] = keys[number * width + word]
        self.nodes += 1
        return self.nodes - 1

    def _chance(self, ways: float, out_of: float) -> int:
        """A game has few different chances, so an edge holds just the number of its own."""
        slot = scale(mix(int(ways * 2.0**60 / out_of) + int(out_of)), _RECENT)
        number: int = self.recent_chances[slot]
        if self.ways[number] != ways or self.out_of[number] != out_of:
            number = self.recent_chances[slot] = self.chance_count
            self.ways[number], self.out_of[number] = ways, out_of
            self.chance_count += 1
        return number
