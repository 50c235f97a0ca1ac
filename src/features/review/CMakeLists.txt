proctor_layer(review agent request store)
proctor_embed(review task_files.inc ${PROJECT_SOURCE_DIR} "tasks/*.py" "tasks/*.json")
