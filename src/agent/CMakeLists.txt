proctor_layer(agent model)
