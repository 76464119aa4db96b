// A game in C++ whose host is stopped by a static destructor, after the main thread's own storage has gone.

#include <cstdlib>
#include <cstring>

#include "petwright.h"

static struct Pets {
  PetwrightHost host = 0;

  ~Pets() {
    const char *report;
    bool has_stopped = petwright_stop(host, &report) == PETWRIGHT_STATUS_OK && std::strstr(report, "unsaved");
    bool is_gone = petwright_tick(host) == PETWRIGHT_STATUS_NO_HOST && std::strstr(petwright_error(), "stopped");
    if (!has_stopped || !is_gone) std::abort();
  }
} pets;

int main() {
  const char *catalogue;
  if (petwright_new(R"({"guests": ["pets"], "cache": true})", &pets.host) != PETWRIGHT_STATUS_OK) return 1;
  return petwright_catalogue(pets.host, &catalogue);
}
