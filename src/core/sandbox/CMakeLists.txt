proctor_layer(sandbox value)
