sunda_layer(support)
