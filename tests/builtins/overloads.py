"""Call every overload that Clang declares for the CPU device, and check what linking leaves."""

import re
import subprocess
import sys
from pathlib import Path

CLANG, LINK = sys.argv[1:]
TARGETS = Path(__file__).parents[2] / "targets"
FEATURES = [name for header in ("extensions.h", "cpu_features.h")
            for name in re.findall(r'"((?:cl_khr|__opencl_c)_\w+)"', (TARGETS / header).read_text())]
# Those built-ins are linked by other names, and tests/memory calls them.
FEATURES = [name for name in FEATURES if name not in ("__opencl_c_pipes", "__opencl_c_device_enqueue")]
FLAGS = ["--target=spir64", "-x", "cl", "-cl-no-stdinc", "-w", "-Xclang",
         "-cl-ext=-all," + ",".join("+" + name for name in FEATURES),
         "-Xclang", "-finclude-default-header"]
# Each language, and the least number of overloads that it adds to those before it.
LANGUAGES = {"CL1.2": 11000, "CL3.0": 700, "CLC++2021": 20}
ONLY_IN_HEADER = "(volatile float * a0,  float a1) { atomic_xchg(a0, a1); }\n"
# The contract of builtins/link.h.
LEFT_TO_BACK_END = re.compile(
    r"_Z\d+(get_(work_dim|global_(size|id|offset)|local_(size|id)|num_groups|group_id"
    r"|enqueued_local_size|(global|local)_linear_id|\w*sub_group\w*)"
    r"|barrier|(read_|write_)?mem_fence)[jv]|_Z\d+(get_fence|work_group_|sub_group_)\w+"
    r"|__ioc_(has_fma|has_half_convert|items_take_turns|orders_by_fences|rsqrt|native_rsqrt|native_recip)")
# Intrinsics that no x86 instruction implements would become a call into libm for each lane.
INTRINSICS = re.compile(
    r"llvm\.(fabs|sqrt|floor|ceil|trunc|rint|copysign|m(in|ax)(imum)?num|fma|fmuladd|is\.fpclass"
    r"|[su](min|max)|abs|ctlz|cttz|ctpop|bitreverse|fshl|[su](add|sub)\.sat|lifetime|memcpy)\..*")


def run(command, text=""):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def callers(flags):
    """One function for each declaration in opencl-c.h, which calls it."""
    header = run([CLANG, *flags, "-E", "-P", "-"])
    header = re.sub(r"intptr_t|ptrdiff_t", "long", header)
    header = re.sub(r"__attribute__\(\((\w+)\)\)", r"@\1", header)
    for result, name, parameters in re.findall(
            r"^([\w @]*@overloadable[\w @]*?) (\w+) ?\(([^()]*)\);", header, re.MULTILINE):
        if "image" in name:
            continue
        types = [] if parameters in ("", "void") else parameters.split(",")
        types = [re.match(r".*\*|\s*(?:const |unsigned )*\w+", kind, re.S)[0] for kind in types]
        formal = ", ".join(f"{kind} a{i}" for i, kind in enumerate(types))
        actual = ", ".join(f"a{i}" for i in range(len(types)))
        yield f"({formal}) {{ {name}({actual}); }}\n"


def check_overloads(flags, functions):
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    source += "".join(f"void call{i}{text}" for i, text in enumerate(functions))
    # The header and Clang's built-in table mangle a few names differently, and the table has fewer.
    for declarations in ([], ["-Xclang", "-fdeclare-opencl-builtins"]):
        module = run([CLANG, *flags, *declarations, "-O0", "-S", "-emit-llvm", "-o-", "-"], source)
        assert declarations or module.count("\ndeclare ") == len(functions), "an overload repeats"
        linked = run([LINK], module)
        left = [name for name in re.findall(r"^declare [^@]*@([\w.]+)", linked, re.MULTILINE)
                if not LEFT_TO_BACK_END.fullmatch(name) and not INTRINSICS.fullmatch(name)]
        assert not left, f"{len(left)} are undefined: {left[:40]}"
        exported = re.findall(r"^define (?!internal)[^@]*@(?!(?:_Z\d+)?call\d)(\w+)", linked, re.MULTILINE)
        assert not exported, f"not internal: {exported[:40]}"
        # A rotation divides by the size of a sub-group, which is never zero.
        linked = re.sub(r"(?s)@_Z16sub_group_rotate\w+\([^\n]*\{\n.*?\n\}", "", linked)
        unsafe = re.search(r" (frem |[su](div|rem) \w+ %\w+, %|fast |reassoc |afn ).*", linked)
        assert not unsafe, unsafe[0]


def check_every_overload():
    seen = set()
    for language, least in LANGUAGES.items():
        flags = [*FLAGS, f"-cl-std={language}"]
        functions = sorted(set(callers(flags)) - seen - {ONLY_IN_HEADER})
        assert len(functions) >= least, f"{language} adds only {len(functions)} declarations"
        check_overloads(flags, functions)
        seen.update(functions)
        print(f"{language}: {len(functions)} overloads resolve")


def check_strangers():
    """What only looks like a built-in stays undefined, for the caller to report."""
    strangers = {
        "_Z3expf": ("i32", "float"),
        "_Z3logDv4_f": ("<2 x float>", "<4 x float>"),
        "_Z3sinDv4_f": ("<4 x i32>", "<4 x float>"),
        "_Z3cosDv4_f": ("<4 x float>", "i64"),
        "_Z3fooDv4_f": ("<4 x float>", "<4 x float>"),
        "_Z3tanS0_": ("<4 x float>", "<4 x float>"),
        "_Z3tanPU3AS": ("<4 x float>", "ptr"),
        "_Z99tan": ("<4 x float>", "ptr"),
    }
    module = "".join(f"declare {result} @{name}({parameter})\n"
                     f"define void @call{name}({parameter} %x) {{\n"
                     f"  call {result} @{name}({parameter} %x)\n  ret void\n}}\n"
                     for name, (result, parameter) in strangers.items())
    left = re.findall(r"^declare [^@]*@(_Z\w+)", run([LINK], module), re.MULTILINE)
    assert left == list(strangers), left


check_strangers()
check_every_overload()
