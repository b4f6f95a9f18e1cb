/* Arm's MPS2 board with the AN386 image, a Cortex-M4. There is no heap. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY(on_reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  .ARM.exidx : { *(.ARM.exidx*) } > flash
  .data : { data_begin = .; *(.data*) data_end = .; } > ram AT > flash
  .bss : { bss_begin = .; *(.bss*) *(COMMON) bss_end = .; } > ram
  data_image = LOADADDR(.data);
  stack_end = ORIGIN(ram) + LENGTH(ram);
}
