proctor_layer(shell http language)
