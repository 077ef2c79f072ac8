# `intake` is a library of its own, below `queue`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/session/intake/")
add_library(ezmap_session STATIC ${sources})
target_link_libraries(ezmap_session PUBLIC ezmap_options ezmap_queue ezmap_report)
