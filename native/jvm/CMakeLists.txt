sunda_layer(jvm sunda_classfile sunda_jni)
