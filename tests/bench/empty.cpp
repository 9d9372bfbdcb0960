// What loading systolab's libraries costs, before any of its own code runs.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }
int main() { return 0; }
