# Script: writes OUTPUT, a C++ file that holds the text of FILES (paths from ROOT, separated by |)
# and of CHART_JS.
string(REPLACE "|" ";" files "${FILES}")
set(entries "")
foreach(path IN LISTS files ITEMS chart.js)
  if(path STREQUAL "chart.js")
    file(READ "${CHART_JS}" text)
  else()
    file(READ "${ROOT}/${path}" text)
  endif()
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
