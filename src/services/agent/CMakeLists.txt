proctor_layer(agent http)
