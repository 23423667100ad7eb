// NVRTC for the mock driver: a kernel's binary is its source.
#include <cstring>
#include <string>

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = 0;
  *minor = 1;
  return 0;
}
const char* nvrtcGetErrorString(int) { return "mock"; }
int nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return 0;
}
int nvrtcGetSupportedArchs(int* architectures) {
  *architectures = 90;
  return 0;
}
int nvrtcCreateProgram(std::string** unit, const char* text, const char*, int, void*, void*) {
  *unit = new std::string(text);
  return 0;
}
int nvrtcDestroyProgram(std::string** unit) {
  delete *unit;
  return 0;
}
int nvrtcCompileProgram(std::string*, int, void*) { return 0; }
int nvrtcGetCUBINSize(std::string* unit, size_t* size) {
  *size = unit->size() + 1;
  return 0;
}
int nvrtcGetCUBIN(std::string* unit, char* bytes) {
  std::memcpy(bytes, unit->c_str(), unit->size() + 1);
  return 0;
}
int nvrtcGetProgramLogSize() { return 1; }
int nvrtcGetProgramLog() { return 1; }
int nvrtcGetPTXSize() { return 1; }
int nvrtcGetPTX() { return 1; }
}
