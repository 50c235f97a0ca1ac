proctor_layer(prepare problem)
