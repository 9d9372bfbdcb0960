# Script: writes OUTPUT, a C++ file that holds the text of FILES (paths from ROOT, separated by |).
string(REPLACE "|" ";" files "${FILES}")
set(entries "")
foreach(path IN LISTS files)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"sim/input/builtin.h\"
using namespace std::literals;
std::span<const systolab::BuiltinFile> systolab::builtin_files() {
  static constexpr BuiltinFile files[] = {
${entries}  };
  return files;
}
")
