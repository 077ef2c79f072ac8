ezmap_library(study ezmap_scan ezmap_formats ezmap_segment ezmap_measure ezmap_perimetry ezmap_stats)

# A study file's numbers are used only by a program that measures with the same code, so that nobody
# has to remember to raise a version.
file(GLOB_RECURSE rules CONFIGURE_DEPENDS ../measure/*.?pp ../scan/*.?pp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules})
set(hashes "")
foreach(file IN LISTS rules)
  file(SHA256 "${file}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING "${hash}" 0 16 hash)
set_source_files_properties(file/rules.cpp PROPERTIES COMPILE_DEFINITIONS EZMAP_RULES="${hash}")
