"""Work-items in gdb, for kernels built with -g -cl-opt-disable. See ioc-gdb(7).

Each work-item's outermost frame is named work_item, and holds its ids. Testing them at every hit of
a breakpoint would take minutes in a large launch. So a breakpoint sleeps until the kernel calls a
hook, which it does for the work-items that are marked in its table: codegen-cpu/debug/chosen.c.
"""

import re
from typing import Any, NamedTuple

import gdb  # type: ignore

Triple = tuple[int, ...]

TABLE = "ioc_chosen"
MULTIPLIER = 257


class WorkItem(NamedTuple):
    global_id: Triple
    local_id: Triple
    group_id: Triple
    global_size: Triple
    local_size: Triple

    def is_in_group_with(self, other: Triple) -> bool:
        first = (whole - part for whole, part in zip(self.global_id, self.local_id))
        return all(0 <= o - f < size for o, f, size in zip(other, first, self.local_size))


def find_work_item() -> WorkItem | None:
    """The work-item that the selected thread is running."""
    try:
        frame = gdb.newest_frame()
    except gdb.error:
        return None
    outermost = None  # a function of the user's may have the name too
    while frame:
        if frame.name() == "work_item":
            outermost = frame
        frame = frame.older()
    if not outermost:
        return None
    try:
        values = [outermost.read_var(name) for name in WorkItem._fields]
    except ValueError:
        return None
    return WorkItem(*(tuple(int(value[d]) for d in range(3)) for value in values))


def require_work_item() -> WorkItem:
    item = find_work_item()
    if not item:
        raise gdb.GdbError("This thread is not in a kernel built with -g -cl-opt-disable.")
    return item


def threads_near(chosen: Triple) -> set[int]:
    """The threads that have already begun the chosen work-item's group."""
    selected = gdb.selected_thread()
    if not selected or not selected.is_stopped():
        return set()
    frame, found = gdb.selected_frame(), set()
    for thread in gdb.selected_inferior().threads():
        thread.switch()
        item = find_work_item()
        if item and item.is_in_group_with(chosen):
            found.add(thread.global_num)
    selected.switch()
    frame.select()
    return found


class ItemBreakpoint(gdb.Breakpoint):  # type: ignore
    def __init__(self, location: str, chosen: Triple) -> None:
        super().__init__(location)
        self.chosen = chosen
        self.threads = threads_near(chosen)  # those that are running the work-item

    def set_awake(self, awake: bool) -> None:
        # The breakpoint's own flag is left to the user.
        for location in self.locations:
            if location.enabled != awake:
                location.enabled = awake

    def stop(self) -> bool:
        item = find_work_item()
        if item and item.global_id == self.chosen:
            return True
        if item and not self.threads:
            self.set_awake(False)
        return False


def item_breakpoints() -> list[ItemBreakpoint]:
    return [each for each in gdb.breakpoints() if isinstance(each, ItemBreakpoint)]


class Hook(gdb.Breakpoint):  # type: ignore
    made: list["Hook"] = []

    def __init__(self, function: str, starts: bool) -> None:
        super().__init__(function, internal=True)
        self.starts = starts

    def stop(self) -> bool:
        item, thread = find_work_item(), gdb.selected_thread().global_num
        for each in item_breakpoints():
            if not item or item.global_id != each.chosen:
                continue
            if self.starts:
                each.threads.add(thread)
                each.set_awake(True)
            else:
                each.threads.discard(thread)
        return False


def mark_chosen() -> None:
    """Marks each breakpoint's work-item in every program that is loaded."""
    wanted = item_breakpoints()
    tables = gdb.lookup_static_symbols(TABLE) if wanted else []
    for table in tables:
        for each in wanted:
            x, y, z = each.chosen
            index = (x + MULTIPLIER * (y + MULTIPLIER * z)) % 2**64 % table.type.sizeof
            gdb.selected_inferior().write_memory(table.value()[index].address, b"\1")
    if tables and not Hook.made:
        Hook.made = [Hook("ioc_chosen_starts", True), Hook("ioc_chosen_ends", False)]


def on_stop(event: Any) -> None:
    if any(isinstance(each, ItemBreakpoint) for each in getattr(event, "breakpoints", ())):
        item = require_work_item()
        print(f"[Work-item {item.global_id}, local id {item.local_id}, group {item.group_id}]")


def on_load(event: Any) -> None:
    if item_breakpoints() and event.new_objfile.lookup_static_symbol(TABLE):
        mark_chosen()


class BreakCommand(gdb.Command):  # type: ignore
    """Set a breakpoint that stops only the work-item with the given global id.
Usage: ioc-break X[,Y[,Z]] LOCATION
LOCATION is a line or function of a kernel, as for "break"."""

    def __init__(self) -> None:
        super().__init__("ioc-break", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        self.dont_repeat()
        match = re.fullmatch(r"(\d+(?:\s*,\s*\d+){0,2})\s+([^\s,].*)", argument.strip())
        if not match:
            raise gdb.GdbError("Usage: ioc-break X[,Y[,Z]] LOCATION")
        numbers = [int(number) for number in match[1].split(",")]
        try:
            ItemBreakpoint(match[2], tuple(numbers + [0, 0])[:3])
        except RuntimeError as error:
            raise gdb.GdbError(str(error)) from None
        if gdb.selected_thread():
            mark_chosen()


class InfoCommand(gdb.Command):  # type: ignore
    """Show the ids and sizes of the work-item that this thread is running."""

    def __init__(self) -> None:
        super().__init__("info work-item", gdb.COMMAND_STATUS, gdb.COMPLETE_NONE)

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        for name, value in require_work_item()._asdict().items():
            print(f"{name.replace('_', ' '):12}{value}")


class IdFunction(gdb.Function):  # type: ignore
    """The current work-item's id or size in a dimension from 0 to 2, as from OpenCL's get_NAME."""

    def __init__(self, field: str) -> None:
        super().__init__(field)
        self.field = field

    def invoke(self, dimension: Any = 0) -> int:
        if not 0 <= int(dimension) < 3:
            raise gdb.GdbError("The dimension must be 0, 1 or 2.")
        return int(getattr(require_work_item(), self.field)[int(dimension)])


BreakCommand()
InfoCommand()
for field in WorkItem._fields:
    IdFunction(field)
gdb.events.new_objfile.connect(on_load)
gdb.events.stop.connect(on_stop)
