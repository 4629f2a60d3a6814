#include "shim/msvc/bit_field_definitions.hpp"

namespace cudahost {
namespace {

// Other members may have a bit-field's name, so the front end decides: its overload resolution binds no non-const
// reference to a bit-field, which makes `Probe` short. `Operand` is the type that leaves any other operand as it is.
// A conditional expression promotes neither branch if `Alternative`, the other one, has the same type.
constexpr const char* kPromotionTemplates = R"(template <class T> $ __cudahost__remove_cvref<T>& @_mutable(T&&);
template <class T> $ char @_probe(T&);
$ short @_probe(...);
template <bool condition, class A, class B> struct @_select { using type = A; };
template <class A, class B> struct @_select<false, A, B> { using type = B; };
template <class T, bool is_narrow> struct @_value { using type = T; };
template <> struct @_value<unsigned, true> { using type = int; };
template <> struct @_value<char32_t, true> { using type = int; };
template <bool is_narrow> struct @_value<long, is_narrow> { using type = int; };
template <bool is_narrow> struct @_value<long long, is_narrow> { using type = int; };
template <> struct @_value<unsigned long, true> { using type = int; };
template <> struct @_value<unsigned long, false> { using type = unsigned; };
template <bool is_narrow> struct @_value<unsigned long long, is_narrow> : @_value<unsigned long, is_narrow> {};
template <class T> constexpr bool @_changes = !__cudahost__is_same<T, typename @_value<T, true>::type>;
template <class Operand, class T, class Probe, bool is_narrow, class Alternative> struct @_of { using type = Operand; };
template <class Operand, class T, bool is_narrow, class Alternative> struct @_of<Operand, T, short, is_narrow, Alternative>
    : @_select<__cudahost__is_same<T, Alternative>, T, typename @_value<T, is_narrow>::type> {};
template <class Operand, class Lvalue, class Probe, bool is_narrow, class Alternative> using @ = typename @_of<
    Operand, __cudahost__remove_cvref<Lvalue>, Probe, is_narrow, __cudahost__remove_cvref<Alternative>>::type;
)";

// In `field /= divisor` only the divisor can be converted. It gets a type in which the front end's division has the
// result of the host's; no type does that for a 64-bit field whose sign differs from that of the host's division.
// The front end's constant evaluation divides an unsigned operand wrongly by a negative one, so that is not constant.
constexpr const char* kDivisorTemplates =
    R"(template <class T> constexpr bool @_is_class = __is_class(T) || __is_union(T);
template <class T, class Probe, bool is_narrow, class R, bool = sizeof(Probe) != 1 && @_changes<T>>
struct @_division { $ static constexpr R convert(R divisor) { return divisor; } };
template <class T, class Probe, bool is_narrow, class R> struct @_division<T, Probe, is_narrow, R, true> {
  using Host = decltype(typename @_value<T, is_narrow>::type() / R(1));
  using Device = decltype(T() / R(1));
  static constexpr bool has_same_sign = __cudahost__is_signed<Host> == __cudahost__is_signed<Device>;
  static_assert(has_same_sign || sizeof(Device) == 4 || (__cudahost__is_unsigned<R> && sizeof(R) < 4),
      "cudahost: for the device to divide this bit-field as clang-cl does, write field = field / divisor");
  using type = typename @_select<has_same_sign, Host, long long>::type;
  $ static type negative_divisor_of_a_bit_field(type divisor) { return divisor; }
  $ static constexpr type convert(R divisor) {
    return has_same_sign || type(divisor) > 0 ? type(divisor) : negative_divisor_of_a_bit_field(type(divisor));
  }
};
template <bool condition> struct @_enable {};
template <> struct @_enable<true> { using type = void; };
template <class Lvalue, class Probe, bool is_narrow, class R, class = typename @_enable<!@_is_class<R>>::type>
$ constexpr auto @_divisor(R divisor) noexcept {
  return @_division<__cudahost__remove_cvref<Lvalue>, Probe, is_narrow, R>::convert(divisor);
}
template <class Lvalue, class Probe, bool is_narrow, class R,
          class = typename @_enable<@_is_class<__cudahost__remove_reference<R>>>::type>
$ constexpr R&& @_divisor(R&& divisor) noexcept {
  static_assert(sizeof(Probe) == 1 || !@_changes<__cudahost__remove_cvref<Lvalue>>,
      "cudahost: for the device to divide this bit-field as clang-cl does, write field = field / divisor");
  return static_cast<R&&>(divisor);
}
)";

// A volatile reference binds to no bit-field, even a const one. The front end's error quotes this function's name.
constexpr const char* kBindingTemplate = R"(template <class T> $ char @_bit_field_binding_needs_a_static_cast(
    typename @_select<@_changes<__cudahost__remove_cvref<T>>, const volatile __cudahost__remove_reference<T>&,
                      const __cudahost__remove_reference<T>&>::type);)";

}  // namespace

const Definition& get_bit_field_definition() {
  static const Definition definition{kPromotedName, Definition::Kind::support,
                                     std::string(kPromotionTemplates) + kDivisorTemplates + kBindingTemplate};
  return definition;
}

}  // namespace cudahost
