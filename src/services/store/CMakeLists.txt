find_library(SQLITE libsqlite3.a REQUIRED)
proctor_layer(store value ${SQLITE} ${CMAKE_DL_LIBS})
