"""Small SPIR-V modules, written as nested expressions, and piglit tests of their results.

`(IAdd uint a u5)` is an instruction with a result, and `[Store p a]` one without. `name=(...)`
names a result. Words in lower case are ids; `u5` and `l5` are constants of 32 and 64 bits.
`(std uint clz a)` is an instruction of OpenCL.std. Each expression outside any other whose result
has no name is an output, of type uint.
"""

import re
from dataclasses import dataclass

A, B = 0xFFFFFFF0, 37

HEAD = """
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Int64Atomics
OpCapability Float16
OpCapability Float64
OpCapability GenericPointer
OpCapability Groups
OpCapability BitInstructions
OpCapability DotProduct
OpCapability DotProductInputAll
OpCapability DotProductInput4x8BitPacked
OpExtension "SPV_KHR_integer_dot_product"
OpExtension "SPV_KHR_bit_instructions"
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
"""
TYPES = """
void=(TypeVoid) bool=(TypeBool) uchar=(TypeInt 8 0) ushort=(TypeInt 16 0) uint=(TypeInt 32 0)
ulong=(TypeInt 64 0) half=(TypeFloat 16) float=(TypeFloat 32) double=(TypeFloat 64)
bool2=(TypeVector bool 2) uchar2=(TypeVector uchar 2) uint2=(TypeVector uint 2)
ulong2=(TypeVector ulong 2) ulong3=(TypeVector ulong 3) float2=(TypeVector float 2)
pair=(TypeStruct uint uint) true=(ConstantTrue bool) false=(ConstantFalse bool)
global=(TypePointer CrossWorkgroup uint) own=(TypePointer Function uint)
input3=(TypePointer Input ulong3) ids=(Variable input3 Input)
signature=(TypeFunction void global global)
"""
# x is 7.5 and y is -2.
INPUTS = """
a=(Load uint in) b=(Load uint (PtrAccessChain global in u1))
x=(Bitcast float (Load uint (PtrAccessChain global in u2)))
y=(Bitcast float (Load uint (PtrAccessChain global in u3)))
nan=(Bitcast float a) ab=(CompositeConstruct uint2 a b) ba=(CompositeConstruct uint2 b a)
xy=(CompositeConstruct float2 x y) la=(SConvert ulong a) lb=(SConvert ulong b)
yes=(ULessThan bool b a) no=(ULessThan bool a b)
"""
SHARED = {"std", *re.findall(r"(\w+)=", TYPES)}


@dataclass
class Case:
    code: str
    results: list[int]
    globals: str = ""
    variables: str = ""
    decorations: str = ""
    modes: str = ""


class Kernel:
    def __init__(self, name):
        self.name, self.count, self.outputs = name, 0, 0

    def word(self, token):
        if not token[0].islower():
            return token
        is_shared = token in SHARED or re.fullmatch(r"[ul]\d+", token)
        return f"%{token}" if is_shared else f"%{self.name}_{token}"

    def instruction(self, opening, tokens, lines):
        words = []
        operation = next(tokens)
        while (token := next(tokens)) not in ")]":
            is_name = operation == "std" and len(words) == 1
            words.append(self.instruction(token, tokens, lines) if token[-1] == "(" else
                         f"%std {token}" if is_name else self.word(token))
        self.count += 1
        result = self.word(opening[:-2] or f"t{self.count}")
        text = " ".join(["OpExtInst" if operation == "std" else f"Op{operation}", *words])
        lines.append(text if opening == "[" else f"{result} = {text}")
        return result

    def expand(self, text):
        lines = []
        tokens = iter(re.findall(r'"[^"]*"|(?:\w+=)?\(|[][)]|[^][()\s]+', text))
        for token in tokens:
            result = self.instruction(token, tokens, lines)
            if token == "(":
                slot = f"%{self.name}_slot{self.outputs}"
                lines += [f"{slot} = OpPtrAccessChain %global %{self.name}_out %u{self.outputs}",
                          f"OpStore {slot} {result}"]
                self.outputs += 1
        return "".join(line + "\n" for line in lines)


def module(cases):
    """The text of a module with a kernel for each case, by name."""
    entries = modes = decorations = declarations = code = ""
    for name, case in cases.items():
        kernel = Kernel(name)
        entries += f'OpEntryPoint Kernel %{name}_kernel "{name}" %ids\n'
        modes += kernel.expand(case.modes)
        decorations += kernel.expand(case.decorations)
        declarations += kernel.expand(case.globals)
        code += kernel.expand(
            "kernel=(Function void None signature) out=(FunctionParameter global) "
            f"in=(FunctionParameter global) entry=(Label) {case.variables} {INPUTS} {case.code} "
            "[Return] [FunctionEnd]")
        assert kernel.outputs == len(case.results), name
    numbers = sorted(set(re.findall(r"%([ul])(\d+)\b", modes + decorations + declarations + code)))
    constants = "".join(f"%{kind}{value} = OpConstant %{'uint' if kind == 'u' else 'ulong'} {value}\n"
                        for kind, value in numbers)
    return (HEAD + entries + modes + decorations + "OpDecorate %ids BuiltIn GlobalInvocationId\n" +
            Kernel("").expand(TYPES) + constants + declarations + code)


def piglit_test(cases, binary):
    text = f"[config]\nprogram_binary_file: {binary}\ndimensions: 1\nglobal_size: 1 0 0\n"
    for name, case in cases.items():
        results = " ".join(str(result % 2**32) for result in case.results)
        text += (f"[test]\nname: {name}\nkernel_name: {name}\n"
                 f"arg_out: 0 buffer uint[{len(case.results)}] {results}\n"
                 f"arg_in: 1 buffer uint[4] {A} {B} {0x40F00000} {0xC0000000}\n")
    return text
