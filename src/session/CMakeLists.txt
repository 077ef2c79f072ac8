ezmap_library(session ezmap_queue ezmap_report)
