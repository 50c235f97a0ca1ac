proctor_layer(request dataset shell)
