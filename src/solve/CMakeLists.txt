proctor_layer(solve agent problem session store)
