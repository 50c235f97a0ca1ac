proctor_layer(dataset judge)
