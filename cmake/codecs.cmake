# Codecs and containers, compiled from the sources that tools/sources.txt pins. Their own CMake
# files probe the compiler for minutes, so their settings are given here.

set(generated "${CMAKE_BINARY_DIR}/codecs")

# codec_library(NAME FOLDER SOURCE...): codec_NAME, whose headers lie in FOLDER.
function(codec_library name folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  add_library(codec_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(codec_${name} SYSTEM PUBLIC "${folder}" "${generated}/${name}")
  target_compile_options(codec_${name} PRIVATE -w)
  target_compile_definitions(codec_${name} PRIVATE NDEBUG)
endfunction()

codec_library(zlib "${EZMAP_SOURCES}/zlib"
  adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
  contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c)
target_include_directories(codec_zlib SYSTEM PUBLIC "${EZMAP_SOURCES}/zlib/contrib/minizip")
target_compile_definitions(codec_zlib PUBLIC HAVE_UNISTD_H PRIVATE NOCRYPT NOUNCRYPT)

codec_library(pugixml "${EZMAP_SOURCES}/pugixml/src" pugixml.cpp)
target_compile_definitions(codec_pugixml PUBLIC PUGIXML_NO_XPATH)

file(CONFIGURE OUTPUT "${generated}/stb/stb_read.c" CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>
]])
file(CONFIGURE OUTPUT "${generated}/stb/stb_write.c" CONTENT [[
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
]])
codec_library(stb "${generated}/stb" stb_read.c stb_write.c)
target_include_directories(codec_stb SYSTEM PUBLIC "${EZMAP_SOURCES}/stb")
target_compile_definitions(codec_stb PUBLIC STBI_ONLY_PNG STBI_ONLY_JPEG STBI_ONLY_BMP STBI_NO_STDIO
                           STBI_NO_LINEAR STBI_WRITE_NO_STDIO)

block()
  set(folder "${EZMAP_SOURCES}/tiff/libtiff")
  foreach(feature IN ITEMS HAVE_ASSERT_H HAVE_FCNTL_H HAVE_SYS_TYPES_H HAVE_UNISTD_H HAVE_IEEEFP
                           LZW_SUPPORT PACKBITS_SUPPORT ZIP_SUPPORT)
    set(${feature} 1)
  endforeach()
  foreach(bits IN ITEMS 8 16 32 64)
    set(TIFF_INT${bits}_T int${bits}_t)
    set(TIFF_UINT${bits}_T uint${bits}_t)
  endforeach()
  set(TIFF_SSIZE_T ptrdiff_t)
  set(SIZEOF_SIZE_T __SIZEOF_SIZE_T__)
  set(HOST_BIG_ENDIAN 0)
  set(TIFF_MAX_DIR_COUNT 65536)
  foreach(header IN ITEMS tif_config tiffconf tiffvers)
    configure_file("${folder}/${header}.h.cmake.in" "${generated}/tiff/${header}.h" @ONLY)
  endforeach()
  set(sources aux close codec compress dir dirinfo dirread dirwrite dumpmode error extension flush
              hash_set lzw open packbits predict read strip swab tile unix warning write zip)
  list(TRANSFORM sources REPLACE ".+" "tif_\\0.c")
  codec_library(tiff "${folder}" ${sources})
  target_link_libraries(codec_tiff PRIVATE codec_zlib)
endblock()

block()
  set(folder "${EZMAP_SOURCES}/openjpeg/src/lib/openjp2")
  set(PACKAGE_VERSION 2.5)
  set(OPENJPEG_VERSION_MAJOR 2)
  set(OPENJPEG_VERSION_MINOR 5)
  set(OPENJPEG_VERSION_BUILD 3)
  set(OPJ_HAVE_POSIX_MEMALIGN 1)
  foreach(header IN ITEMS opj_config opj_config_private)
    configure_file("${folder}/${header}.h.cmake.in" "${generated}/openjpeg/${header}.h" @ONLY)
  endforeach()
  set(sources bio cio dwt event function_list ht_dec image invert j2k jp2 mct mqc openjpeg opj_clock
              opj_malloc pi sparse_array t1 t2 tcd tgt thread)
  list(TRANSFORM sources APPEND .c)
  codec_library(openjpeg "${folder}" ${sources})
  target_compile_definitions(codec_openjpeg PUBLIC OPJ_STATIC)
endblock()

# GDCM's 16-bit build of libjpeg, for lossless JPEG of any depth. Its lossy half and its encoder are
# left out, which takes a replacement for the one function that chooses between them.
block()
  set(folder "${EZMAP_SOURCES}/gdcm/Utilities/gdcmjpeg")
  set(HAVE_STDDEF_H 1)
  set(HAVE_STDLIB_H 1)
  set(JPEGSTATIC 1)
  set(CMAKE_BITS_IN_JSAMPLE 16)
  set(MANGLE_PREFIX gdcmjpeg16)
  configure_file("${folder}/jpegcmake.h.in" "${generated}/ljpeg/jpegcmake.h" @ONLY)
  configure_file("${folder}/mangle_jpeg.h.in" "${generated}/ljpeg/mangle_jpeg16bits.h" @ONLY)
  file(CONFIGURE OUTPUT "${generated}/ljpeg/lossless_only.c" CONTENT [[
#define JPEG_INTERNALS
#include "jinclude.h"
#include "jpeglib.h"
#include "jlossls.h"
void jinit_d_codec(j_decompress_ptr info) {
  if (info->process != JPROC_LOSSLESS) ERREXIT(info, JERR_NOT_COMPILED);
  jinit_lossless_d_codec(info);
}
]])
  set(sources comapi dapimin dapistd dcolor ddiffct dhuff dinput dlhuff dlossls dmainct dmarker
              dmaster dmerge dpostct dpred dsample dscale error memmgr memnobs quant1 quant2 utils)
  list(TRANSFORM sources REPLACE ".+" "j\\0.c")
  codec_library(ljpeg "${folder}" ${sources})
  target_sources(codec_ljpeg PRIVATE "${generated}/ljpeg/lossless_only.c")
  # Its errors leave it as C++ exceptions.
  target_compile_options(codec_ljpeg PRIVATE $<$<NOT:$<BOOL:${EMSCRIPTEN}>>:-fexceptions>)
endblock()

codec_library(charls "${EZMAP_SOURCES}/charls/include"
  ../src/charls_jpegls_decoder.cpp ../src/jpeg_stream_reader.cpp ../src/jpegls.cpp
  ../src/jpegls_error.cpp ../src/validate_spiff_header.cpp)
target_compile_definitions(codec_charls PUBLIC CHARLS_STATIC)

# Only its headers, which define the format: its reader opens files by name, which a page cannot.
add_library(codec_nifti INTERFACE)
target_include_directories(codec_nifti SYSTEM INTERFACE "${EZMAP_SOURCES}/nifti/nifti2")

# Without its PNG reader and its East Asian encodings.
block()
  file(CONFIGURE OUTPUT "${generated}/haru/hpdf_config.h" CONTENT "")
  set(sources 3dmeasure annotation array binary boolean catalog destination dict doc encoder
              encoder_utf encrypt encryptdict error exdata ext_gstate font font_cid font_tt
              font_type1 fontdef fontdef_base14 fontdef_cid fontdef_tt fontdef_type1 gstate image
              image_ccitt info list mmgr name namedict null number objects outline page_label
              page_operator pages real streams string u3d utils xref)
  list(TRANSFORM sources REPLACE ".+" "../src/hpdf_\\0.c")
  codec_library(haru "${EZMAP_SOURCES}/haru/include" ${sources})
  target_compile_options(codec_haru PRIVATE -O1)
  target_link_libraries(codec_haru PRIVATE codec_zlib)
endblock()
