/* Gives the section a symbol, so that the program finds it. */
SECTIONS { .llvm_stackmaps : { stackmap_section = .; KEEP(*(.llvm_stackmaps)) } } INSERT AFTER .data;
