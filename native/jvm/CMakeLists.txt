sunda_layer(jvm sunda_classfile sunda_jni)

# Tests start this JDK unless JAVA_HOME names another.
target_compile_definitions(sunda_jvm INTERFACE SUNDA_BUILD_JDK="${JNI_INCLUDE}/..")
