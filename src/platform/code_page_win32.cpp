#include <windows.h>

#include <array>
#include <boost/nowide/convert.hpp>
#include <cwchar>

#include "platform/code_page.hpp"

namespace cudahost {
namespace {

// `name` is ACP or OEMCP. This program's manifest sets CP_ACP and CP_OEMCP to UTF-8.
UINT get_system_code_page(const wchar_t* name) {
  std::array<wchar_t, 16> digits{};
  DWORD size = sizeof digits;
  RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SYSTEM\CurrentControlSet\Control\Nls\CodePage)", name, RRF_RT_REG_SZ, nullptr,
               digits.data(), &size);
  return static_cast<UINT>(std::wcstoul(digits.data(), nullptr, 10));
}

}  // namespace

std::string decode_text(std::string_view bytes, TextEncoding encoding) {
  const UINT code_page = encoding == TextEncoding::utf8 ? CP_UTF8 : get_system_code_page(L"ACP");
  const int size = static_cast<int>(bytes.size());
  // No code page has more UTF-16 code units than bytes.
  std::wstring wide(bytes.size(), L'\0');
  wide.resize(MultiByteToWideChar(code_page, 0, bytes.data(), size, wide.data(), size));
  return boost::nowide::narrow(wide);
}

std::optional<std::string> encode_for_console(std::string_view text) {
  // Without a console, cmd.exe uses the OEM code page.
  const UINT code_page = GetConsoleOutputCP() != 0 ? GetConsoleOutputCP() : get_system_code_page(L"OEMCP");
  if (code_page == CP_UTF8) return std::string(text);
  const std::wstring wide = boost::nowide::widen(text.data(), text.size());
  std::string bytes(2 * text.size(), '\0');
  BOOL is_lossy = FALSE;
  bytes.resize(WideCharToMultiByte(code_page, WC_NO_BEST_FIT_CHARS, wide.data(), static_cast<int>(wide.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, &is_lossy));
  return is_lossy == FALSE ? std::optional(bytes) : std::nullopt;
}

}  // namespace cudahost
