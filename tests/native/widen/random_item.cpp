#include "widen/random_item.h"

#include <fmt/format.h>

#include <random>

namespace sunda::widen_test {
namespace {

constexpr unsigned kVariables = 6;
/// These start out uniform, and mix only with one another.
constexpr unsigned kPlainVariables = 3;

class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string write() {
    line("%in = load ptr, ptr %d");
    line("%out = load ptr, ptr {}", value("getelementptr i8, ptr %d, i64 8"));
    line("%count = load i32, ptr {}", value("getelementptr i8, ptr %d, i64 24"));
    line("%width = load i32, ptr {}", value("getelementptr i8, ptr %d, i64 28"));
    for (unsigned v = 0; v < kVariables; ++v) {
      variables_ += fmt::format("%v{} = alloca i32\n", v);
      line("store i32 {}, ptr %v{}", v < kPlainVariables ? "%width" : "%i", v);
    }
    leavable([&] { statements(3); });
    std::string hash = "0";
    for (unsigned v = 0; v < kVariables; ++v) {
      const std::string scaled = value("mul i32 {}, 31", hash);
      hash = value("add i32 {}, {}", scaled, read(v));
    }
    line("store i32 {}, ptr {}", hash, value("getelementptr i64, ptr %out, i32 %i"));
    return fmt::format("define void @random(ptr %d, i32 %i) {{\n{}{}ret void\n}}", variables_,
                       text_);
  }

 private:
  unsigned below(size_t limit) { return random_() % limit; }
  std::string fresh() { return fmt::format("n{}", names_++); }

  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  template <typename... Arguments>
  std::string value(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::string name = '%' + fresh();
    line("{} = {}", name, fmt::format(format, std::forward<Arguments>(arguments)...));
    return name;
  }

  std::string read(unsigned variable) { return value("load i32, ptr %v{}", variable); }
  void fall_into(const std::string& label) { line("br label %{0}\n{0}:", label); }

  std::string element(const std::string& index) {
    return value("load i32, ptr {}", value("getelementptr i32, ptr %in, i32 {}", index));
  }

  std::string expression(bool plain) {
    const std::string a = read(below(plain ? kPlainVariables : kVariables));
    const std::string b = read(below(plain ? kPlainVariables : kVariables));
    switch (below(7)) {
      case 0: return value("add i32 {}, {}", a, b);
      case 1: return value("sub i32 {}, {}", a, below(9));
      case 2: return value("xor i32 {}, {}", value("mul i32 {}, 77", a), b);
      case 3: return value("sdiv i32 {}, %width", a);
      case 4: return element(value("urem i32 {}, %count", a));
      case 5: return element(value("and i32 {}, 255", a));
      default: return element(value("call i32 @llvm.umin.i32(i32 {}, i32 400)", a));
    }
  }

  std::string small_number(unsigned mask) {
    const std::string any = expression(below(2) == 0);
    return value("and i32 {}, {}", value("lshr i32 {}, {}", any, below(6)), mask);
  }

  /// Runs `body` with a label after it that it may jump to.
  template <typename Body>
  void leavable(Body body) {
    ways_out_.push_back(fresh());
    body();
    fall_into(ways_out_.back());
    ways_out_.pop_back();
  }

  void statements(int depth) {
    for (unsigned left = 1 + below(3); left > 0; --left) {
      switch (depth == 0 ? below(2) : below(6)) {
        case 0: assign(); break;
        case 1: jump(); break;
        case 2:
        case 3: leavable([&] { loop(depth - 1); }); break;
        default: leavable([&] { choose(depth - 1); });
      }
      assign();
    }
  }

  void assign() {
    const unsigned variable = below(kVariables);
    line("store i32 {}, ptr %v{}", expression(variable < kPlainVariables), variable);
  }

  void jump() {
    const std::string away = fresh();
    const std::string on = fresh();
    line("br i1 {}, label %{}, label %{}{}\n{}:", value("icmp eq i32 {}, 0", small_number(7)), away,
         on, below(2) == 0 ? "" : R"(, !prof !{!"branch_weights", i32 1, i32 2000})", away);
    if (below(2) == 0) assign();
    line("br label %{}\n{}:", ways_out_[below(ways_out_.size())], on);
  }

  void choose(int depth) {
    const std::vector<std::string> labels = {fresh(), fresh(), fresh()};
    const std::string third = below(2) == 0 ? "" : "i32 2, label %" + labels[2];
    line("switch i32 {}, label %{} [i32 1, label %{} {}]", small_number(3), labels[0], labels[1],
         third);
    for (const std::string& label : labels) {
      line("{}:", label);
      statements(depth);
      line("br label %{}", below(4) == 0 && label == labels[0] ? labels[1] : ways_out_.back());
    }
    line("{}:", fresh());
  }

  void loop(int depth) {
    const std::string counter = '%' + fresh();
    const std::string header = fresh();
    const std::string body = fresh();
    variables_ += counter + " = alloca i32\n";
    line("store i32 {}, ptr {}", small_number(3), counter);
    fall_into(header);
    const std::string left = value("load i32, ptr {}", counter);
    line("store i32 {}, ptr {}", value("sub i32 {}, 1", left), counter);
    line("br i1 {}, label %{}, label %{}\n{}:", value("icmp sge i32 {}, 0", left), body,
         ways_out_.back(), body);
    leavable([&] { statements(depth); });
    line("br label %{}\n{}:", header, fresh());
  }

  std::mt19937 random_;
  std::string variables_;
  std::string text_;
  std::vector<std::string> ways_out_;
  int names_ = 0;
};

}  // namespace

Item random_item(unsigned seed) { return {"random", Writer(seed).write()}; }

}  // namespace sunda::widen_test
