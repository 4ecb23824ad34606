"""What the generator knows at one point of a kernel.

"Uniform" here is a promise that all work-items of a group hold the same value. Anything else may
be uniform by chance, and often is.
"""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

Result = TypeVar("Result")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[Callable[..., Result], float]) -> Callable[..., Result]:
        return self.choices(list(weights), list(weights.values()))[0]


@dataclass(frozen=True)
class Type:
    scalar: str
    bits: int
    width: int = 1

    def __str__(self) -> str:
        return self.scalar + (str(self.width) if self.width > 1 else "")

    @property
    def is_float(self) -> bool:
        return self.scalar in ("float", "double")

    @property
    def is_unsigned(self) -> bool:
        return self.scalar.startswith("u")

    def times(self, width: int) -> "Type":
        return replace(self, width=width)


UCHAR, USHORT, UINT, ULONG = UNSIGNED = [
    Type("uchar", 8), Type("ushort", 16), Type("uint", 32), Type("ulong", 64)]
CHAR, SHORT, INT, LONG = SIGNED = [
    Type("char", 8), Type("short", 16), Type("int", 32), Type("long", 64)]
FLOAT, DOUBLE = Type("float", 32), Type("double", 64)

# Repeats make the common types likelier.
INTEGERS = UNSIGNED + SIGNED + [UINT, INT] * 3
SCALARS = INTEGERS + [FLOAT, FLOAT, FLOAT, DOUBLE]
ELEMENTS = UNSIGNED + [FLOAT]  # of buffers and vectors
VECTORS = [UCHAR.times(4), UCHAR.times(16), USHORT.times(2), USHORT.times(8), UINT.times(2),
           UINT.times(3), UINT.times(4), ULONG.times(2), FLOAT.times(2), FLOAT.times(3),
           FLOAT.times(4)]
INDEX_TYPES = ["int", "int", "uint", "size_t", "long"]

INPUT_COUNT = 4096  # elements in each input buffer; a whole number of pages
FLOAT_LIMIT = 1000  # stored floats are no larger, so no expression reaches an infinity or a NaN
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


@dataclass(frozen=True)
class Plan:
    """What holds for a whole kernel."""

    items: int
    group_size: int
    sees_groups: bool  # if not, it reads no local or group id
    streams: bool  # its buffers outgrow the caches
    modern: bool  # OpenCL C 3.0
    sub_group_size: int  # that it requires, or 0


@dataclass(frozen=True)
class Variable:
    text: str
    type: Type
    uniform: bool = False
    writable: bool = True


@dataclass(frozen=True)
class Bounded:
    """An integer expression whose value lies in [low, high]."""

    text: str
    low: int
    high: int
    uniform: bool = False


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    count: int
    space: str
    member: str = ""  # follows the subscript, in an array of structs
    own_start: bool = False  # it starts at a different place for each work-item


@dataclass(frozen=True)
class Owned:
    """Shared memory in which each work-item has `slots` elements that no other touches."""

    name: str
    type: Type
    space: str
    owner: str  # a number that differs between work-items
    slots: int
    plane: int  # the distance between one work-item's slots
    guard: str = ""  # a work-item for which this is false has no slots
    twin: str = ""  # another argument with the same layout, which may be the same buffer

    def element(self, slot: str) -> str:
        if self.slots == 1:
            return f"{self.name}[{self.owner}]"
        if self.plane == 1:
            return f"{self.name}[({self.owner}) * {self.slots} + {slot}]"
        return f"{self.name}[{slot} * {self.plane} + ({self.owner})]"


@dataclass(frozen=True)
class Kept:
    """A local scalar that one work-item of the group looks after."""

    text: str
    type: Type
    keeper: str  # true for that work-item


@dataclass(frozen=True)
class Jump:
    """A statement that leaves a construct."""

    text: str
    needs_all: bool  # the construct may hold barriers, so work-items must leave it together


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    bounded: list[Bounded] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)  # private ones are writable
    owned: list[Owned] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    splits: list[Bounded] = field(default_factory=list)  # a flat id's row and column
    jumps: dict[str, Jump] = field(default_factory=dict)
    has_latch: bool = False  # `latch` is three local words for a lock
    local_atomic: str = ""  # the one operation that this phase applies to `pool`
    converged: bool = False  # all work-items of the group get here together
    trips: int = 1  # the most times that one work-item gets here
    depth: int = 0

    def inner(self, converged: bool = True, trips: int = 1) -> "Scope":
        return replace(self, variables=self.variables[:], bounded=self.bounded[:],
                       arrays=self.arrays[:], owned=self.owned[:], jumps=dict(self.jumps),
                       converged=self.converged and converged, trips=self.trips * trips,
                       depth=self.depth + 1)


class Statement(list["str | Statement"]):
    """Lines and inner statements. Removing a whole one keeps a kernel well defined."""

    def lines(self) -> list[str]:
        return [line for part in self
                for line in (part.lines() if isinstance(part, Statement) else [part])]

    def render(self) -> str:
        text, depth = "", 0
        for line in self.lines():
            depth -= line.startswith("}")
            text += "    " * depth + line + "\n"
            depth += line.endswith("{")
        return text
