# Stands in for CMake's own module of this name, so that a project that calls find_package(OpenCL) builds unchanged:
#
#   emcmake cmake -B build -DCMAKE_MODULE_PATH="$PWD/node_modules/cleat/dist/c-api"
#
# CLEAT_FLAGS is a list of options for `cleat emcc-flags`, such as --jspi. OpenCL_INCLUDE_DIR is the folder that holds
# Khronos's CL folder, if that is not in a usual place.

if(NOT EMSCRIPTEN)
  include("${CMAKE_ROOT}/Modules/FindOpenCL.cmake")
  return()
endif()

find_program(CLEAT_NODE node NO_CMAKE_FIND_ROOT_PATH)
foreach(step cflags libs)
  execute_process(
    COMMAND "${CLEAT_NODE}" "${CMAKE_CURRENT_LIST_DIR}/../command.js" emcc-flags --${step} --lines ${CLEAT_FLAGS}
    OUTPUT_VARIABLE cleat_${step} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" cleat_${step} "${cleat_${step}}")
endforeach()

# The system's own folder of headers cannot go on the include path, since it holds another C library.
if(NOT OpenCL_INCLUDE_DIR AND cleat_cflags MATCHES "-idirafter([^;]+)")
  set(OpenCL_INCLUDE_DIR "${CMAKE_BINARY_DIR}/opencl-headers")
  file(MAKE_DIRECTORY "${OpenCL_INCLUDE_DIR}")
  file(CREATE_LINK "${CMAKE_MATCH_1}/CL" "${OpenCL_INCLUDE_DIR}/CL" SYMBOLIC)
endif()
list(FILTER cleat_cflags EXCLUDE REGEX "^-idirafter")

if(NOT TARGET OpenCL::OpenCL)
  add_library(OpenCL::OpenCL INTERFACE IMPORTED)
  set_target_properties(OpenCL::OpenCL PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${OpenCL_INCLUDE_DIR}"
    INTERFACE_COMPILE_OPTIONS "${cleat_cflags}"
    INTERFACE_LINK_OPTIONS "${cleat_libs}")
endif()

set(OpenCL_INCLUDE_DIRS "${OpenCL_INCLUDE_DIR}")
set(OpenCL_LIBRARY OpenCL::OpenCL)
set(OpenCL_LIBRARIES OpenCL::OpenCL)
set(OpenCL_VERSION_STRING 3.0)
set(OpenCL_VERSION_MAJOR 3)
set(OpenCL_VERSION_MINOR 0)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCL REQUIRED_VARS OpenCL_INCLUDE_DIR VERSION_VAR OpenCL_VERSION_STRING)
