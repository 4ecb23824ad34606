"""Where a launch's buffers lie: against which guard page, how far from it, and how large."""

from typing import Any

from .buffers import element_size
from .model import Dice
from .ranges import LEAST_STREAM

SPARE_BYTES = 64  # for each work-item; the runtime counts no more of a buffer


def place(dice: Dice, arguments: list[dict[str, Any]], items: int, atomic: tuple[str, ...] = ()) -> None:
    """The outputs named in `atomic`, and scratch buffers, keep their elements aligned."""
    shifts = dice.chance(0.35)
    for argument in arguments:
        if "count" not in argument:
            continue
        argument["at_end"] = items < LEAST_STREAM and dice.chance(0.5)
        if shifts and dice.chance(0.6):
            is_atomic = argument.get("output") in atomic or "scratch" in argument
            unit = element_size(argument["type"]) if is_atomic or dice.chance(0.3) else 1
            argument["gap"] = unit * dice.choice([1, 1, 2, 3, 5])
        if items >= LEAST_STREAM:
            # Untouched pages cost nothing, and make the launch look larger than any cache.
            argument["size"] = items * SPARE_BYTES
