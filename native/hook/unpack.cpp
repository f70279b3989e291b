#include "hook/unpack.h"

#include <lz4frame.h>

#include <memory>
#include <stdexcept>
#include <vector>

namespace sunda {

void unpack(JNIEnv* env, jobject from, jobject to) {
  // Larger than the frame's blocks, which are then decoded straight into the output.
  constexpr jsize kBufferBytes = 1 << 18;
  jmethodID read = env->GetMethodID(env->GetObjectClass(from), "read", "([B)I");
  jmethodID write = env->GetMethodID(env->GetObjectClass(to), "write", "([BII)V");
  jbyteArray buffer = env->NewByteArray(kBufferBytes);
  if (buffer == nullptr) return;
  LZ4F_dctx* decoder = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&decoder, LZ4F_VERSION))) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner(
      decoder, LZ4F_freeDecompressionContext);

  std::vector<jbyte> packed(kBufferBytes), plain(kBufferBytes);
  for (size_t wanted = 1, next = 0, end = 0; wanted != 0;) {
    if (next == end) {
      const jint count = env->CallIntMethod(from, read, buffer);
      if (env->ExceptionCheck()) return;
      if (count < 0) throw std::runtime_error("a library in the jar is cut short");
      env->GetByteArrayRegion(buffer, 0, count, packed.data());
      next = 0;
      end = count;
    }
    size_t taken = end - next, made = plain.size();
    wanted = LZ4F_decompress(decoder, plain.data(), &made, packed.data() + next, &taken, nullptr);
    if (LZ4F_isError(wanted)) throw std::runtime_error("a library in the jar is damaged");
    next += taken;
    env->SetByteArrayRegion(buffer, 0, static_cast<jsize>(made), plain.data());
    env->CallVoidMethod(to, write, buffer, 0, static_cast<jint>(made));
    if (env->ExceptionCheck()) return;
  }
}

}  // namespace sunda
