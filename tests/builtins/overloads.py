"""Call every overload that Clang declares for OpenCL C 1.2, and check what linking leaves."""

import re
import subprocess
import sys

CLANG, LINK = sys.argv[1:]
EXTENSIONS = ["fp64", "int64_base_atomics", "int64_extended_atomics"] + [
    f"{space}_int32_{kind}_atomics" for space in ("global", "local")
    for kind in ("base", "extended")
]
FLAGS = ["--target=spir64", "-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-w", "-Xclang",
         "-cl-ext=-all," + ",".join("+cl_khr_" + name for name in EXTENSIONS),
         "-Xclang", "-finclude-default-header"]
# The contract of ir/builtins.h.
LEFT_TO_BACK_END = re.compile(
    r"_Z\d+(get_(work_dim|global_(size|id|offset)|local_(size|id)|num_groups|group_id)"
    r"|barrier|(read_|write_)?mem_fence)[jv]"
    r"|__ioc_(has_fma|has_half_convert|rsqrt|native_rsqrt|native_recip)")
# Intrinsics that no x86 instruction implements would become a call into libm for each lane.
INTRINSICS = re.compile(
    r"llvm\.(fabs|sqrt|floor|ceil|trunc|rint|copysign|m(in|ax)(imum)?num|fma|fmuladd|is\.fpclass"
    r"|[su](min|max)|abs|ctlz|ctpop|fshl|[su](add|sub)\.sat|lifetime)\..*")


def run(command, text=""):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def callers():
    """One function for each declaration in opencl-c.h, which calls it."""
    header = run([CLANG, *FLAGS, "-E", "-P", "-"])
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


def check_every_overload():
    functions = list(callers())
    assert len(functions) > 9000, f"found only {len(functions)} declarations"
    source = "".join(f"void call{i}{text}" for i, text in enumerate(functions))
    # The header and Clang's built-in table mangle a few names differently.
    for declarations in ([], ["-Xclang", "-fdeclare-opencl-builtins"]):
        module = run([CLANG, *FLAGS, *declarations, "-O0", "-S", "-emit-llvm", "-o-", "-"], source)
        assert module.count("\ndeclare ") == len(functions), "some calls chose the same overload"
        linked = run([LINK], module)
        left = [name for name in re.findall(r"^declare [^@]*@([\w.]+)", linked, re.MULTILINE)
                if not LEFT_TO_BACK_END.fullmatch(name) and not INTRINSICS.fullmatch(name)]
        assert not left, f"{len(left)} are undefined: {left[:40]}"
        exported = re.findall(r"^define (?!internal)[^@]*@(?!call\d)(\w+)", linked, re.MULTILINE)
        assert not exported, f"not internal: {exported[:40]}"
        unsafe = re.search(r" (frem |[su](div|rem) \w+ %\w+, %|fast |reassoc |afn ).*", linked)
        assert not unsafe, unsafe[0]
    print(f"{len(functions)} overloads resolve")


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
