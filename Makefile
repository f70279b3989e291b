# CMake builds the native libraries and Maven the Java classes. This file joins them into build/sunda.jar.

JOBS ?= $(shell nproc)
# How hard zip works on the libraries, from 0 to 9.
PACK_LEVEL ?= 1
MVN := mvn --batch-mode --quiet -Dstyle.color=never

JAR := build/sunda.jar
CLASSES := build/java/sunda.jar
LIBRARIES := build/native/libsunda_hook.so build/native/libsunda.so
PACKED := sunda/native/$(shell uname -sm | tr 'A-Z ' 'a-z-')

.PHONY: all native demo test bench lint install clean
.DELETE_ON_ERROR:
.NOTPARALLEL:

all: $(JAR)

build/native/build.ninja:
	@tools/install-packages build
	cmake --preset default --log-level=WARNING $(if $(shell command -v ccache),-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

native: build/native/build.ninja
	@ninja -C build/native -j$(JOBS) $(notdir $(LIBRARIES))

# Ninja knows whether these changed. The empty recipe makes Make look again.
$(LIBRARIES): native ;

# The folders are here so that deleting a source counts as a change.
$(CLASSES): pom.xml $(shell find java) | build/native/build.ninja
	@rm -rf build/java/bridge build/java/classes $@
	$(MVN) package -Dmaven.test.skip
	@touch $@

# The hook is read at each start of the JVM, so it is not compressed.
$(JAR): $(CLASSES) $(LIBRARIES)
	@rm -rf build/pack && mkdir -p build/pack/$(PACKED)
	@for library in $(notdir $(LIBRARIES)); do \
	  strip --strip-unneeded -o build/pack/$(PACKED)/$$library build/native/$$library || exit; done
	@cp $(CLASSES) build/pack/sunda.jar
	cd build/pack && zip -q -$(PACK_LEVEL) -n _hook.so sunda.jar $(PACKED)/*.so
	@mv build/pack/sunda.jar $@

demo: $(JAR)
	@tools/demo

test: $(JAR)
	ninja -C build/native -j$(JOBS) native_tests
	ctest --test-dir build/native -j$(JOBS) --output-on-failure
	mvn --batch-mode --no-transfer-progress test $(if $(TESTS),-Dtest='$(TESTS)')

bench: $(JAR)
	benchmarks/bench.py $(BENCH_FLAGS)

lint: native
	@tools/install-packages lint
	JOBS=$(JOBS) tools/lint

install: $(JAR)
	$(MVN) install:install-file -Dfile=$(JAR) -DpomFile=pom.xml

clean:
	rm -rf build
