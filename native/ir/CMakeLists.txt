sunda_layer(ir sunda_classfile sunda_support)
