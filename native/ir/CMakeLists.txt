sunda_layer(ir sunda_program sunda_support)
