# What the readers of tables need beside the codecs.

add_library(fast_float INTERFACE)
target_include_directories(fast_float SYSTEM INTERFACE "${EZMAP_SOURCES}/fastfloat/include")
