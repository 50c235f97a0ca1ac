proctor_layer(value base)
