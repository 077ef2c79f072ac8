# One Catch2 program for each folder of tests/unit: test_scan, test_formats, ...

if(EMSCRIPTEN)
  # The amalgamated source builds in a tenth of the time; the split headers parse faster.
  set(catch "${EZMAP_SOURCES}/catch2")
  set(CATCH_CONFIG_DEFAULT_REPORTER console)
  set(CATCH_CONFIG_CONSOLE_WIDTH 80)
  configure_file("${catch}/src/catch2/catch_user_config.hpp.in" catch2/catch_user_config.hpp)
  add_library(catch_main STATIC "${catch}/extras/catch_amalgamated.cpp")
  target_include_directories(catch_main SYSTEM PUBLIC "${catch}/src" "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(catch_main PUBLIC CATCH_CONFIG_NO_POSIX_SIGNALS)
  target_compile_options(catch_main PRIVATE -O1 -w)
  # Emscripten's programs for Node are not the modules that the top package.json announces.
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/package.json" [[{"type": "commonjs"}]])
  # Tests see the caller's environment, and so its EZMAP_DATA.
  set(environment "${CMAKE_CURRENT_BINARY_DIR}/environment.js")
  file(CONFIGURE OUTPUT "${environment}" CONTENT
       "Module.preRun = () => { if (typeof ENV == 'object') Object.assign(ENV, process.env); };")
  target_link_options(catch_main INTERFACE "--pre-js=${environment}" -sNODERAWFS -sEXIT_RUNTIME -sENVIRONMENT=node
                      # The code is optimised as it is compiled; a second pass would take minutes.
                      -O1)
else()
  find_package(Catch2 3 REQUIRED)
  add_library(catch_main INTERFACE)
  target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
endif()

# The code under test is optimised; optimising the tests too would double the build's time.
add_library(unit_options INTERFACE)
target_link_libraries(unit_options INTERFACE catch_main)
target_compile_options(unit_options INTERFACE -O0)

file(GLOB support_sources CONFIGURE_DEPENDS unit/support/*.cpp)
add_library(unit_support STATIC ${support_sources})
target_include_directories(unit_support PUBLIC unit)
target_link_libraries(unit_support PUBLIC ezmap_scan catch_main)

add_subdirectory(writers)

add_custom_target(unit_tests)
foreach(folder IN LISTS EZMAP_CORE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(test_${folder} PRIVATE ezmap_${folder} unit_support unit_options)
  ezmap_precompile(test_${folder} ${folder} _tests)
  add_dependencies(unit_tests test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  include(unit/${folder}/links.cmake OPTIONAL)
endforeach()

if(NOT EMSCRIPTEN)
  add_subdirectory(fuzz)
endif()
