"""Random locks, flags and sub-group functions, whose results do not depend on who goes first.

No work-item waits for one that may not have started. Each statement has words of its own in three
buffers that start as zeros: `board` is no result, while `totals` and `posted` are. `seen` is the
same buffer as `posted`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .actions import Actions, fold
from .model import UINT, Dice, Plan, Scope, Statement

CLUSTER = 16  # neighbouring work-items that share a counter
Form = Callable[[Scope], Statement]


@dataclass(frozen=True)
class Word:
    """A shared `uint`, reached with the atomics of OpenCL C 1.2 or of C11."""

    address: str
    space: str
    c11: bool

    def call(self, name: str, *arguments: str) -> str:
        reach = "work_group" if self.space == "local" else "device"
        return (f"atomic_{name}_explicit((volatile {self.space} atomic_uint *)({self.address}), "
                f"{', '.join(arguments)}, memory_scope_{reach})")

    def update(self, operation: str, operand: str, order: str = "acq_rel") -> str:
        if not self.c11:
            return f"atomic_{operation}({self.address}, {operand})"
        name = "exchange" if operation == "xchg" else f"fetch_{operation}"
        return self.call(name, operand, f"memory_order_{order}")

    def swap(self, expected: str, value: str) -> str:
        """Gives the old value. It needs a variable called `found`."""
        if not self.c11:
            return f"atomic_cmpxchg({self.address}, {expected}, {value})"
        call = self.call("compare_exchange_strong", "&found", value, "memory_order_acq_rel",
                         "memory_order_acquire")
        return f"(found = {expected}, {call}, found)"

    def load(self, dice: Dice) -> str:
        if self.c11:
            return self.call("load", "memory_order_acquire")
        return dice.choice([f"*(volatile {self.space} uint *)({self.address})",
                            self.update("or", "0u"), self.update("add", "0u")])

    def store(self, value: str) -> str:
        if self.c11:
            return self.call("store", value, "memory_order_release")
        return self.update("xchg", value)

    def fence(self) -> list[str]:
        return [] if self.c11 else [f"mem_fence(CLK_{self.space.upper()}_MEM_FENCE);"]


@dataclass(frozen=True)
class Lock:
    before: list[str]
    attempt: str  # true if it took the lock
    on_failure: list[str]
    release: str


class Synchronisation(Actions):
    def __init__(self, dice: Dice, plan: Plan) -> None:
        super().__init__(dice, plan)
        self.words = CLUSTER  # of each buffer, so far
        self.locks = 4 * dice.chance(0.1)
        # A barrier cannot safely be put back where work-items may wait for each other.
        self.omits_barriers = dice.chance(0.2) and not self.locks and not plan.sub_group_size
        self.flags = 8 * dice.chance(0.6 if plan.streams else 0.15)

    def synchronising_forms(self, scope: Scope) -> dict[Form, float]:
        can_contend, runs_once = scope.trips * self.plan.items <= 20000, scope.trips == 1
        return {self.global_lock: self.locks * can_contend,
                self.retry: 0.3 * (can_contend and not self.omits_barriers),
                self.post: self.flags * (runs_once and self.words < 2 * self.plan.items),
                self.last_one_out: self.flags / 3 * (runs_once and not self.plan.streams),
                self.sub_group: 6 * (scope.converged and self.plan.sub_group_size > 0)}

    def reserve(self, count: int) -> int:
        start = self.words
        self.words += -(-count // CLUSTER) * CLUSTER
        return start

    def word(self, address: str, space: str = "global") -> Word:
        return Word(address, space, self.plan.modern and self.dice.chance(0.6))

    def unfair_lock(self, word: Word) -> Lock:
        dice, free = self.dice, word.store("0u")
        bit = f"{1 << dice.randrange(32)}u"
        clear = word.update("and", f"~{bit}", "release")
        return dice.choice([
            Lock([], f"{word.update('xchg', '1u', 'acquire')} == 0", [], free),
            Lock([], f"{word.swap('0u', dice.choice(['1u', '(uint)gid + 1']))} == 0", [], free),
            Lock([], f"!({word.update('or', bit, 'acquire')} & {bit})", [], clear),
            Lock([], f"{word.update('add', '1u', 'acquire')} == 0", [], free),
            Lock([], f"{word.load(dice)} == 0 && {word.update('xchg', '1u')} == 0", [], free),
            Lock([], f"{word.update('xchg', '1u')} == 0", [f"while ({word.load(dice)}) {{}}"], free),
            Lock(["uint guess = 0, old;"], f"(old = {word.swap('guess', f'guess | {bit}')}) == guess",
                 [f"guess = old & ~{bit};"], clear),
            Lock(["uint old;"], f"(old = {word.load(dice)} & ~{bit}, "
                 f"{word.swap('old', f'old | {bit}')} == old)", [], clear),
            Lock(["uint old;"], f"(old = {word.load(dice)}, ({word.swap('old', '1u')} | old) == 0)",
                 [], free)])

    def ticket_lock(self, word: Word) -> Lock:
        drawn = Word(f"{word.address} + 1", word.space, word.c11).update("add", "1u", "relaxed")
        return Lock([f"uint ticket = {drawn};"], f"{word.load(self.dice)} == ticket", [],
                    self.dice.choice([word.store("ticket + 1"), word.update("add", "1u", "release")]))

    def locked(self, scope: Scope, word: Word, total: str, is_fair: bool) -> list[str]:
        """Updates `total` under a lock, which may use the word after `word` too."""
        lock = self.ticket_lock(word) if is_fair else self.unfair_lock(word)
        place = total if word.c11 else f"*(volatile {word.space} uint *)&{total}"
        update = self.dice.choice([f"{place} += share;", f"{place} ^= share;",
                                   f"if ({place} < share) {place} = share;"])
        held = [*word.fence(), update, *word.fence(), f"{lock.release};"]
        loop = self.dice.choice([
            [f"while (!({lock.attempt})) {{", *lock.on_failure, "}", *held],
            ["for (;;) {", f"if ({lock.attempt}) break;", *lock.on_failure, "}", *held],
            ["for (bool done = false; !done;) {", f"if ({lock.attempt}) {{", *held, "done = true;",
             "} else {", *lock.on_failure, "}", "}"]])
        return ["{", f"uint found, share = {self.values(scope).value(UINT)};", *lock.before, *loop, "}"]

    def global_lock(self, scope: Scope) -> Statement:
        # Threads that take strict turns crawl on a busy machine, so few share a fair lock.
        is_fair = self.dice.chance(0.15)
        choices = [(f"gid / {CLUSTER}", self.plan.items // CLUSTER + 1), ("0", 1), ("0", 1),
                   (self.values(scope).index(3), 3)]
        which, count = choices[0] if is_fair else self.dice.choice(choices)
        index = f"{self.reserve(2 * count)} + 2 * ({which})"
        at = self.name("at")
        return Statement([f"int {at} = {index};",
                          *self.locked(scope, self.word(f"board + {at}"), f"totals[{at}]", is_fair)])

    def retry(self, scope: Scope) -> Statement:
        """An atomic update made of a compare-and-swap loop."""
        values = self.values(scope)
        word = self.word("place")
        value = self.dice.choice(["old + share", "old ^ share", "max(old, share)"])
        loop = self.dice.choice([
            [f"do old = {word.load(self.dice)}; while ({word.swap('old', value)} != old);"],
            [f"for (uint now; (now = {word.swap('old', value)}) != old;) old = now;"]])
        return Statement(["{", f"global uint *place = totals + {self.reserve(4)} + ({values.index(4)});",
                          f"uint found, old = 0, share = {values.value(UINT)};", *loop, "}"])

    def post(self, scope: Scope) -> Statement:
        """Publishes a value, and checks one that another work-item has published."""
        start, factor = self.reserve(self.plan.items), self.dice.getrandbits(32) | 1
        if self.dice.chance(0.6):
            mine = self.word(f"board + {start}")
            theirs = mine
        else:
            mine = self.word(f"board + {start} + gid")
            other = self.values(scope).index(self.plan.items)
            theirs = Word(f"board + {start} + ({other})", "global", mine.c11)
        reader = "seen" if mine.c11 else "((volatile global const uint *)seen)"
        return Statement([
            "{", f"posted[{start} + gid] = ((uint)gid + 1) * {factor}u;", *mine.fence(),
            f"{mine.store('(uint)gid + 1')};", f"uint who = {theirs.load(self.dice)};", *mine.fence(),
            f"if (who) hash += {reader}[{start - 1} + who] - who * {factor}u;", "}"])

    def last_one_out(self, scope: Scope) -> Statement:
        """The last of a cluster to hand in its value combines them all."""
        values, counts = self.reserve(self.plan.items), self.reserve(self.plan.items // CLUSTER + 1)
        index = f"{counts} + gid / {CLUSTER}"
        count = self.word(f"board + {index}")
        reader = "board" if count.c11 else "((volatile global uint *)board)"
        return Statement([
            f"{reader}[{values} + gid] = {self.values(scope).value(UINT)};", *count.fence(),
            f"if ({count.update('add', '1u')} == {CLUSTER - 1}) {{", *count.fence(),
            f"for (int k = 0; k < {CLUSTER}; k++) totals[{index}] = "
            f"totals[{index}] * 31 + {reader}[{values} + gid / {CLUSTER} * {CLUSTER} + k];", "}"])

    def sub_group(self, scope: Scope) -> Statement:
        value, other = self.values(scope).value(UINT), self.values(scope).value(UINT)
        return Statement(fold(self.dice.choice([
            *[f"sub_group_shuffle({value}, ({other}) % get_sub_group_size())"] * 2,
            f"sub_group_ballot(({value}) & 1).x",
            *[f"sub_group_reduce_add({value})"] * 3, f"sub_group_scan_inclusive_add({value})",
            f"sub_group_scan_exclusive_add({value})",
            f"sub_group_broadcast({value}, key % get_sub_group_size())",
            f"get_{self.dice.choice(['sub_group_id', 'sub_group_local_id', 'num_sub_groups'])}()"]), UINT))
