// Class files that javac would not write.
#pragma once
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "classfile/class_file.h"

namespace sunda::test {

/// Makes a class with one method, `static run`, which has four locals. Pool indexes fit a byte.
class ClassWriter {
 public:
  using Buffer = std::vector<uint8_t>;

  ClassWriter(std::string name, uint8_t major_version)
      : name_(std::move(name)), version_(major_version) {}

  uint8_t utf8(const std::string& text) {
    return constant(ConstantTag::kUtf8, join({u2(text.size()), Buffer(text.begin(), text.end())}));
  }
  uint8_t klass(const std::string& name) { return constant(ConstantTag::kClass, u2(utf8(name))); }

  /// Adds a static bootstrap method without arguments, and returns its number.
  size_t bootstrap(const std::string& owner, const std::string& name,
                   const std::string& descriptor) {
    const uint8_t method =
        constant(ConstantTag::kMethod, join({u2(klass(owner)), signature(name, descriptor)}));
    const uint8_t handle =
        constant(ConstantTag::kMethodHandle, {HandleRef::kInvokeStatic, 0, method});
    bootstraps_ = join({bootstraps_, u2(handle), u2(0)});
    return bootstraps_.size() / 4 - 1;
  }

  uint8_t dynamic(ConstantTag tag, size_t bootstrap, const std::string& name,
                  const std::string& descriptor) {
    return constant(tag, join({u2(bootstrap), signature(name, descriptor)}));
  }

  Buffer bytes(const std::string& descriptor, const Buffer& code) {
    constexpr size_t kPublicSuper = 0x21, kStatic = 0x08, kMaxStack = 8, kMaxLocals = 4;
    const Buffer body =
        join({u2(kMaxStack), u2(kMaxLocals), u2(0), u2(code.size()), code, u2(0), u2(0)});
    const Buffer method =
        join({u2(kStatic), u2(utf8("run")), u2(utf8(descriptor)), u2(1), attribute("Code", body)});
    const Buffer rest =
        join({u2(kPublicSuper), u2(klass(name_)), u2(klass("java/lang/Object")), u2(0), u2(0),
              u2(1), method, u2(1),
              attribute("BootstrapMethods", join({u2(bootstraps_.size() / 4), bootstraps_}))});
    return join({{0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, version_}, u2(count_), pool_, rest});
  }

  void write(const std::filesystem::path& folder, const std::string& descriptor,
             const Buffer& code) {
    const Buffer file = bytes(descriptor, code);
    std::ofstream(folder / (name_ + ".class"), std::ios::binary)
        << std::string(file.begin(), file.end());
  }

 private:
  static Buffer u2(size_t value) {
    return {static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
  }

  static Buffer join(std::initializer_list<Buffer> parts) {
    Buffer all;
    for (const Buffer& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  uint8_t constant(ConstantTag tag, const Buffer& payload) {
    pool_ = join({pool_, {static_cast<uint8_t>(tag)}, payload});
    return count_++;
  }

  Buffer signature(const std::string& name, const std::string& descriptor) {
    return u2(constant(ConstantTag::kNameAndType, join({u2(utf8(name)), u2(utf8(descriptor))})));
  }

  Buffer attribute(const std::string& name, const Buffer& contents) {
    return join({u2(utf8(name)), u2(0), u2(contents.size()), contents});
  }

  std::string name_;
  uint8_t version_;
  uint8_t count_ = 1;
  Buffer pool_, bootstraps_;
};

}  // namespace sunda::test
