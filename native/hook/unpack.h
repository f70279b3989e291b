#pragma once
#include <jni.h>

namespace sunda {

/// Decodes one LZ4 frame from a Java InputStream into an OutputStream. If either throws, it returns
/// with that exception pending. Throws std::runtime_error if the frame is damaged.
void unpack(JNIEnv* env, jobject from, jobject to);

}  // namespace sunda
