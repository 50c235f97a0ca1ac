proctor_layer(report eval)
proctor_embed(report report_files.inc ${PROJECT_SOURCE_DIR}/web/built "report.*")
