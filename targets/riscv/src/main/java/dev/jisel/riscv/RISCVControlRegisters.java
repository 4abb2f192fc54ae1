package dev.jisel.riscv;

import java.util.HashMap;
import java.util.Map;

/** The numbers of the control and status registers, from the privileged specification. */
final class RISCVControlRegisters {
    /** Each name has the number after the one before it, unless it follows a number. */
    private static final String NAMES = """
            001 fflags frm fcsr 008 vstart vxsat vxrm 00F vcsr 015 seed C00 cycle time instret C20 vl vtype vlenb C80 cycleh timeh instreth
            100 sstatus 104 sie stvec scounteren 10A senvcfg 140 sscratch sepc scause stval sip 14D stimecmp 15D stimecmph 180 satp
            200 vsstatus 204 vsie vstvec 240 vsscratch vsepc vscause vstval vsip 280 vsatp
            600 hstatus 602 hedeleg hideleg hie htimedelta hcounteren hgeie 60A henvcfg 643 htval hip hvip 64A htinst 680 hgatp E12 hgeip
            300 mstatus misa medeleg mideleg mie mtvec mcounteren 30A menvcfg 310 mstatush 320 mcountinhibit
            340 mscratch mepc mcause mtval mip 34A mtinst mtval2 747 mseccfg 7A0 tselect tdata1 tdata2 tdata3 7B0 dcsr dpc dscratch0 dscratch1
            B00 mcycle B02 minstret B80 mcycleh B82 minstreth F11 mvendorid marchid mimpid mhartid mconfigptr""";

    static final Map<String, Integer> NUMBERS = new HashMap<>();

    static {
        int number = 0;
        for (String word : NAMES.split("\\s", -1)) {
            if (Character.isLowerCase(word.charAt(0))) {
                NUMBERS.put(word, number++);
            } else {
                number = Integer.parseInt(word, 16);
            }
        }
        series("pmpcfg#", 0x3A0, 0, 16);
        series("pmpaddr#", 0x3B0, 0, 64);
        series("hpmcounter#", 0xC00, 3, 32);
        series("hpmcounter#h", 0xC80, 3, 32);
        series("mhpmcounter#", 0xB00, 3, 32);
        series("mhpmcounter#h", 0xB80, 3, 32);
        series("mhpmevent#", 0x320, 3, 32);
    }

    private RISCVControlRegisters() {}

    private static void series(String pattern, int base, int from, int to) {
        for (int i = from; i < to; i++) {
            NUMBERS.put(pattern.replace("#", String.valueOf(i)), base + i);
        }
    }
}
