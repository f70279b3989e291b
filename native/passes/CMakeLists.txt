sunda_layer(passes sunda_ir)
