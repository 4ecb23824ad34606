# ioc_add_kernels(TARGET SOURCES a.cl... DEVICES cpu gpu [ARCHS ...] [SIMD ...] [OPTIONS ...] [EMBED]
#                 [NAME name])
# ioc_add_pack(TARGET RECORDING folder DEVICES cpu gpu [ARCHS ...] [SIMD ...] [OPTIONS ...] [EMBED]
#              [NAME name])
#
# Build a.ir, and TARGET.iocpack, in the current binary folder, as part of TARGET. building.md has the
# details.

# Functions keep the policies under which they were defined, whatever their caller's are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)
# When CMake rewrites a depfile for Ninja, it loses the escapes of # and $, and a kernel with such a
# path is built every time. Ninja reads ours as it is, in the versions that allow that quietly.
if(CMAKE_GENERATOR MATCHES "Ninja" AND CMAKE_VERSION VERSION_LESS 3.28)
  cmake_policy(SET CMP0116 OLD)
endif()

function(_ioc_fail message)
  message(FATAL_ERROR "${_ioc_command}: ${message}")
endfunction()

# Reads the caller's arg_* variables.
function(_ioc_check_arguments inputs)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    _ioc_fail("unexpected '${word}'; the target's name is followed by ${inputs}, DEVICES, ARCHS, \
SIMD, OPTIONS, NAME or EMBED")
  elseif(NOT DEFINED arg_TARGET)
    _ioc_fail("the first argument must be a target's name")
  elseif(inputs STREQUAL "SOURCES" AND "${arg_SOURCES}" STREQUAL "")
    _ioc_fail("SOURCES must name at least one file")
  elseif(DEFINED arg_NAME AND "${arg_SOURCES}" MATCHES ";")
    _ioc_fail("NAME needs exactly one source")
  elseif("DEVICES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    _ioc_fail("DEVICES needs cpu, gpu or both")
  endif()
  foreach(device IN LISTS arg_DEVICES)
    if(NOT device MATCHES "^([Cc][Pp][Uu]|[Gg][Pp][Uu])$")
      _ioc_fail("DEVICES takes cpu and gpu, not '${device}'")
    endif()
  endforeach()
  if("${arg_OPTIONS}${arg_SOURCES}" MATCHES "\n")
    _ioc_fail("a build rule cannot hold the line break in SOURCES or OPTIONS")
  endif()
endfunction()

# With no compiler in this build, as when cross-compiling, this machine's own is used.
function(_ioc_find_compiler result)
  if(TARGET ioc::ioc)
    set(${result} $<TARGET_FILE:ioc::ioc> PARENT_SCOPE)
    return()
  endif()
  find_program(IOC_EXECUTABLE ioc NO_CMAKE_FIND_ROOT_PATH DOC "The ioc that compiles kernels")
  if(NOT IOC_EXECUTABLE)
    _ioc_fail("this build makes no compiler, and there is no ioc on PATH; set IOC_EXECUTABLE")
  endif()
  set(${result} "${IOC_EXECUTABLE}" PARENT_SCOPE)
endfunction()

function(_ioc_find_sources result names)
  set(paths "")
  foreach(name IN LISTS names)
    get_filename_component(path "${name}" ABSOLUTE)
    get_filename_component(built "${name}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_source_file_property(is_generated "${built}" GENERATED)
    if(NOT EXISTS "${path}" AND (is_generated OR EXISTS "${built}"))
      set(path "${built}")
    elseif(NOT EXISTS "${path}")
      _ioc_fail("cannot find '${path}', and no earlier rule generates it")
    elseif(IS_DIRECTORY "${path}")
      _ioc_fail("'${path}' is a folder, not a source file")
    endif()
    list(APPEND paths "${path}")
  endforeach()
  list(REMOVE_DUPLICATES paths)
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# The name of a source's outputs: `k` for k.cl, but `a/k` and `b/k` if there are two of that name.
function(_ioc_name_outputs result source sources)
  cmake_path(GET source STEM LAST_ONLY stem)
  cmake_path(GET source PARENT_PATH common)
  foreach(other IN LISTS sources)
    cmake_path(GET other STEM LAST_ONLY other_stem)
    while(other_stem STREQUAL stem)
      cmake_path(IS_PREFIX common "${other}" is_shared)
      if(is_shared)
        break()
      endif()
      cmake_path(GET common PARENT_PATH common)
    endwhile()
  endforeach()
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${common}" OUTPUT_VARIABLE name)
  cmake_path(REMOVE_EXTENSION name LAST_ONLY)
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# Makes the value of -bo, in which each of `options` is one word, whatever it holds.
function(_ioc_quote_options result options)
  set(text "")
  set(previous "")
  foreach(option IN LISTS options)
    # A depfile's relative paths would be taken to start from the binary folder.
    if(previous STREQUAL "-I" AND option MATCHES "^[^/$]")
      set(option "${CMAKE_CURRENT_SOURCE_DIR}/${option}")
    elseif(option MATCHES "^-I([^/$].*)")
      set(option "-I${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_1}")
    endif()
    set(previous "${option}")

    # A last backslash would escape the closing quote, or a space after it, but not a tab.
    set(end "")
    if(option MATCHES "^(.*[^\\])(\\\\+)$")
      set(option "${CMAKE_MATCH_1}")
      set(end "${CMAKE_MATCH_2}\t")
    endif()
    string(REPLACE "\"" "\\\"" option "${option}")
    # CMake would leave $(NAME) for make to expand.
    string(REPLACE "$(" "$\"\"(" option "${option}")
    if(option MATCHES "\\$<")
      # A generator expression may give any number of words.
      set(words "$<JOIN:$<1:${option}>,\" \">")
      string(APPEND text " $<$<NOT:$<STREQUAL:${words},>>:\"${words}\">")
    elseif(NOT option STREQUAL "")
      string(APPEND text " \"${option}\"${end}")
    endif()
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Makes the target if there is none, and checks that it can take what it will be given.
function(_ioc_prepare_target target embed)
  if(NOT TARGET ${target} AND embed)
    add_library(${target} STATIC)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  elseif(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(is_imported OR aliased)
    _ioc_fail("'${target}' is an imported target or an alias, which cannot be given kernels")
  elseif(embed AND type MATCHES "UTILITY|INTERFACE")
    _ioc_fail("EMBED needs a program or a compiled library, which '${target}' is not")
  elseif(embed AND NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
    _ioc_fail("EMBED needs the project to enable C or CXX")
  endif()
endfunction()

# NAME.ir in the current binary folder, or in `own_folder` if another target has taken that.
function(_ioc_claim_binary result target source name own_folder)
  get_property(taken DIRECTORY PROPERTY _IOC_BINARIES)
  get_property(owned TARGET ${target} PROPERTY IOC_BINARIES)
  set(binary "${CMAKE_CURRENT_BINARY_DIR}/${name}.ir")
  if(binary IN_LIST taken AND NOT binary IN_LIST owned)
    set(binary "${own_folder}/${name}.ir")
    message(STATUS "ioc: another target has ${name}.ir, so ${target} gets ${binary}")
  endif()
  if(binary IN_LIST owned)
    _ioc_fail("'${source}' would give '${target}' a second ${name}.ir; rename it, or list both \
in one call if their folders differ")
  endif()
  set_property(DIRECTORY APPEND PROPERTY _IOC_BINARIES "${binary}")
  set_property(TARGET ${target} APPEND PROPERTY IOC_BINARIES "${binary}")
  set(${result} "${binary}" PARENT_SCOPE)
endfunction()

# Adds NAME_ir.c to the target, and returns it and its header.
function(_ioc_claim_array result target source name own_folder)
  string(REGEX REPLACE "[ -/:-@[-`{-~]+" "_" stem "${name}")
  string(REGEX REPLACE "^_" "" stem "${stem}")
  set(files "${own_folder}/${stem}.c" "${own_folder}/${stem}.h")
  get_property(taken TARGET ${target} PROPERTY _IOC_ARRAYS)
  if(stem IN_LIST taken)
    _ioc_fail("'${source}' would give '${target}' a second array ioc_${stem}; rename it")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY _IOC_ARRAYS "${stem}")

  target_sources(${target} PRIVATE ${files})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${own_folder}>")
  set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  if(NOT CMAKE_C_COMPILER_LOADED)
    set_source_files_properties("${own_folder}/${stem}.c" TARGET_DIRECTORY ${target}
                                PROPERTIES LANGUAGE CXX)
  endif()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Rules belong to the folder that makes them, which need not be the target's, so each call gets a
# target of its own.
function(_ioc_name_rules result target)
  set(rules ${target}.kernels)
  set(count 1)
  while(TARGET ${rules})
    math(EXPR count "${count} + 1")
    set(rules ${target}.kernels${count})
  endwhile()
  set(${result} ${rules} PARENT_SCOPE)
endfunction()

# `outputs` is a binary, and perhaps its C file and header. `targets` are those that hold the rule.
function(_ioc_add_rule compiler flags build_options source outputs targets)
  # Ninja knows an output only by its path from the top folder.
  cmake_policy(GET CMP0116 rewriting)
  set(base "${CMAKE_CURRENT_BINARY_DIR}")
  if(rewriting STREQUAL "OLD")
    set(base "${CMAKE_BINARY_DIR}")
  endif()
  set(folders "")
  foreach(output IN LISTS outputs)
    cmake_path(GET output PARENT_PATH folder)
    list(APPEND folders "${folder}")
    cmake_path(IS_PREFIX base "${output}" is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH output BASE_DIRECTORY "${base}")
    endif()
    if(output MATCHES "\\.ir$")
      list(APPEND flags "-ir=${output}")
    elseif(output MATCHES "\\.c$")
      list(APPEND flags "-embed=${output}")
    endif()
  endforeach()

  # For make, CMake adds each depfile to what it read before, so a header that is no longer used
  # would force a build for ever once it was deleted.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    list(TRANSFORM targets REPLACE ".+"
         "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/\\0.dir/compiler_depend.internal")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f ${targets})
  endif()

  list(GET outputs 0 binary)
  cmake_path(RELATIVE_PATH binary BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE shown)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND "${compiler}" ${flags} "-bo=${build_options}" "-input=${source}" "-depfile=${binary}.d"
    ${forget}
    DEPENDS "${source}" "${compiler}"
    DEPFILE "${binary}.d"
    WORKING_DIRECTORY "${base}"
    COMMENT "Building OpenCL binary ${shown}"
    VERBATIM)
endfunction()

# What both commands do once they have parsed their arguments. Sets compiler, build_options and flags.
macro(_ioc_begin inputs)
  if(NOT DEFINED arg_TARGET AND DEFINED arg_UNPARSED_ARGUMENTS)
    list(POP_FRONT arg_UNPARSED_ARGUMENTS arg_TARGET)
    if(arg_UNPARSED_ARGUMENTS STREQUAL "")
      unset(arg_UNPARSED_ARGUMENTS)
    endif()
  endif()
  # A quoted list of these means what an unquoted one does.
  foreach(keyword SOURCES DEVICES ARCHS SIMD)
    string(REPLACE [[\;]] ";" arg_${keyword} "${arg_${keyword}}")
  endforeach()
  _ioc_check_arguments(${inputs})
  _ioc_find_compiler(compiler)
  _ioc_quote_options(build_options "${arg_OPTIONS}")
  _ioc_prepare_target(${arg_TARGET} ${arg_EMBED})

  set(flags -q)
  if(WIN32)
    list(APPEND flags -targetos=windows)
  endif()
  set(keywords DEVICES ARCHS SIMD)
  set(names device arch simd)
  foreach(keyword name IN ZIP_LISTS keywords names)
    list(JOIN arg_${keyword} "," values)
    if(NOT values STREQUAL "")
      list(APPEND flags "-${name}=${values}")
    endif()
  endforeach()
endmacro()

function(ioc_add_kernels)
  set(_ioc_command ioc_add_kernels)
  cmake_parse_arguments(PARSE_ARGV 0 arg "EMBED" "TARGET;NAME" "SOURCES;DEVICES;ARCHS;SIMD;OPTIONS")
  _ioc_begin(SOURCES)
  _ioc_find_sources(sources "${arg_SOURCES}")
  _ioc_name_rules(rules ${arg_TARGET})
  set(own_folder "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}.ioc")
  set(binaries "")
  foreach(source IN LISTS sources)
    _ioc_name_outputs(name "${source}" "${sources}")
    if(DEFINED arg_NAME)
      set(name "${arg_NAME}")
    endif()
    _ioc_claim_binary(binary ${arg_TARGET} "${source}" "${name}" "${own_folder}")
    set(array "")
    if(arg_EMBED)
      _ioc_claim_array(array ${arg_TARGET} "${source}" "${name}_ir" "${own_folder}")
    endif()
    set(outputs "${binary}" ${array})
    _ioc_add_rule("${compiler}" "${flags}" "${build_options}" "${source}" "${outputs}"
                  "${rules};${arg_TARGET}")
    list(APPEND binaries "${binary}")
  endforeach()
  add_custom_target(${rules} DEPENDS ${binaries})
  add_dependencies(${arg_TARGET} ${rules})
endfunction()

# A manifest is named after all that it refers to, so its rule need not list those files.
function(ioc_add_pack)
  set(_ioc_command ioc_add_pack)
  cmake_parse_arguments(PARSE_ARGV 0 arg "EMBED" "TARGET;NAME;RECORDING" "DEVICES;ARCHS;SIMD;OPTIONS")
  _ioc_begin(RECORDING)
  get_filename_component(recording "${arg_RECORDING}" ABSOLUTE)
  file(GLOB manifests CONFIGURE_DEPENDS "${recording}/*.manifest")
  if(NOT DEFINED arg_RECORDING OR manifests STREQUAL "")
    _ioc_fail("RECORDING must name a folder that 'ioc-trace -record' has filled")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${arg_TARGET})
  endif()

  set(own_folder "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}.ioc")
  set(parts "")
  set(listed "")
  foreach(manifest IN LISTS manifests)
    cmake_path(GET manifest STEM program)
    set(part "${arg_NAME}.${program}.iocpack")
    file(GLOB notes "${recording}/${program}.launches")
    add_custom_command(
      OUTPUT "${own_folder}/${part}"
      COMMAND "${compiler}" -cmd=pack ${flags} "-bo=${build_options}" "-input=${manifest}" "-ir=${part}"
      DEPENDS "${manifest}" ${notes} "${compiler}"
      WORKING_DIRECTORY "${own_folder}"
      COMMENT "Building OpenCL program ${program}"
      VERBATIM)
    list(APPEND parts "${own_folder}/${part}")
    string(APPEND listed "\"-input=${part}\"\n")
  endforeach()
  # It changes when a program is removed too.
  file(CONFIGURE OUTPUT "${own_folder}/${arg_NAME}.parts" CONTENT "${listed}" @ONLY)

  set(pack "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.iocpack")
  set(array "")
  set(embedding "")
  if(arg_EMBED)
    _ioc_claim_array(array ${arg_TARGET} "${recording}" "${arg_NAME}_pack" "${own_folder}")
    list(GET array 0 embedding)
    string(PREPEND embedding -embed=)
  endif()
  add_custom_command(
    OUTPUT "${pack}" ${array}
    COMMAND "${compiler}" -cmd=merge "@${arg_NAME}.parts" "-ir=${pack}" ${embedding}
    DEPENDS ${parts} "${own_folder}/${arg_NAME}.parts"
    WORKING_DIRECTORY "${own_folder}"
    COMMENT "Building OpenCL pack ${arg_NAME}.iocpack"
    VERBATIM)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY IOC_BINARIES "${pack}")
  _ioc_name_rules(rules ${arg_TARGET})
  add_custom_target(${rules} DEPENDS "${pack}")
  add_dependencies(${arg_TARGET} ${rules})
endfunction()

cmake_policy(POP)
