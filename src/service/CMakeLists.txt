proctor_layer(service eval)
