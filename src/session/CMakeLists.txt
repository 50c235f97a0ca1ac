proctor_layer(session language ${ZLIB})
