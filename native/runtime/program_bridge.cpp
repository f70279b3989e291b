// Tells the bridge how to read a program's roots and how to lay out its heap image.
#include <algorithm>

#include "jvm/classes.h"
#include "runtime/bridge.h"
#include "runtime/variant.h"

namespace sunda {
namespace {

constexpr const char* kDescription = "java/util/stream/SundaEngineProgram$Description";
const BootMethod kAddRoot{kDescription, "addRoot", "(IILjava/lang/Object;JLjava/lang/Class;I)V"};
const BootMethod kAddInput{kDescription, "addInput", "(II)V"};
const BootMethod kAddArray{kDescription, "addArray", "(III)V"};
const BootMethod kAddClass{kDescription, "addClass", "(Ljava/lang/Class;)V"};
const BootMethod kSetElementAccess{kDescription, "setElementAccess", "(II)V"};
const BootField kNeedsArena{kDescription, "needsArena", "Z"};
const BootField kNeedsProbe{kDescription, "needsProbe", "Z"};
const BootField kHasAtomics{kDescription, "hasAtomics", "Z"};
const BootField kMeetsThreads{kDescription, "meetsThreads", "Z"};
const BootField kIsOrdered{kDescription, "isOrdered", "Z"};
const BootField kReadsAtomics{kDescription, "readsAtomics", "Z"};
const BootField kHasDeltas{kDescription, "hasDeltas", "Z"};
const BootField kCommitsAtomicsTogether{kDescription, "commitsAtomicsTogether", "Z"};
const BootField kReleasesPlainWrites{kDescription, "releasesPlainWrites", "Z"};
const BootField kPublishes{kDescription, "publishes", "Z"};

constexpr const char* kShape = "java/util/stream/SundaImageShape";
const BootMethod kNewShape{kShape, "<init>", "(Ljava/lang/Class;IIJIZ)V"};
const BootMethod kAddField{kShape, "addField", "(IIJILjava/lang/Class;)V"};

/// As SundaImageAccess has it.
jint to_bits(const Access& access) {
  return (access.read ? 1 : 0) | (access.written ? 2 : 0) | (access.atomic ? 4 : 0);
}

jclass jni_class_or_null(const Class* klass) {
  return klass == nullptr ? nullptr : jni_class(*klass);
}

Kind element_of(const Program& program, const ArrayUse& use) {
  return program.roots[use.root].klass->element;
}

bool needs_arena(const Program& program) {
  const auto is_handle = [](const Input& input) { return input.part == Input::Part::kHandle; };
  const auto lies_in_arena = [&](const ArrayUse& use) {
    return use.access.atomic || element_of(program, use) == Kind::kRef;
  };
  return program.allocates || std::ranges::any_of(program.inputs, is_handle) ||
         std::ranges::any_of(program.arrays, lies_in_arena) ||
         !program.layout.statics().fields.empty();
}

bool meets_threads(const Program& program) {
  return std::ranges::any_of(program.layout.elements, &Access::ordered) ||
         std::ranges::any_of(program.layout.fields, &Access::ordered, &FieldSlot::access) ||
         std::ranges::any_of(program.arrays, &Access::ordered, &ArrayUse::access);
}

void describe_root(JNIEnv* env, jobject description, const Root& root) {
  jobject base = nullptr;
  if (root.source == Root::Source::kConstant) base = static_cast<jobject>(root.constant);
  if (root.source == Root::Source::kStatic) base = jni_class(*root.field->owner);
  const jint parent = root.source == Root::Source::kField ? root.parent : -1;
  const jlong offset = root.field == nullptr ? -1 : root.field->owner->offset_of(*root.field);
  kAddRoot.call<void>(env, description, static_cast<jint>(root.kind), parent, base, offset,
                      jni_class_or_null(root.klass), jint{root.same_as});
}

void describe_program(JNIEnv* env, jobject description, const Program& program) {
  for (const Root& root : program.roots) describe_root(env, description, root);
  for (const Input& input : program.inputs) {
    kAddInput.call<void>(env, description, jint{input.root}, static_cast<jint>(input.part));
  }
  for (const ArrayUse& use : program.arrays) {
    kAddArray.call<void>(env, description, jint{use.root},
                         static_cast<jint>(element_of(program, use)), to_bits(use.access));
  }
  for (jint kind = 0; kind < kKindCount; ++kind) {
    kSetElementAccess.call<void>(env, description, kind, to_bits(program.layout.elements[kind]));
  }
  const bool has_arena = needs_arena(program);
  if (has_arena) {
    for (const Class* klass : program.layout.classes) {
      kAddClass.call<void>(env, description, jni_class(*klass));
    }
  }
  const bool needs_probe = std::ranges::any_of(program.exits, [](const ExitPoint& exit) {
    return is_curable(exit.reason) || exit.may_be_caught;
  });
  const bool has_atomics = program.atomics.need_validation ||
                           std::ranges::any_of(program.layout.elements, &Access::atomic) ||
                           std::ranges::any_of(program.arrays, &Access::atomic, &ArrayUse::access);
  const auto set = [&](const BootField& field, bool value) {
    env->SetBooleanField(description, field.id(env), static_cast<jboolean>(value));
  };
  set(kNeedsArena, has_arena);
  set(kNeedsProbe, needs_probe);
  set(kHasAtomics, has_atomics);
  set(kMeetsThreads, meets_threads(program));
  set(kIsOrdered, program.ordered);
  set(kPublishes, program.publishes);
  set(kReadsAtomics, program.atomics.are_read);
  set(kHasDeltas, program.atomics.has_deltas);
  set(kCommitsAtomicsTogether, program.atomics.commit_together);
  set(kReleasesPlainWrites, program.atomics.release_plain_writes);
}

/// `klass` is null for the statics.
jobject describe_shape(JNIEnv* env, Variant& variant, const Class* klass) {
  const ImageLayout& layout = variant.program().layout;
  const Shape shape = klass == nullptr ? layout.statics() : layout.shape_of(*klass);
  const jint id = klass == nullptr ? 0 : variant.id_of(*klass);
  const jint bytes = std::max(shape.bytes, abi::kHandleBytes);
  const Kind element = klass == nullptr ? Kind::kVoid : klass->element;
  jobject described = kNewShape.construct(
      env, jni_class_or_null(klass), id, bytes, static_cast<jlong>(shape.type_tests),
      static_cast<jint>(element), static_cast<jboolean>(shape.may_be_copied));
  for (const auto& [field, offset, access] : shape.fields) {
    kAddField.call<void>(env, described, static_cast<jint>(field->kind), to_bits(access),
                         jlong{field->owner->offset_of(*field)}, jint{offset},
                         jni_class_or_null(field->flags.is_static() ? field->owner : nullptr));
  }
  return described;
}

}  // namespace

SUNDA_NATIVE(jlong, SundaEngineSite, newProfile)(JNIEnv* env, jclass) {
  return bridge_call(env, [] { return new_handle(std::make_shared<SiteProfile>()); });
}

SUNDA_NATIVE(jlong, SundaEngineProgram, translate)(JNIEnv* env, jclass, jobject profile,
                                                   jobject job, jboolean ordered) {
  return bridge_call(env, [&] {
    return new_handle(std::make_shared<Variant>(env, from_handle<SiteProfile>(env, profile), job,
                                                ordered != JNI_FALSE));
  });
}

SUNDA_NATIVE(void, SundaEngineProgram, describe)(JNIEnv* env, jclass, jobject program,
                                                 jobject description) {
  bridge_call(env, [&] {
    describe_program(env, description, from_handle<Variant>(env, program)->program());
  });
}

SUNDA_NATIVE(jboolean, SundaEngineProgram, isCurrent)(JNIEnv* env, jclass, jobject program) {
  return bridge_call(env, [&] {
    return static_cast<jboolean>(from_handle<Variant>(env, program)->is_current(env));
  });
}

SUNDA_NATIVE(jobject, SundaImageLayout, describe)(JNIEnv* env, jclass, jobject program,
                                                  jclass type) {
  return bridge_call(env, [&] {
    const Class* klass = type == nullptr ? nullptr : &class_from_jni(env, type);
    return describe_shape(env, *from_handle<Variant>(env, program), klass);
  });
}

}  // namespace sunda
