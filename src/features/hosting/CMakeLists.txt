proctor_layer(hosting agent shell store)
