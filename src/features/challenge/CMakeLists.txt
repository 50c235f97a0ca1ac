proctor_layer(challenge request store)
proctor_embed(challenge shipped_files.inc ${PROJECT_SOURCE_DIR}/challenges "*.md" "*.json")
