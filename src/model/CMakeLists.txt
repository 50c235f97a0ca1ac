proctor_layer(model value ${CMAKE_DL_LIBS})
