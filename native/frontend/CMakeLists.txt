sunda_layer(frontend sunda_ir)

# The compiler's tests give the front end a running JVM's classes.
target_link_libraries(compiler_test PRIVATE sunda_jvm ${CMAKE_DL_LIBS})
