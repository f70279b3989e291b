sunda_layer(program sunda_classfile)
