// Starts a Cortex-M, and talks to a debugger or an emulator by Arm's semihosting. Elsewhere, a
// plain process stands in for the board.
#include "board.hpp"

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#include <cstdint>
#include <cstring>

// From board.ld.
extern "C" char data_image[], data_begin[], data_end[], bss_begin[], bss_end[], stack_end[];

namespace {

void call_host(std::uint32_t operation, const void* argument) {
  asm volatile("mov r0, %0; mov r1, %1; bkpt 0xab"
               :
               : "r"(operation), "r"(argument)
               : "r0", "r1", "memory");
}

[[noreturn]] void stop(int status) {
  constexpr std::uint32_t exit_extended = 0x20;
  constexpr std::uint32_t application_exit = 0x20026;
  const std::uint32_t reason[] = {application_exit, static_cast<std::uint32_t>(status)};
  while (true) call_host(exit_extended, reason);
}

void on_fault() { stop(99); }

}  // namespace

void board::print(std::string_view text) {
  constexpr std::uint32_t write_character = 3;
  for (const char& c : text) call_host(write_character, &c);
}

// tfproto has no static initialisers, so none are run.
extern "C" void on_reset() {
  std::memcpy(data_begin, data_image, static_cast<std::size_t>(data_end - data_begin));
  std::memset(bss_begin, 0, static_cast<std::size_t>(bss_end - bss_begin));
  stop(board::run());
}

[[gnu::used, gnu::section(".vectors")]] const struct {
  char* stack;
  void (*handlers[3])();
} vectors{stack_end, {on_reset, on_fault, on_fault}};

#else
#include <cstdio>

void board::print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

int main() { return board::run(); }
#endif
