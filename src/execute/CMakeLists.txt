proctor_layer(execute judge session)
