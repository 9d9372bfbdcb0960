# Script: writes OUTPUT, a C++ file that holds the contents of FILES (paths from ROOT, separated by
# |) and of CHART_JS.
string(REPLACE "|" ";" files "${FILES}")
set(entries "")
foreach(path IN LISTS files ITEMS chart.js)
  set(file "${ROOT}/${path}")
  if(path STREQUAL "chart.js")
    set(file "${CHART_JS}")
  endif()
  if(path MATCHES "\\.npy$")
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "    {\"${path}\", \"${bytes}\"sv},\n")
  else()
    file(READ "${file}" text)
    string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
  endif()
endforeach()
file(WRITE "${OUTPUT}" "#include \"sim/input/builtin.h\"
using namespace std::literals;
std::span<const systolab::BuiltinFile> systolab::builtin_files() {
  static constexpr BuiltinFile files[] = {
${entries}  };
  return files;
}
")
