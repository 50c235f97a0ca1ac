proctor_layer(base ${NETTLE} ${ZLIB} Threads::Threads)
