proctor_layer(eval request)
proctor_embed(eval report_files.inc ${PROJECT_SOURCE_DIR}/web/built "report.*")
