# Compiler settings, and the functions that make a target of a folder.

option(EZMAP_SANITIZE "Build our own code with ASan and UBSan" OFF)
set(EZMAP_WASM_LINK_LEVEL "-O2" CACHE STRING "-O1 links the page sooner, and larger")

# Libraries get the same flags in every preset, so the compiler cache builds them once. Without
# contraction, the command rounds as WebAssembly does.
add_compile_options(-O2 -ffp-contract=off)
if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -Wno-version-check)
  add_link_options(${EZMAP_WASM_LINK_LEVEL} -msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm
                   -Wno-version-check -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
else()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_link_options(-fuse-ld=lld)
  list(APPEND CMAKE_PREFIX_PATH "${EZMAP_TOOLS}/env")
  set(CMAKE_BUILD_RPATH "${EZMAP_TOOLS}/env/lib")
endif()

# fmt's package holds no library for WebAssembly, and its header-only mode doubles the build's time.
file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
namespace fmt::detail {
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
}
]])
add_library(fmt STATIC "${PROJECT_BINARY_DIR}/fmt.cpp")
target_include_directories(fmt SYSTEM PUBLIC "${EZMAP_TOOLS}/include")

add_library(ezmap_options INTERFACE)
target_link_libraries(ezmap_options INTERFACE fmt)
target_include_directories(ezmap_options INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(ezmap_options INTERFACE EZMAP_VERSION="${PROJECT_VERSION}")
target_compile_options(ezmap_options INTERFACE -Wall -Wextra -Werror -Wno-missing-field-initializers)
if(NOT EMSCRIPTEN)
  # Programs are compiled as libraries are, so that both can use one precompiled header.
  target_compile_options(ezmap_options INTERFACE -fPIC)
endif()
if(EZMAP_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(ezmap_options INTERFACE ${sanitizers} -O1 -gline-tables-only)
  target_compile_definitions(ezmap_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(ezmap_options INTERFACE ${sanitizers})
endif()

# ezmap_library(NAME [LIBRARY...]): ezmap_NAME, from every source in and below this folder.
function(ezmap_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(ezmap_${name} STATIC ${sources})
  target_link_libraries(ezmap_${name} PUBLIC ezmap_options ${ARGN})
  ezmap_precompile(ezmap_${name} ${name})
  # The fuzzer follows the branches of the libraries that parse, in the unit tests' own build.
  if(EZMAP_SANITIZE AND name MATCHES "^(formats|perimetry|study)$")
    # What -fsanitize=fuzzer-no-link stands for, which the precompiled headers would refuse.
    target_compile_options(ezmap_${name} PRIVATE
                           -fsanitize-coverage=inline-8bit-counters,indirect-calls,trace-cmp,pc-table)
  endif()
endfunction()

# ezmap_web_module(TARGET ENVIRONMENT): a module that runs in the locked page, which allows no eval.
function(ezmap_web_module target environment)
  target_link_options(${target} PRIVATE --no-entry -lembind -sMODULARIZE -sEXPORT_ES6
                      -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sENVIRONMENT=${environment})
endfunction()
