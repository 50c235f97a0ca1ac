proctor_layer(session language)
