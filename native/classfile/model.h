// Loaded classes as the compiler and the interpreter see them. Everything here is safe to use from
// any thread, has one address for its identity, and is never freed while the class can be used.
#pragma once
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/bytecode.h"
#include "classfile/kind.h"

namespace sunda {

class Class;
class Pool;

/// A Java object, opaque outside the layer that implements `Heap`.
using Object = void*;

struct Flags {
  uint16_t bits = 0;

  bool is_public() const { return (bits & 0x0001) != 0; }
  bool is_private() const { return (bits & 0x0002) != 0; }
  bool is_protected() const { return (bits & 0x0004) != 0; }
  bool is_static() const { return (bits & 0x0008) != 0; }
  bool is_final() const { return (bits & 0x0010) != 0; }
  bool is_synchronized() const { return (bits & 0x0020) != 0; }
  bool is_volatile() const { return (bits & 0x0040) != 0; }
  bool is_varargs() const { return (bits & 0x0080) != 0; }
  bool is_native() const { return (bits & 0x0100) != 0; }
  bool is_interface() const { return (bits & 0x0200) != 0; }
  bool is_abstract() const { return (bits & 0x0400) != 0; }
  bool is_synthetic() const { return (bits & 0x1000) != 0; }
  bool is_enum() const { return (bits & 0x4000) != 0; }
};

struct Field {
  const Class* owner = nullptr;
  std::string name, descriptor;
  Kind kind = Kind::kVoid;
  Flags flags;
  void* host_id = nullptr;  ///< For the layer that supplies the classes.
};

class Method {
 public:
  virtual ~Method() = default;

  /// Null for a native or abstract method, or one whose code cannot be read.
  virtual const Code* code() const = 0;
  virtual const Pool& pool() const = 0;

  const Class* owner = nullptr;
  std::string name, descriptor;
  Flags flags;
  std::vector<Kind> parameters;  ///< Starts with the receiver, if there is one.
  Kind result = Kind::kVoid;
  bool is_hidden = false;  ///< Left out of stack traces: lambda classes and expanded call sites.
  bool is_polymorphic = false;  ///< One call's view of a signature-polymorphic method.
  void* host_id = nullptr;      ///< For the layer that supplies the classes.
};

/// The symbols of one method's code. Each look-up loads classes but initialises none, and gives
/// null where the JVM would throw a LinkageError, access checks included.
class Pool {
 public:
  virtual ~Pool() = default;

  virtual const Class* klass(int entry) const = 0;
  /// The class of the array that a kNewArray makes.
  virtual const Class* array_class(const Instruction& new_array) const = 0;
  virtual const Field* field(int entry) const = 0;
  /// A signature-polymorphic method comes with the descriptor of the call.
  virtual const Method* method(int entry) const = 0;
  /// Whether a call acts with its caller's rights, or walks the stack. It loads no class.
  virtual bool looks_at_caller(int /*entry*/) const { return false; }
  /// A static method with ordinary bytecode that does what the invokedynamic does: lambdas, string
  /// concatenation, records' methods, and pattern and enum switches. Null for other bootstraps.
  virtual const Method* expand_dynamic(int entry) const = 0;
  /// The object that a kLdc pushes, valid as long as the class. Null if that would run user code.
  virtual Object constant(int entry) const = 0;
};

class Class {
 public:
  virtual ~Class() = default;

  virtual bool is_initialized() const = 0;
  /// Initialises the class if no program could tell: every initialiser that would run is absent or
  /// belongs to the JDK and has no visible effect. Returns `is_initialized()`.
  virtual bool initialize_if_invisible() const = 0;
  /// Declared methods only; null if absent.
  virtual const Method* declared_method(std::string_view name,
                                        std::string_view descriptor) const = 0;
  /// What a virtual or interface call of `resolved` runs on an instance of this class; null where
  /// the JVM would throw.
  virtual const Method* select(const Method& resolved) const = 0;
  /// The class that `descriptor` ("Ljava/lang/String;", "[I") means to this one; null if none.
  virtual const Class* resolve(std::string_view descriptor) const = 0;
  /// This class's java.lang.Class, valid as long as the class.
  virtual Object mirror() const = 0;
  /// Where `Unsafe` finds one of this class's declared fields.
  virtual int64_t offset_of(const Field& field) const = 0;

  bool is_array() const { return element != Kind::kVoid; }
  bool is_subtype_of(const Class& other) const;
  /// Searches superclasses too; null if absent.
  const Field* find_field(std::string_view field_name) const;
  /// Superclasses first, each in the order of declaration.
  std::vector<const Field*> instance_fields() const;

  std::string name;         ///< "java/lang/String" or "[I".
  std::string source_file;  ///< "String.java", or empty.
  Flags flags;
  bool is_jdk = false;           ///< Defined by the boot or platform loader.
  bool has_finalizer = false;    ///< Its instances must be made by the JVM.
  const Class* super = nullptr;  ///< Null for Object and for interfaces.
  std::vector<const Class*> interfaces;
  std::deque<Field> fields;          ///< Declared here, static ones too.
  Kind element = Kind::kVoid;        ///< Of an array.
  const Class* component = nullptr;  ///< Of an array of references.
};

/// A read-only view of live objects, which the compiler samples. Its objects last as long as it.
class Heap {
 public:
  virtual ~Heap() = default;

  virtual const Class& class_of(Object object) = 0;
  /// The class that a java.lang.Class stands for; null for a primitive's or any other object.
  virtual const Class* mirrored_class(Object object) = 0;
  virtual bool same(Object a, Object b) = 0;
  /// As `System.identityHashCode`.
  virtual int32_t identity_hash(Object object) = 0;
  /// `object` is ignored for a static field, whose class must be initialised.
  virtual Object read_object(Object object, const Field& field) = 0;
  /// As `Instruction::bits`, with small kinds extended as the operand stack holds them.
  virtual int64_t read_bits(Object object, const Field& field) = 0;
  virtual int32_t length(Object array) = 0;
  virtual Object element(Object array, int32_t index) = 0;
};

}  // namespace sunda
