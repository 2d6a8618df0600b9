"""The base of the immutable values that users receive, and their form as plain data."""

import enum
import math
from collections.abc import Mapping, Set
from typing import Any

import attrs


class Value:
    """A frozen attrs class that can be pickled, compared and turned into JSON."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Its fields and properties by name, as data that `json.dumps` takes."""
        return {name: plain(value) for name, value in self._members().items()}

    def _members(self) -> dict[str, object]:
        kind = type(self)
        names = [field.name for field in attrs.fields(kind)]  # type: ignore[arg-type]
        names += (name for name in dir(kind) if isinstance(getattr(kind, name), property))
        return {name: getattr(self, name) for name in names if not name.startswith("_")}


def plain(value: object) -> Any:
    """JSON has no infinity, so a number that is not finite becomes None. Bytes become hex."""
    match value:
        case enum.Enum():
            return value.value
        case float():
            return value if math.isfinite(value) else None
        case None | int() | str():
            return value
        case bytes():
            return value.hex()
        case Value():
            return value.to_dict()
        case BaseException():
            return {"type": type(value).__name__, "text": str(value)} | plain(vars(value))
        case Mapping():
            return {str(plain(key)): plain(each) for key, each in value.items()}
        case Set():
            return sorted(map(plain, value))
        case tuple() if hasattr(value, "_asdict"):
            return plain(value._asdict())
        case tuple() | list():
            return [plain(each) for each in value]
    if attrs.has(type(value)):
        return plain(attrs.asdict(value, recurse=False))  # type: ignore[arg-type]
    raise TypeError(f"{type(value).__name__} has no form as plain data")
