# Writes OUTPUT, a C++ source that holds the bytes of FILES under their paths relative to ROOT.
set(arrays "")
set(entries "")
set(index 0)
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "static constexpr char kFile${index}[] = {${bytes}0};\n")
  string(APPEND entries "      {\"${name}\", {kFile${index}, ${size}}},\n")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE ${OUTPUT} "#include \"base/embedded.hpp\"
${arrays}
std::span<const cudahost::EmbeddedFile> cudahost::get_embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
