proctor_layer(dataset judge ${ZLIB})
