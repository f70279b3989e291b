sunda_layer(hook sunda_classfile sunda_jni)

# Every start of the JVM unpacks and loads this library, so it is kept small.
add_library(sunda_hook_library SHARED $<TARGET_OBJECTS:sunda_hook>)
set_target_properties(sunda_hook_library PROPERTIES OUTPUT_NAME sunda_hook
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sunda_hook_library PRIVATE sunda_classfile -l:liblz4.a)
target_link_options(sunda_hook_library PRIVATE -static-libstdc++ -static-libgcc
                    -Wl,--exclude-libs,ALL -Wl,--no-undefined)
