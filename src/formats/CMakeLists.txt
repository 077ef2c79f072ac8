ezmap_library(formats ezmap_scan)
target_link_libraries(ezmap_formats PRIVATE codec_charls codec_csv codec_ljpeg codec_nifti codec_openjpeg
                      codec_pugixml codec_stb codec_tiff codec_zlib)
