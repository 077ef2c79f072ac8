add_library(test_writers STATIC EXCLUDE_FROM_ALL devices.cpp dicom.cpp heidelberg.cpp sample.cpp)
target_include_directories(test_writers PUBLIC ..)
target_link_libraries(test_writers PUBLIC ezmap_simulate PRIVATE codec_openjpeg)

add_executable(write_exports EXCLUDE_FROM_ALL write_exports.cpp)
target_link_libraries(write_exports PRIVATE test_writers)
set_target_properties(write_exports PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)

add_executable(write_trial EXCLUDE_FROM_ALL write_trial.cpp)
target_link_libraries(write_trial PRIVATE ezmap_simulate ezmap_study)
set_target_properties(write_trial PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)
