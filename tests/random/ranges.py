"""The sizes of a launch, and the ids that a kernel computes from them."""

import math

from .model import INDEX_TYPES, ULONG, Bounded, Dice, Plan, Scope, Variable

LOCAL_SIZES = [1, 2, 3, 4, 7, 8, 16, 17, 31, 32, 33, 35, 64, 64, 65, 100, 128, 256]
# The last two put an id's wrap in `int` or `uint` inside the launch.
OFFSETS = [1, 5, 16, 250, 70000, 2**31 - 9, 2**32 - 21]
ROW_WIDTHS = [3, 16, 37, 64, 100, 128, 256, 256, 640, 1024]
MAX_GROUP, MAX_ITEMS = 256, 1100
LEAST_STREAM = 1 << 17  # work-items


class Range:
    def __init__(self, dice: Dice, modern: bool, offsets: bool) -> None:
        sees_groups = dice.chance(0.7)
        self.local = [dice.choice(LOCAL_SIZES)]
        self.size = [self.local[0] * dice.randint(1, 4 if self.local[0] > 8 else 20)]
        if not sees_groups and dice.chance(0.4):
            least = dice.choices([5000, 20000, LEAST_STREAM, 1 << 20], [40, 40, 18, 2])[0]
            self.size = [self.local[0] * (dice.randint(least, 2 * least) // self.local[0] + 1)]
        else:
            for _ in range(dice.choice([0, 0, 0, 1, 1, 2])):
                self.add_dimension(dice)
        has_offset = dice.chance(0.3) and offsets
        self.offset = [dice.choice(OFFSETS) if has_offset else 0 for _ in self.size]
        if not sees_groups and dice.chance(0.3) and offsets:
            self.offset[0] = dice.randrange(1 << dice.randint(14, 23))  # large ids at little cost
        self.row_width = dice.choice(ROW_WIDTHS)  # the argument `w`
        items, group_size = math.prod(self.size), math.prod(self.local)
        # Only these sizes leave no doubt about who is in which sub-group.
        sizes = [each for each in (8, 16, 32) if self.local[0] % each == 0 or len(self.size) == 1]
        has_sub_groups = modern and sees_groups and sizes and dice.chance(0.25)
        self.plan = Plan(items, group_size, sees_groups, items >= LEAST_STREAM, modern,
                         dice.choice(sizes) if has_sub_groups else 0)

    def add_dimension(self, dice: Dice) -> None:
        room = min(MAX_GROUP // math.prod(self.local), MAX_ITEMS // math.prod(self.size))
        local = dice.choice([each for each in (1, 2, 3, 4, 5, 16) if each <= room])
        most_groups = min(3, MAX_ITEMS // (math.prod(self.size) * local))
        self.local.append(local)
        self.size.append(local * dice.randint(1, most_groups))

    def coordinate(self, dice: Dice, d: int) -> str:
        if self.plan.sees_groups and dice.chance(0.15):
            return f"get_group_id({d}) * get_local_size({d}) + get_local_id({d})"
        return f"get_global_id({d})" + (f" - get_global_offset({d})" if self.offset[d] else "")

    def split(self, dice: Dice) -> list[tuple[Bounded, str]]:
        """A flat id's row and column, and their values."""
        flat, first, count = "gid", 0, self.plan.items
        if self.offset[0] < 1 << 24 and dice.chance(0.8 if self.offset[0] else 0.5):
            flat, first, count = "get_global_id(0)", self.offset[0], self.size[0]
        width, divisor = self.row_width, dice.choice([self.row_width, self.row_width, "w"])
        column = dice.choice([f"{flat} % {divisor}", f"{flat} - row * {divisor}"])
        return [(Bounded("row", first // width, (first + count - 1) // width), f"{flat} / {divisor}"),
                (Bounded("column", 0, width - 1), column)]

    def declare_ids(self, dice: Dice, scope: Scope) -> list[str]:
        dimensions, last = range(len(self.size)), len(self.size) - 1
        ids = [(Bounded("xyz"[d], 0, self.size[d] - 1), self.coordinate(dice, d)) for d in dimensions]
        gid, lid = "xyz"[last], f"get_local_id({last})"
        for d in reversed(dimensions[:-1]):
            width = dice.choice([self.size[d], f"get_global_size({d})"])
            gid = f"({gid}) * {width} + {'xyz'[d]}"
            lid = f"({lid}) * get_local_size({d}) + get_local_id({d})"
        ids.append((Bounded("gid", 0, self.plan.items - 1), gid))
        if self.plan.sees_groups:
            ids += [(Bounded("lid", 0, self.plan.group_size - 1), lid),
                    (Bounded("lx", 0, self.local[0] - 1), "get_local_id(0)"),
                    (Bounded("group", 0, self.size[last] // self.local[last] - 1, True),
                     f"get_group_id({last})"),
                    (Bounded("lsize", 0, self.plan.group_size, True),
                     " * ".join(f"get_local_size({d})" for d in dimensions))]
        if dice.chance(0.15 if self.plan.sees_groups else 0.7):
            ids += self.split(dice)
            scope.splits = [bounded for bounded, _ in ids[-2:]]
        scope.bounded += [bounded for bounded, _ in ids]
        scope.bounded.append(Bounded("gid", 0, self.plan.items - 1))
        scope.variables.append(Variable("get_global_id(0)", ULONG, writable=False))
        return [f"{dice.choice(INDEX_TYPES)} {bounded.text} = {value};" for bounded, value in ids]
