proctor_layer(base ${NETTLE} Threads::Threads)
