proctor_layer(audit prepare)
