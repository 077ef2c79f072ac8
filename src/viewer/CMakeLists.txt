set(imgui "${EZMAP_SOURCES}/imgui")
set(implot "${EZMAP_SOURCES}/implot")
add_library(imgui STATIC
  "${imgui}/imgui.cpp" "${imgui}/imgui_draw.cpp" "${imgui}/imgui_tables.cpp"
  "${imgui}/imgui_widgets.cpp"
  "${imgui}/backends/imgui_impl_glfw.cpp" "${imgui}/backends/imgui_impl_opengl3.cpp"
  "${implot}/implot.cpp" "${implot}/implot_items.cpp")
target_include_directories(imgui SYSTEM PUBLIC "${imgui}" "${implot}")
target_compile_options(imgui PRIVATE -w)
target_compile_definitions(imgui PUBLIC
  IMGUI_IMPL_OPENGL_ES3 IMGUI_DEFINE_MATH_OPERATORS IMGUI_DISABLE_DEMO_WINDOWS
  IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_FILE_FUNCTIONS IMGUI_DISABLE_OBSOLETE_KEYIO IMGUI_USE_WCHAR32
  # Its hooks report each widget to ui/controls.cpp.
  IMGUI_ENABLE_TEST_ENGINE
  "ImDrawIdx=unsigned int" "IMPLOT_CUSTOM_NUMERIC_TYPES=(float)(double)")

# Each file of shaders/ becomes a string: map.frag is shaders::map_frag.
file(GLOB shader_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader_files})
set(strings "")
foreach(file IN LISTS shader_files)
  get_filename_component(name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(READ "${file}" source)
  string(APPEND strings "inline constexpr const char* ${name} = R\"glsl(${source})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/shaders.hpp
     CONTENT "#pragma once\nnamespace ezmap::shaders {\n@strings@}\n" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(viewer ${sources})
target_include_directories(viewer SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(viewer PRIVATE ezmap_session imgui)
target_link_options(viewer PRIVATE -sUSE_GLFW=3 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)
ezmap_precompile(viewer viewer)
ezmap_web_module(viewer web)
