// Resolution, access control and selection, as JVMS 5.4 defines them. Which modules read which, and
// loader constraints, are not checked.
#pragma once
#include <stdexcept>
#include <string>
#include <string_view>

#include "classfile/class_file.h"
#include "classfile/model.h"

namespace sunda {

/// The JVM would throw an instance of `java_class()` here, with `what()` as its message.
class LinkageError : public std::runtime_error {
 public:
  LinkageError(const char* java_class, const std::string& message)
      : std::runtime_error(message), java_class_(java_class) {}

  const char* java_class() const { return java_class_; }

 private:
  const char* java_class_;
};

inline constexpr const char* kGeneralError = "java/lang/LinkageError";
inline constexpr const char* kIllegalAccess = "java/lang/IllegalAccessError";
inline constexpr const char* kIncompatibleChange = "java/lang/IncompatibleClassChangeError";

/// Returns the pointer that `link` does, or null if it fails.
template <class Link>
auto null_if_unlinkable(Link link) -> decltype(link()) {
  try {
    return link();
  } catch (const LinkageError&) {
    return nullptr;
  } catch (const ClassFormatError&) {
    return nullptr;
  }
}

bool is_signature_polymorphic(const Method& method);

/// These search `klass` and its supertypes, and throw LinkageError. A signature-polymorphic method
/// is found whatever the descriptor.
const Field& resolve_field(const Class& klass, std::string_view name, std::string_view descriptor);
const Method& resolve_method(const Class& klass, std::string_view name,
                             std::string_view descriptor);

/// Throw LinkageError unless code in `user` may use the class, or the member that it reached
/// through the class `named`. The JDK's own code is trusted.
void check_access(const Class& user, const Class& klass);
void check_access(const Class& user, const Class& named, const Field& field);
void check_access(const Class& user, const Class& named, const Method& method);

/// What `Class::select` gives.
const Method* select_method(const Class& receiver, const Method& resolved);

/// What an invokespecial in `user` runs. Throws LinkageError.
const Method& select_special(const Class& user, const Class& named, const Method& resolved);

/// "'int Foo.bar(long)'", as HotSpot's messages name a method.
std::string quoted_name(const Class& klass, std::string_view name, std::string_view descriptor);

}  // namespace sunda
