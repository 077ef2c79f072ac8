ezmap_library(intake ezmap_study)
