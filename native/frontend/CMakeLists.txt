sunda_layer(frontend sunda_ir)
