proctor_layer(solve agent request store)
