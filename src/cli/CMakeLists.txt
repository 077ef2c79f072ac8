find_package(Threads REQUIRED)
find_library(ONNXRUNTIME onnxruntime REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ezmap ${sources})
set_target_properties(ezmap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# CLI11, indicators and cpp-httplib are headers, used without their optional libraries.
target_include_directories(ezmap SYSTEM PRIVATE "${EZMAP_TOOLS}/env/include"
                           "${EZMAP_TOOLS}/env/include/onnxruntime/core/session")
target_link_libraries(ezmap PRIVATE ezmap_intake ezmap_report ezmap_methods ezmap_simulate ${ONNXRUNTIME} Threads::Threads ${CMAKE_DL_LIBS})
ezmap_precompile(ezmap cli)
# These two are nearly all library code, which is slow to optimise and never in a hurry.
set_source_files_properties(command_line.cpp commands/serve_command.cpp PROPERTIES COMPILE_OPTIONS -O0
                            SKIP_PRECOMPILE_HEADERS ON)

# The build folder is laid out as an installation is.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/ezmap" "${PROJECT_BINARY_DIR}/lib")
file(CREATE_LINK "${EZMAP_TOOLS}/env/lib" "${PROJECT_BINARY_DIR}/lib/ezmap" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/models" "${PROJECT_BINARY_DIR}/share/ezmap/models" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/build/site" "${PROJECT_BINARY_DIR}/share/ezmap/site" SYMBOLIC)
