"""A copy of the files that a live game is played by, so that no later edit changes its past.

A folder holds each file once, under its SHA-256, and a list of them for each game. The list goes by
the game's commitment, and by how often it has moved to mended rules. docs/logs.md has the format.
"""

import hashlib
import os
from pathlib import Path
from typing import Literal

import pydantic

from dicewright import dependencies, files, game_files, sources, spelling
from dicewright.errors import InputError
from dicewright.rules.game import Game
from dicewright.sources import Sources
from dicewright.table.lines import Hash

VERSION = 1


class _Listing(pydantic.BaseModel):
    format: Literal["dicewright-rules"] = "dicewright-rules"
    version: int = VERSION
    game: str  # the name of its class
    options: dict[str, bool | int | float | str]
    name: str
    folder: str
    files: dict[str, Hash]
    modules: dict[str, tuple[str | None, list[str] | None]]


class KeptRules:
    """Those of one game. Only a game from a file has any."""

    def __init__(self, data: Path, commitment: str) -> None:
        self._folder, self._commitment = data / "rules", commitment

    def keep(self, game: Game, edition: int = 0) -> Game:
        """Copy a game's files, and give the game as it runs from the copy."""
        if (origin := game_files.sources_of(type(game))) is None:
            return game
        dependencies.fingerprint(game)  # which finds the files that only play would read
        listing = _Listing(
            game=type(game).__name__,
            options={name: spelling.plain(value) for name, value in game._dw_options.items()},
            name=origin.name,
            folder=origin.folder,
            files={},
            modules={},
        )
        self._write(listing, origin, edition)
        return self.game(edition) or game

    def game(self, edition: int = 0) -> Game | None:
        """None if no copy was kept. Raises InputError."""
        if not (path := self._place(edition)).exists():
            return None
        try:
            listing = _Listing.model_validate_json(files.read_text(path, sources.LARGEST_DATA))
        except pydantic.ValidationError:
            raise InputError(f"{path} is damaged. Restore it, or delete it.") from None
        files.require_version(str(path), listing.version, VERSION)
        contents = {
            os.path.normpath(name): self._content(digest, path)  # it may be from another system
            for name, digest in listing.files.items()
        }
        kept = Sources(listing.name, listing.folder, contents, listing.modules, is_kept=True)
        cls = game_files.games_kept(kept)[listing.game]
        kept.on_growth = lambda grown: self._write(listing, grown, edition)
        game = cls(**listing.options)
        game._dw_source = (listing.name,)
        return game

    def _content(self, digest: str, listed_in: Path) -> bytes:
        content = sources.on_disk(str(path := self._folder / digest))
        if content is None or hashlib.sha256(content).hexdigest() != digest:
            raise InputError(f"{path} is missing or damaged. Restore it, or delete {listed_in}.")
        return content

    def _write(self, listing: _Listing, origin: Sources, edition: int) -> None:
        digests = {name: hashlib.sha256(each).hexdigest() for name, each in origin.files.items()}
        whole = listing.model_copy(update={"files": digests, "modules": dict(origin.modules)})
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            for name, digest in digests.items():
                if sources.on_disk(str(path := self._folder / digest)) != origin.files[name]:
                    files.write_atomically(path, origin.files[name], is_private=True)
            content = whole.model_dump_json(indent=2).encode()
            files.write_atomically(self._place(edition), content, is_private=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep a copy of the game's rules in {self._folder}: {error.strerror}."
            ) from None

    def _place(self, edition: int) -> Path:
        return self._folder / f"{self._commitment}-{edition}.json"
