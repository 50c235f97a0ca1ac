proctor_layer(problem judge ${ZLIB})
