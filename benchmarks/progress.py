"""The totals of a long run, kept in a file so that it can be stopped and taken up again."""

import json
from pathlib import Path


class Progress:
    """`totals` maps a name to its counters."""

    VERSION = 1

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._file = folder / "progress.json"
        saved = json.loads(self._file.read_text()) if self._file.exists() else {}
        self.totals: dict[str, dict[str, float]] = saved.get("totals", {})

    def get(self, name: str, counter: str) -> float:
        return self.totals.get(name, {}).get(counter, 0)

    def add(self, name: str, **counts: float) -> None:
        counters = self.totals.setdefault(name, {})
        for counter, count in counts.items():
            counters[counter] = round(counters.get(counter, 0) + count, 2)

    def save(self) -> None:
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps({"version": self.VERSION, "totals": self.totals}, indent=2))
        draft.replace(self._file)
