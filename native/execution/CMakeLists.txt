# Whoever links this supplies `footprint_of`: the library from the compiler, and the tests their own.
sunda_layer(execution sunda_devices)
