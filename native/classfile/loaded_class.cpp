#include "classfile/loaded_class.h"

#include <optional>

#include "classfile/class_pool.h"
#include "classfile/decoder.h"
#include "classfile/descriptor.h"
#include "classfile/initialization.h"
#include "classfile/lazy.h"
#include "classfile/linkage.h"

namespace sunda {

/// A class's methods and constant pool between two redefinitions.
class LoadedClass::Version {
 public:
  explicit Version(const LoadedClass& owner);

  const std::vector<const Method*>& methods() const { return methods_; }
  const ClassPool& pool() const {
    return *pool_.get([&] { return std::make_unique<ClassPool>(owner_, owner_.read_code()); });
  }

 private:
  const LoadedClass& owner_;
  std::vector<std::unique_ptr<Method>> storage_;
  std::vector<const Method*> methods_;
  Lazy<ClassPool> pool_;
};

class LoadedClass::DeclaredMethod final : public Method {
 public:
  DeclaredMethod(const LoadedClass& klass, const Version& version, MethodInfo info)
      : version_(version) {
    owner = &klass;
    name = std::move(info.name);
    flags = info.flags;
    set_descriptor(*this, info.descriptor);
    is_hidden = klass.is_hidden;
    host_id = info.host_id;
  }

  const Code* code() const override {
    if (flags.is_native() || flags.is_abstract()) return nullptr;
    const auto& code = *code_.get([&] { return std::make_unique<std::optional<Code>>(read()); });
    return code ? &*code : nullptr;
  }

  const Pool& pool() const override { return version_.pool(); }

 private:
  std::optional<Code> read() const {
    const ClassFile& file = version_.pool().file();
    const RawMember* raw = file.find_method(name, descriptor);
    if (raw == nullptr || !raw->code) return std::nullopt;
    try {
      return decode(*raw->code, file.pool);
    } catch (const ClassFormatError&) {
      return std::nullopt;
    }
  }

  const Version& version_;
  Lazy<std::optional<Code>> code_;
};

LoadedClass::Version::Version(const LoadedClass& owner) : owner_(owner) {
  for (MethodInfo& info : owner.read_methods()) {
    storage_.push_back(std::make_unique<DeclaredMethod>(owner, *this, std::move(info)));
    methods_.push_back(storage_.back().get());
  }
}

LoadedClass::LoadedClass() = default;
LoadedClass::~LoadedClass() = default;

const LoadedClass::Version& LoadedClass::version() const {
  if (const Version* known = version_) return *known;
  auto made = std::make_unique<Version>(*this);
  const std::scoped_lock lock(versions_mutex_);
  if (version_ == nullptr) version_ = versions_.emplace_back(std::move(made)).get();
  return *version_;
}

const std::vector<const Method*>& LoadedClass::methods() const { return version().methods(); }

bool LoadedClass::forget_code() const {
  const std::scoped_lock lock(versions_mutex_);
  was_redefined_ = true;
  return version_.exchange(nullptr) != nullptr;
}

const Method& LoadedClass::latest(const Method& method) const {
  if (!was_redefined_) return method;
  const Method* replacement = declared_method(method.name, method.descriptor);
  return replacement == nullptr || method.is_polymorphic ? method : *replacement;
}

const Method* LoadedClass::declared_method(std::string_view method_name,
                                           std::string_view descriptor) const {
  for (const Method* method : methods()) {
    if (method->name == method_name && method->descriptor == descriptor) return method;
  }
  return nullptr;
}

const Method* LoadedClass::select(const Method& resolved) const {
  return select_method(*this, resolved);
}

const Class* LoadedClass::resolve(std::string_view descriptor) const {
  return null_if_unlinkable([&] { return &load(class_name_of(descriptor)); });
}

bool LoadedClass::initialize_if_invisible() const {
  if (!is_initialized() && initializes_invisibly(*this)) try_initialize();
  return is_initialized();
}

}  // namespace sunda
