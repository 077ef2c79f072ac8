cmake_minimum_required(VERSION 3.25)
project(EZMap VERSION 0.2.0 LANGUAGES C CXX)

if(NOT DEFINED ENV{EZMAP_TOOLS})
  message(FATAL_ERROR "Build with ./run, which fetches the compilers and libraries")
endif()
set(EZMAP_TOOLS "$ENV{EZMAP_TOOLS}")
set(EZMAP_SOURCES "${EZMAP_TOOLS}/sources")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/options.cmake)
include(cmake/precompiled.cmake)
include(cmake/codecs.cmake)
include(cmake/tables.cmake)

# Each folder links only those before it.
set(EZMAP_CORE scan formats segment measure methods stats simulate study intake report queue session)
if(EMSCRIPTEN)
  set(EZMAP_HOSTS viewer worker)
else()
  set(EZMAP_HOSTS cli)
endif()
foreach(folder IN LISTS EZMAP_CORE EZMAP_HOSTS)
  add_subdirectory(src/${folder})
endforeach()

if(EMSCRIPTEN)
  include(cmake/site.cmake)
else()
  include(cmake/install.cmake)
endif()

enable_testing()
add_subdirectory(tests)
