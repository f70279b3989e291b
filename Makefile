# CMake builds the native libraries and Maven the Java classes. This file joins them into build/sunda.jar.

JOBS ?= $(shell nproc)
MVN := mvn --batch-mode --quiet -Dstyle.color=never

# One of CMakePresets.json.
PRESET := native
NATIVE := build/$(PRESET)
JAR := build/sunda.jar
CLASSES := build/java/sunda.jar
LIBRARIES := $(NATIVE)/libsunda_hook.so $(NATIVE)/libsunda.so
STRIP := strip --strip-unneeded
JUNIT := mvn --batch-mode --no-transfer-progress test
PACKED := sunda/native/$(shell uname -sm | tr 'A-Z ' 'a-z-')

.PHONY: all native demo test native-test soak sanitize bench lint install clean
.DELETE_ON_ERROR:
.NOTPARALLEL:

all: $(JAR)

$(NATIVE)/build.ninja:
	@tools/install-packages build
	cmake --preset $(PRESET) --log-level=WARNING $(if $(shell command -v ccache),-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

native: $(NATIVE)/build.ninja
	@ninja -C $(NATIVE) -j$(JOBS) $(notdir $(LIBRARIES))

# Ninja knows whether these changed. The empty recipe makes Make look again.
$(LIBRARIES): native ;

# The folders are here so that deleting a source counts as a change.
$(CLASSES): pom.xml $(shell find java) | $(NATIVE)/build.ninja
	@rm -rf build/java/bridge build/java/classes $@
	$(MVN) package -Dmaven.test.skip
	@touch $@

# The hook is read at each start of the JVM, so it is not compressed. It decodes the other library.
$(JAR): $(CLASSES) $(LIBRARIES)
	@rm -rf build/pack && mkdir -p build/pack/$(PACKED)
	@for library in $(notdir $(LIBRARIES)); do \
	  $(STRIP) -o build/pack/$(PACKED)/$$library $(NATIVE)/$$library || exit; done
	@cp $(CLASSES) build/pack/sunda.jar
	cd build/pack/$(PACKED) && lz4 -q -4 -B4 --rm libsunda.so libsunda.so.lz4
	cd build/pack && zip -q -0 sunda.jar $(PACKED)/*
	@mv build/pack/sunda.jar $@

demo: $(JAR)
	@tools/demo

test: $(JAR) native-test
	tests/fuzz/run-streams --count 40 --device sim --offloaded 0.8
	tests/fuzz/run-streams --seed 41 --count 40 --device cpu --offloaded 0.8
	tests/libraries/run --device sim --jvm-flag=-Dsunda.cache=build/test-cache
	$(JUNIT)

native-test: $(NATIVE)/build.ninja
	ninja -C $(NATIVE) -j$(JOBS) native_tests
	ctest --test-dir $(NATIVE) -j$(JOBS) --output-on-failure

soak: $(JAR)
	$(JUNIT) -Dsoak -Dtest='CasesTest,FaultsTest,HeapTest'

sanitize:
	@tools/sanitize

bench: $(JAR)
	benchmarks/bench.py $(BENCH_FLAGS)

lint: native
	@tools/install-packages lint
	JOBS=$(JOBS) tools/lint

install: $(JAR)
	$(MVN) install:install-file -Dfile=$(JAR) -DpomFile=pom.xml

clean:
	rm -rf build
