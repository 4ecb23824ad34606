"""Reads the headers of tests/cases, which are in the format of piglit's cl-program-tester."""

import re
import struct
from dataclasses import dataclass, field

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
         "long": "q", "ulong": "Q", "float": "f", "double": "d"}
ARGUMENT = re.compile(r"(\d+) +(buffer +)?([a-z]+)(\d*)(?:\[(\d+)\])? +(repeat +)?(.*)")


@dataclass
class Section:
    settings: dict = field(default_factory=dict)
    inputs: dict = field(default_factory=dict)  # by index: ("buffer" or "value", bytes)
    outputs: dict = field(default_factory=dict)

    def sizes(self, key):
        return self.settings.get(key, "").split()[:int(self.settings.get("dimensions", 1))]

    def arguments(self):
        blank = {index: (kind, bytes(len(data))) for index, (kind, data) in self.outputs.items()}
        return [argument for _, argument in sorted((blank | self.inputs).items())]


def read_argument(text):
    index, is_buffer, scalar, width, length, repeats, words = ARGUMENT.fullmatch(text).groups()
    code = CODES[scalar]
    values = [float(word) if code in "fd" else int(word, 0) for word in words.split()]
    count = int(width or 1) * int(length or 1)
    if repeats:
        values = (values * count)[:count]
    return int(index), ("buffer" if is_buffer else "value", struct.pack(f"<{count}{code}", *values))


def read_launches(source):
    """Returns a Section for each [test], with the settings of [config] as its defaults."""
    header = source[source.index("/*!") + 3:source.index("!*/")].replace("\\\n", " ")
    sections = []
    for line in filter(None, (line.split("#")[0].strip() for line in header.splitlines())):
        if line.startswith("["):
            sections.append(Section(dict(sections[0].settings) if sections else {}))
            continue
        key, value = (part.strip() for part in line.split(":", 1))
        if key in ("arg_in", "arg_out"):
            index, argument = read_argument(value)
            (sections[-1].inputs if key == "arg_in" else sections[-1].outputs)[index] = argument
        else:
            sections[-1].settings[key] = value
    return sections[1:]
