ezmap_library(report ezmap_formats ezmap_measure ezmap_study ezmap_stats)
target_link_libraries(ezmap_report PRIVATE codec_haru codec_stb)
set_source_files_properties(drawing/fonts.cpp PROPERTIES COMPILE_OPTIONS
                            "--embed-dir=${EZMAP_TOOLS}/env/fonts;-Wno-c23-extensions")
