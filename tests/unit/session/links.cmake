target_sources(test_session PRIVATE unit/study/island.cpp)
target_link_libraries(test_session PRIVATE ezmap_simulate)
