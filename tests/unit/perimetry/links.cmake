target_sources(test_perimetry PRIVATE unit/measure/drawn_scan.cpp)
target_link_libraries(test_perimetry PRIVATE ezmap_simulate)
