proctor_layer(challenge problem store)
proctor_embed(challenge shipped_files.inc ${PROJECT_SOURCE_DIR}/challenges "*.md" "*.json")
