ezmap_library(formats ezmap_scan)
target_link_libraries(ezmap_formats PRIVATE codec_charls fast_float codec_ljpeg codec_nifti codec_openjpeg
                      codec_pugixml codec_stb codec_tiff codec_zlib)

# The C library's iconv is wanted, but conda puts the header of GNU libiconv before its own.
if(NOT EMSCRIPTEN)
  file(GLOB header "${EZMAP_TOOLS}/env/*/sysroot/usr/include/iconv.h")
  file(CONFIGURE OUTPUT libc/iconv.h CONTENT "#include \"${header}\"\n")
  set_source_files_properties(dicom/character_set.cpp
                              PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/libc")
endif()
