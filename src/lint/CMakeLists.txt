proctor_layer(lint review)
