proctor_layer(judge language)
