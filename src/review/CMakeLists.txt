proctor_layer(review reward prepare model store)
