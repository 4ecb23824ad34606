"""Describes the OpenCL API from the system's headers: generate_api.py CL_FOLDER OUTPUT_FOLDER.

Writes api_ids.h and api_tables.c, which fill in api.h, and api_entries.c, the layer's entry points.
The headers give names, types and constants. The tables here add what C cannot say: how long an
array is, and what type a query returns.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

HEADERS = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")

HANDLES = {
    "cl_platform_id": "PLATFORM", "cl_device_id": "DEVICE", "cl_context": "CONTEXT",
    "cl_command_queue": "QUEUE", "cl_mem": "BUFFER", "cl_sampler": "SAMPLER",
    "cl_program": "PROGRAM", "cl_kernel": "KERNEL", "cl_event": "EVENT",
    "image": "IMAGE", "pipe": "PIPE", "svm": "SVM",
}

# Types that are neither handles, nor numbers, nor named by a heading in cl.h: form and C type.
FORMS = {
    "pointer": ("POINTER", "void *"), "text": ("TEXT", "char"), "bytes": ("BYTES", "char"),
    "answer": ("ANSWER", "char"), "kernel_arg": ("KERNEL_ARG", "char"),
    "error": ("ERROR", "cl_int"), "void": ("VOID", "char"), "cl_int": ("SIGNED", "cl_int"),
    "cl_GLint": ("SIGNED", "cl_int"), "cl_version": ("VERSION", "cl_version"),
    "cl_name_version": ("NAME_VERSION", "cl_name_version"),
    "cl_image_format": ("IMAGE_FORMAT", "cl_image_format"),
    "cl_image_desc": ("IMAGE_DESC", "cl_image_desc"),
}

# Lists of keys and values, with the type of their keys.
PROPERTY_KEYS = {
    "cl_context_properties": "cl_context_properties", "cl_queue_properties": "cl_command_queue_info",
    "cl_sampler_properties": "cl_sampler_info", "cl_mem_properties": "", "cl_pipe_properties": "",
    "cl_egl_image_properties_khr": "",
}

# cl_ext.h has no headings, so its constants are sorted by name.
EXTENSION_PREFIXES = {
    "CL_DEVICE_": "cl_device_info", "CL_PLATFORM_": "cl_platform_info",
    "CL_QUEUE_": "cl_command_queue_info",
}

# The length of an array: a number, or the first of these parameters that the function has.
LENGTHS = {
    r"event_wait_list": "num_events_in_wait_list",
    r"event_list": "num_events",
    r"platforms|devices|out_devices|device_list|image_formats": "num_entries num_devices",
    r"lengths|binaries|binary_status|strings": "count num_devices",
    r"input_headers|header_include_names": "num_input_headers",
    r"input_programs": "num_input_programs",
    r"kernels": "num_kernels",
    r"mem_objects|mem_list|args_mem_loc": "num_mem_objects num_objects",
    r"svm_pointers|sizes": "num_svm_pointers",
    r"(global|local)_work_\w+": "work_dim",
    r"(\w+_)?origin|region": "3",
    r"param_value": "param_value_size",
    r"input_value": "input_value_size",
    r"arg_value": "arg_size",
    r"spec_value": "spec_size",
    r"pattern": "pattern_size",
    r"fill_color": "16",
    r"buffer_create_info": "2",
}

# What a void pointer points to, where we look.
POINTEES = {
    "param_value": "answer", "input_value": "size_t", "arg_value": "kernel_arg",
    "spec_value": "bytes", "pattern": "bytes", "fill_color": "bytes", "buffer_create_info": "size_t",
}

# The type of a query's answer or a property's value, by its name less CL_; the first match wins.
# Any other is an unsigned number.
ANSWERS = {
    r"KERNEL_ARG_ADDRESS_QUALIFIER": "cl_kernel_arg_address_qualifier",
    r"KERNEL_ARG_ACCESS_QUALIFIER": "cl_kernel_arg_access_qualifier",
    r"KERNEL_ARG_TYPE_QUALIFIER": "cl_kernel_arg_type_qualifier",
    r"\w+_NUMERIC_VERSION(_KHR)?": "cl_version",
    r"\w+_WITH_VERSION(_KHR)?|DEVICE_OPENCL_C_(ALL_VERSIONS|FEATURES)": "cl_name_version",
    r"\w+_(PROFILE|VERSION|VERSIONS|NAMES?|VENDOR|EXTENSIONS|VERSION_PASSED|SUFFIX_KHR|NAME_AMD)"
    r"|DEVICE_BUILT_IN_KERNELS|PROGRAM_(SOURCE|BUILD_OPTIONS|BUILD_LOG)|KERNEL_ATTRIBUTES": "text",
    r"(DEVICE|CONTEXT)_PLATFORM": "cl_platform_id",
    r"(CONTEXT|PROGRAM)_DEVICES|QUEUE_DEVICE|DEVICE_PARENT_DEVICE": "cl_device_id",
    r"(QUEUE|MEM|SAMPLER|PROGRAM|KERNEL|EVENT)_CONTEXT": "cl_context",
    r"EVENT_COMMAND_QUEUE|QUEUE_DEVICE_DEFAULT": "cl_command_queue",
    r"MEM_ASSOCIATED_MEMOBJECT|IMAGE_BUFFER": "cl_mem",
    r"KERNEL_PROGRAM": "cl_program",
    r"MEM_HOST_PTR|PROGRAM_BINARIES|KERNEL_EXEC_INFO_SVM_PTRS": "pointer",
    r"PROGRAM_IL|\w+_[UL]UID_KHR": "bytes",
    r"DEVICE_TYPE": "cl_device_type",
    r"\w+_FP_CONFIG": "cl_device_fp_config",
    r"DEVICE_GLOBAL_MEM_CACHE_TYPE": "cl_device_mem_cache_type",
    r"DEVICE_LOCAL_MEM_TYPE": "cl_device_local_mem_type",
    r"DEVICE_EXECUTION_CAPABILITIES": "cl_device_exec_capabilities",
    r"(DEVICE_)?QUEUE_(ON_\w+_)?PROPERTIES": "cl_command_queue_properties",
    r"DEVICE_PARTITION_(PROPERTIES|TYPE)": "cl_device_partition_property",
    r"DEVICE_PARTITION_AFFINITY_DOMAIN": "cl_device_affinity_domain",
    r"DEVICE_SVM_CAPABILITIES": "cl_device_svm_capabilities",
    r"DEVICE_ATOMIC_\w+_CAPABILITIES": "cl_device_atomic_capabilities",
    r"DEVICE_DEVICE_ENQUEUE_CAPABILITIES": "cl_device_device_enqueue_capabilities",
    r"CONTEXT_PROPERTIES": "cl_context_properties_list",
    r"QUEUE_PROPERTIES_ARRAY": "cl_queue_properties_list",
    r"SAMPLER_PROPERTIES": "cl_sampler_properties_list",
    r"(MEM|PIPE)_PROPERTIES": "cl_mem_properties_list",
    r"MEM_TYPE": "cl_mem_object_type",
    r"MEM_FLAGS": "cl_mem_flags",
    r"IMAGE_FORMAT": "cl_image_format",
    r"SAMPLER_ADDRESSING_MODE": "cl_addressing_mode",
    r"SAMPLER_(MIP_)?FILTER_MODE": "cl_filter_mode",
    r"PROGRAM_BUILD_STATUS": "cl_build_status",
    r"PROGRAM_BINARY_TYPE": "cl_program_binary_type",
    r"EVENT_COMMAND_TYPE": "cl_command_type",
    r"EVENT_COMMAND_EXECUTION_STATUS": "execution_status",
    r"\w+_(SUPPORT|AVAILABLE|ENDIAN_LITTLE|UNIFIED_MEMORY|USER_SYNC|NORMALIZED_COORDS|PRESENT"
    r"|USES_SVM_POINTER|FORWARD_PROGRESS|FINE_GRAIN_SYSTEM)": "cl_bool",
}


@dataclass
class Parameter:
    declaration: str
    name: str
    base: str  # its type less const and stars
    stars: int
    constant: bool


@dataclass
class Function:
    name: str
    returns: str
    parameters: list[Parameter]

    def index(self, pattern: str) -> int:
        """The position of the first parameter whose name matches, or -1."""
        return next((i for i, each in enumerate(self.parameters)
                     if re.fullmatch(pattern, each.name)), -1)


def look_up(table: dict[str, str], name: str) -> str:
    return next((value for pattern, value in table.items() if re.fullmatch(pattern, name)), "")


def read_parameter(text: str) -> Parameter:
    if callback := re.search(r"\(\s*\*\s*(\w+)\)", text):
        return Parameter(text, callback[1], "callback", 1, True)
    *words, name = re.findall(r"\w+", text)
    return Parameter(text, name, words[-1], text.count("*") + text.count("["), "const" in words)


def read_functions(folder: Path) -> list[Function]:
    """The functions that the loader dispatches and that exist on this system."""
    dispatched = re.findall(r"^ +cl\w+[\s*]+(cl\w+);", (folder / "cl_icd.h").read_text(), re.M)
    text = "".join((folder / name).read_text() for name in HEADERS)
    text = re.sub(r"/\*.*?\*/|\bCL_(API_\w+|CALLBACK)\b", " ", text, flags=re.S)
    functions = {}
    for returns, name, inside in re.findall(r"\bextern\s+([\w\s*]+?)\s*\b(cl[A-Z]\w+)\(([^;]*)\)\s*;", text):
        if name in dispatched:
            parts = re.split(r",\s*(?![^()]*\))", " ".join(inside.split()))
            functions[name] = Function(name, returns,
                                       [read_parameter(part) for part in parts if part != "void"])
    return list(functions.values())


def read_constants(folder: Path) -> tuple[dict[str, dict[str, str]], set[str]]:
    """Returns each type's constants, with their values, and the types that are bit fields."""
    groups: dict[str, dict[str, str]] = {}
    bit_fields = set()
    text = (folder / "cl.h").read_text().replace("command execution status", "execution_status")
    sections = re.split(r"^/\* (cl_\w+|execution_status)(.*)\*/$", text, flags=re.M)
    for name, remark, body in zip(sections[1::3], sections[2::3], sections[3::3]):
        groups[name] = dict(re.findall(r"^#define (CL_\w+) +(-?\d\w*|\(1 << \d+\))", body, re.M))
        if "bitfield" in remark or any("<<" in value for value in groups[name].values()):
            bit_fields.add(name)
    extensions = (folder / "cl_ext.h").read_text()
    for prefix, group in EXTENSION_PREFIXES.items():
        for name, value in re.findall(rf"^#define ({prefix}\w+) +(0x[1-4]\w{{3}})\b", extensions, re.M):
            groups[group].setdefault(name, value)
    groups["cl_svm_mem_flags"] = groups["cl_mem_flags"]
    bit_fields.add("cl_svm_mem_flags")
    return groups, bit_fields


class Types:
    """Writes the definition of each type when it is first named."""

    def __init__(self, folder: Path) -> None:
        self.groups, self.bit_fields = read_constants(folder)
        self.definitions: dict[str, str] = {}

    def address(self, name: str) -> str:
        if name not in self.definitions:
            self.definitions[name] = ""
            self.definitions[name] = f"const struct api_type api_{name} = {{{self.fields(name)}}};"
        return f"&api_{name}"

    def constants(self, group: str) -> str:
        rows = []
        for name, value in self.groups.get(group, {}).items():
            holds = look_up(ANSWERS, name[3:]) if re.search("_info$|context_prop", group) else ""
            rows.append(f'\n    {{"{name}", {value}, {self.address(holds) if holds else "NULL"}}},')
        return f".constants = (const struct api_constant[]){{{''.join(rows)} {{0}}}}"

    def fields(self, name: str) -> str:
        if name in HANDLES:
            return f".form = API_HANDLE, .size = sizeof(void *), .kind = KIND_{HANDLES[name]}"
        if name in FORMS:
            return ".form = API_{}, .size = sizeof({})".format(*FORMS[name])
        if name.endswith("_list"):
            listed = name.removesuffix("_list")
            return (f".form = API_PROPERTIES, .size = sizeof({listed}), "
                    + self.constants(PROPERTY_KEYS[listed]))
        if name in self.groups:
            form = "API_FLAGS" if name in self.bit_fields else "API_ENUM"
            c_type = "cl_int" if name == "execution_status" else name
            return f".form = {form}, .size = sizeof({c_type}), {self.constants(name)}"
        return f".form = API_UNSIGNED, .size = sizeof({name})"


def describe_parameter(function: Function, parameter: Parameter) -> tuple[str, dict[str, object]]:
    """Returns the type of the parameter, or of what it points to, and its other fields."""
    name, base = parameter.name, parameter.base
    length = look_up(LENGTHS, name).split()
    counted_at = next((at for at in map(function.index, length) if at >= 0), -1)
    fixed = int(length[0]) if length and length[0].isdigit() else 0

    if not parameter.stars:
        if name in ("execution_status", "command_exec_callback_type"):
            return "execution_status", {}
        return ("pointer" if re.match("CLegl|cl_GLsync", base) else base), {}
    if (function.name, name) == ("clSVMFree", "svm_pointer"):
        return "svm", {}
    if base == "char" and parameter.constant and name != "binaries":
        if parameter.stars == 1:
            return "text", {"passing": "API_IN", "extent": "API_STRING"}
        return "text", {"passing": "API_IN", "extent": "API_STRINGS", "count": counted_at}
    if name.endswith("properties") and parameter.constant:
        if base in PROPERTY_KEYS:
            return base + "_list", {"passing": "API_IN", "extent": "API_PAIRS"}
        return base, {"passing": "API_IN", "extent": "API_TERMINATED"}

    is_input = parameter.constant or name == "svm_pointers"
    fields: dict[str, object] = {"passing": "API_IN" if is_input else "API_OUT"}
    if parameter.stars == 2:
        base = "svm" if function.name == "clEnqueueSVMFree" else "pointer"
    elif base in ("void", "callback"):
        if name not in POINTEES or not (fixed or counted_at >= 0):
            return "pointer", {}
        base = POINTEES[name]
    elif base == "cl_int":
        base = "error"
    if counted_at < 0:
        return base, fields | {"extent": "API_FIXED", "count": fixed or 1}
    in_bytes = function.parameters[counted_at].name.endswith("_size")
    return base, fields | {"extent": "API_SIZED" if in_bytes else "API_COUNTED", "count": counted_at}


def result_type(function: Function) -> str:
    if function.name == "clSVMAlloc":
        return "svm"
    if function.returns == "cl_mem":
        return look_up({r".*(Image|Texture|Renderbuffer).*": "image", r".*Pipe": "pipe"},
                       function.name) or "cl_mem"
    return {"cl_int": "error", "void *": "pointer"}.get(function.returns, function.returns)


def role(function: Function) -> str:
    if function.name.startswith("clEnqueue") and function.index("event") >= 0:
        return "ENQUEUE"
    return look_up({r"cl(Create|Clone|Link|SVMAlloc).*": "CREATE", r"clRetain.*": "RETAIN",
                    r"cl(Release.*|SVMFree)": "RELEASE"}, function.name) or "OTHER"


def describe_function(function: Function, types: Types) -> str:
    rows, filled_at = [], -1
    for at, parameter in enumerate(function.parameters):
        type_name, fields = describe_parameter(function, parameter)
        if fields.get("passing") == "API_OUT" and re.match("num_|param_value_size_ret", parameter.name):
            filled_at = at
        rest = "".join(f", .{field} = {value}" for field, value in fields.items())
        rows.append(f'\n        {{.name = "{parameter.name}", .type = {types.address(type_name)}{rest}}},')
    positions = [function.index(name) for name in ("errcode_ret", "event", r"blocking_\w+", "param_name")]
    return (f'    {{"{function.name}", API_{role(function)}, {types.address(result_type(function))}, '
            f"{', '.join(map(str, positions))}, {filled_at}, {len(rows)}, "
            f"(const struct api_parameter[]){{{''.join(rows) or '{0}'}}}}},")


def entry_points(function: Function) -> str:
    """One function that the loader calls, and one that passes the call on to the driver."""
    name, parameters = function.name, function.parameters
    words = ", ".join(f"(uintptr_t){each.name}" for each in parameters) or "0"
    arguments = ", ".join(f"({'void *' if each.stars else each.base})args[{i}]"
                          for i, each in enumerate(parameters))
    forward = f"driver.{name}({arguments})"
    returns_nothing = function.returns == "void"
    return f"""
static {function.returns} enter_{name}({", ".join(each.declaration for each in parameters) or "void"})
{{
    const uintptr_t words[] = {{{words}}};
    {"" if returns_nothing else f"return ({function.returns})"}layer_call(API_{name}, words);
}}

static uintptr_t forward_{name}(const uintptr_t *args)
{{
    (void)args;
    return {f"{forward}, 0" if returns_nothing else f"(uintptr_t){forward}"};
}}"""


def write(path: Path, *lines: str) -> None:
    path.write_text("\n".join(["/* Written by generate_api.py. */", *lines, ""]))


def main() -> None:
    folder, output = Path(sys.argv[1]), Path(sys.argv[2])
    functions, types = read_functions(folder), Types(folder)
    rows = [describe_function(function, types) for function in functions]
    for name in ("cl_channel_order", "cl_channel_type"):
        types.address(name)
    write(output / "api_ids.h", "enum api_id {", *(f"    API_{each.name}," for each in functions),
          "    API_COUNT\n};", "enum {",
          f"    API_MOST_PARAMETERS = {max(len(each.parameters) for each in functions)}\n}};",
          *(f"extern const struct api_type api_{name};" for name in types.definitions))
    write(output / "api_tables.c", '#include "tools/trace/api.h"', *types.definitions.values(),
          "const struct api_function api_functions[] = {", *rows, "};")
    write(output / "api_entries.c", '#include "tools/trace/layer/layer.h"',
          *map(entry_points, functions), "const cl_icd_dispatch layer_entries = {",
          *(f"    .{each.name} = enter_{each.name}," for each in functions), "};",
          "uintptr_t (*const layer_forwarders[])(const uintptr_t *args) = {",
          *(f"    forward_{each.name}," for each in functions), "};")


if __name__ == "__main__":
    main()
