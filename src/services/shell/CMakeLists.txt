proctor_layer(shell language ${ZLIB})
