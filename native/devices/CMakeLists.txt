# Whoever links this supplies `HostCode::load`: the library from codegen, and the tests their own.
sunda_layer(devices sunda_jni ${CMAKE_DL_LIBS})
