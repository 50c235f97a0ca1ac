proctor_layer(reward value)
proctor_embed(reward task_files.inc ${PROJECT_SOURCE_DIR} "tasks/*.py" "tasks/*.json")
