proctor_layer(server challenge hosting review solve)
proctor_embed(server page_files.inc ${PROJECT_SOURCE_DIR}/web/built "page.*")
proctor_embed(server openenv_api.inc ${CMAKE_CURRENT_SOURCE_DIR} "openenv/*.json")
