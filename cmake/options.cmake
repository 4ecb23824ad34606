# What to build. Inside another project, that is by default the compiler and the runtime alone.
include(CMakeDependentOption)

# A compiler for another machine could not build this one's kernels, nor its own built-ins.
cmake_dependent_option(IOC_BUILD_COMPILER "Build the compiler; OFF builds the runtime alone" ON
                       "NOT CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(IOC_BUILD_TOOLS "Build the ioc-* tools" ${PROJECT_IS_TOP_LEVEL}
                       IOC_BUILD_COMPILER OFF)
cmake_dependent_option(IOC_BUILD_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL}
                       IOC_BUILD_COMPILER OFF)
cmake_dependent_option(IOC_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       "IOC_BUILD_TOOLS;IOC_BUILD_SAMPLES" OFF)
cmake_dependent_option(IOC_TUNE_COMPILER "Link LLVM into ioc, and lay its code out by a profile"
                       ${PROJECT_IS_TOP_LEVEL} IOC_BUILD_COMPILER OFF)
option(IOC_INSTALL "Add ioc's files to what is installed" ${PROJECT_IS_TOP_LEVEL})
option(IOC_WERROR "Treat compiler warnings as errors" OFF)
