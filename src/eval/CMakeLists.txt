proctor_layer(eval prepare)
