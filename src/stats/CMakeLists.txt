ezmap_library(stats ezmap_scan)
target_include_directories(ezmap_stats SYSTEM PRIVATE "${EZMAP_SOURCES}/eigen")
# Without vector instructions, the command rounds as WebAssembly does.
target_compile_definitions(ezmap_stats PRIVATE EIGEN_DONT_VECTORIZE EIGEN_MPL2_ONLY EIGEN_NO_IO)
