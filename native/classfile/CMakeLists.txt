sunda_layer(classfile)
