"""What each asset in the working files was made from, so that a mixture of old and new is never published."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nmaw.warehouse.files import digest, read_cached, write_cached


@dataclass(frozen=True)
class Recipe:
    """`version` covers an asset's own code and all the code upstream of it."""

    version: str
    reads: tuple[str, ...]


class Ledger:
    def __init__(self, path: Path, recipes: Mapping[str, Recipe]) -> None:
        self.path, self.recipes = path, recipes
        self.entries: dict[str, dict[str, Any]] = read_cached(path)

    def record(self, name: str, content: object = None, subset: Collection[str] = ()) -> str:
        """Returns the data version. Give `content` where the inputs alone do not settle the result."""
        made_from = self._ingredients(name)
        data = made_from if content is None else digest(content)
        self.entries[name] = {"made_from": made_from, "data": data, "subset": sorted(subset)}
        return data

    def subset(self, name: str) -> list[str]:
        """The networks that the asset was last made for. Empty if it was made for all."""
        return self.entries[name]["subset"]

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.entries.pop(name, None)
        self.save()

    def save(self) -> None:
        write_cached(self.path, self.entries)

    def missing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.entries]

    def stale(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.entries.get(name, {}).get("made_from") != self._ingredients(name)]

    def _ingredients(self, name: str) -> str:
        recipe = self.recipes[name]
        return digest(recipe.version, [self.entries.get(read, {}).get("data") for read in recipe.reads])
