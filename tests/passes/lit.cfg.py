"""One file for each pass of the CPU back end.

`%after(PASS)` compiles the test for AVX-512 and prints the module after that pass;
`%after(PASS, SET)` does so for another instruction set.
"""
import os
import shlex

import lit.formats
from lit.TestingConfig import SubstituteCaptures

config.name = "passes"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cl"]
config.test_exec_root = lit_config.params["output"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = lit_config.params["llvm_bindir"] + os.pathsep + os.environ["PATH"]
config.environment["IOC_VERIFY"] = "1"
config.recursiveExpansionLimit = 4

config.substitutions += [
    (r"%after\(([a-z-]+)\)", SubstituteCaptures(r"%after(\1, avx512)")),
    (r"%after\(([a-z-]+), (\w+)\)", SubstituteCaptures(r"env IOC_DUMP=\1 %ioc -q -simd=\2 2>&1")),
    ("%ioc", shlex.quote(lit_config.params["ioc"]) + ' "%s" -ir="%t.ir"'),
]
