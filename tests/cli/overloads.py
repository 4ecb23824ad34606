"""Kernels that call the built-ins of OpenCL C 1.2, for the tests of the GPU back ends."""

import re

EXTENSIONS = ["fp64", "3d_image_writes", "int64_base_atomics", "int64_extended_atomics"] + [
    f"{space}_int32_{kind}_atomics" for space in ("global", "local") for kind in ("base", "extended")]
HANDLE = re.compile(r"image\dd|sampler_t")


class Overloads:
    """To be mixed into an IocTest."""

    def declarations(self):
        """The result, name and parameter types of each overload in Clang's opencl-c.h."""
        self.write("empty.cl", "")
        header = self.llvm_tool(
            "clang", "--target=spir64", "-cl-std=CL1.2", "-cl-no-stdinc", "-Xclang",
            "-cl-ext=-all," + ",".join("+cl_khr_" + name for name in EXTENSIONS),
            "-Xclang", "-finclude-default-header", "-E", "-P", "empty.cl")
        header = re.sub(r"__attribute__\(\((\w+)\)\)", r"@\1", header)
        for result, name, parameters in re.findall(
                r"^([\w @]*@overloadable[\w @]*?) (\w+) ?\(([^()]*)\);", header, re.MULTILINE):
            types = [] if parameters in ("", "void") else parameters.split(",")
            types = [re.match(r".*\*|\s*(?:const |unsigned |\w+_only )*\w+", kind, re.S)[0].strip()
                     for kind in types]
            yield re.sub(r"@\w+", "", result).strip(), name, types

    @staticmethod
    def call(result, name, types, handles):
        """A call whose operands and result are in volatile memory, so that all of it stays."""
        def operand(index, kind):
            if HANDLE.search(kind):
                return handles.setdefault(kind, f"h{len(handles)}")
            if "event_t" in kind:
                return "&event" if "*" in kind else "event"
            return f"*({kind} volatile global *)(memory + {128 * index})"

        text = f"{name}({', '.join(operand(*each) for each in enumerate(types))});\n"
        return text if result in ("void", "event_t") else f"*(volatile global {result} *)memory = {text}"

    def program(self, declarations, per_kernel=20):
        for first in range(0, len(declarations), per_kernel):
            handles = {}
            body = "".join(self.call(*each, handles) for each in declarations[first:first + per_kernel])
            formal = "".join(f", {kind} {name}" for kind, name in handles.items())
            yield f"kernel void k{first}(global char *memory{formal}) {{ event_t event = 0;\n{body}}}\n"
