// A `Class` built on a few questions to whoever supplies classes: a JVM, or a test.
#pragma once
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "classfile/class_file.h"
#include "classfile/model.h"

namespace sunda {

class ClassPool;

/// A parsed class file with the bytes that it points into.
struct ClassCode {
  std::deque<std::vector<uint8_t>> storage;
  ClassFile file;
};

struct MethodInfo {
  std::string name, descriptor;
  Flags flags;
  void* host_id = nullptr;
};

/// Every `Class` that this one refers to must be a `LoadedClass` too. No lock is held while a
/// virtual function runs. Those that can fail throw LinkageError.
class LoadedClass : public Class {
 public:
  LoadedClass();
  ~LoadedClass() override;

  bool initialize_if_invisible() const final;
  const Method* declared_method(std::string_view method_name,
                                std::string_view descriptor) const final;
  const Method* select(const Method& resolved) const final;
  const Class* resolve(std::string_view descriptor) const final;

  /// Those declared here, constructors and the initialiser included.
  const std::vector<const Method*>& methods() const;

  /// Makes look-ups read the class again, and returns whether any had read it. Methods that were
  /// handed out stay valid, with their old code.
  bool forget_code() const;
  /// What has replaced `method`, one of this class's, or else `method` itself.
  const Method& latest(const Method& method) const;

  /// Loads the class that a name in this one's constant pool means, and does not initialise it.
  virtual const Class& load(std::string_view class_name) const = 0;
  virtual bool has_same_loader(const Class& other) const = 0;
  /// Whether its module lets code in `user` have its package.
  virtual bool is_exported_to(const Class& user) const = 0;
  /// A class that cannot be linked has no members here. This throws the reason.
  virtual void require_linked() const = 0;
  virtual const Class& nest_host() const = 0;
  /// What `Class.getSimpleName()` gives.
  virtual std::string simple_name() const = 0;
  /// The interned string, valid as long as the class.
  virtual Object intern(std::string_view text) const = 0;

  struct Lambda {
    const Class* klass = nullptr;  ///< Initialised. Its only constructor takes the captures.
    Object instance = nullptr;     ///< If it captures nothing; valid as long as this class.
  };
  /// Runs the metafactory of call site `index` of `pool`, which is this class's.
  virtual Lambda link_lambda(const ClassPool& pool, int index) const = 0;

  bool is_hidden = false;

 protected:
  /// Tries to initialise the class; a failure shows only in `is_initialized()`.
  virtual void try_initialize() const = 0;
  virtual std::vector<MethodInfo> read_methods() const = 0;
  /// The class as it is now; one with no methods if it cannot be read.
  virtual std::unique_ptr<ClassCode> read_code() const = 0;

 private:
  class Version;
  class DeclaredMethod;

  const Version& version() const;

  mutable std::atomic<const Version*> version_ = nullptr;
  mutable std::atomic<bool> was_redefined_ = false;
  mutable std::mutex versions_mutex_;
  mutable std::vector<std::unique_ptr<Version>> versions_;
};

inline const LoadedClass& as_loaded(const Class& klass) {
  return static_cast<const LoadedClass&>(klass);
}

}  // namespace sunda
