"""One student's data, as issued."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Problem:
    """The data as issued. `option_order` gives, for each meaning question, the options in this student's order."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    option_order: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {"x": self.x, "y": self.y} | ({"options": self.option_order} if self.option_order else {})

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Problem:
        options = {name: tuple(order) for name, order in record.get("options", {}).items()}
        return cls(tuple(record["x"]), tuple(record["y"]), options)
