package dev.jisel.aarch64;

import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The system registers and the operations on caches and translations, by their names in Arm's manual. */
final class SystemOperands {
    private static final Pattern GENERIC = Pattern.compile("s([0-3])_([0-7])_c(1[0-5]|\\d)_c(1[0-5]|\\d)_([0-7])");

    /** After op0, op1, CRn and CRm in hexadecimal come the names for each op2 from 0 on. A dash is a gap. */
    private static final String NAMES = """
            3000 midr_el1 - - - - mpidr_el1 revidr_el1
            3004 id_aa64pfr0_el1 id_aa64pfr1_el1 id_aa64pfr2_el1 - id_aa64zfr0_el1 id_aa64smfr0_el1
            3005 id_aa64dfr0_el1 id_aa64dfr1_el1
            3006 id_aa64isar0_el1 id_aa64isar1_el1 id_aa64isar2_el1
            3007 id_aa64mmfr0_el1 id_aa64mmfr1_el1 id_aa64mmfr2_el1
            3010 sctlr_el1 actlr_el1 cpacr_el1
            3020 ttbr0_el1 ttbr1_el1 tcr_el1
            3040 spsr_el1 elr_el1
            3041 sp_el0
            3042 spsel - currentel pan uao
            3052 esr_el1
            3060 far_el1
            3074 par_el1
            30a2 mair_el1
            30c0 vbar_el1
            30d0 - contextidr_el1 - - tpidr_el1
            30e1 cntkctl_el1
            3100 ccsidr_el1 clidr_el1
            3200 csselr_el1
            3300 - ctr_el0 - - - - - dczid_el0
            3324 rndr rndrrs
            3342 nzcv daif svcr - - dit ssbs tco
            3344 fpcr fpsr
            339c pmcr_el0 pmcntenset_el0 pmcntenclr_el0 pmovsclr_el0 pmswinc_el0 pmselr_el0
            339d pmccntr_el0 pmxevtyper_el0 pmxevcntr_el0
            339e pmuserenr_el0
            33d0 - - tpidr_el0 tpidrro_el0 - tpidr2_el0
            33e0 cntfrq_el0 cntpct_el0 cntvct_el0 - - cntpctss_el0 cntvctss_el0
            33e2 cntp_tval_el0 cntp_ctl_el0 cntp_cval_el0
            33e3 cntv_tval_el0 cntv_ctl_el0 cntv_cval_el0
            3410 sctlr_el2
            3411 hcr_el2 mdcr_el2 cptr_el2
            3440 spsr_el2 elr_el2
            34c0 vbar_el2
            34d0 - - tpidr_el2
            1071 ic:ialluis
            1075 ic:iallu
            1375 - ic:ivau
            1076 - dc:ivac dc:isw
            107a - - dc:csw
            107e - - dc:cisw
            1374 - dc:zva - dc:gva dc:gzva
            137a - dc:cvac
            137b - dc:cvau
            137c - dc:cvap
            137e - dc:civac
            1078 at:s1e1r at:s1e1w at:s1e0r at:s1e0w
            1083 tlbi:vmalle1is tlbi:vae1is tlbi:aside1is tlbi:vaae1is - tlbi:vale1is - tlbi:vaale1is
            1087 tlbi:vmalle1 tlbi:vae1 tlbi:aside1 tlbi:vaae1 - tlbi:vale1 - tlbi:vaale1""";

    static final Map<String, Integer> BITS = new HashMap<>();

    static {
        for (String line : NAMES.split("\n", -1)) {
            String[] words = line.split(" ", -1);
            int start = Integer.parseInt(words[0], 16);
            for (int i = 1; i < words.length; i++) {
                BITS.put(words[i], bits(start >> 12, start >> 8 & 7, start >> 4 & 15, start & 15, i - 1));
            }
        }
        BITS.remove("-");
    }

    private SystemOperands() {}

    private static int bits(int op0, int op1, int crn, int crm, int op2) {
        return 0xD5000000 | op0 << 19 | op1 << 16 | crn << 12 | crm << 8 | op2 << 5;
    }

    /** Encodes {@code mrs}, {@code msr} from a register, or an operation such as {@code dc}. */
    static int encode(Statement statement) {
        String word = statement.word();
        boolean moves = word.startsWith("m");
        boolean reads = word.equals("mrs");
        List<String> operands = statement.operands(moves ? 2 : 1, 2);
        String name = operands.get(reads ? 1 : 0).toLowerCase(Locale.ROOT);
        Matcher generic = GENERIC.matcher(name);
        Integer bits = moves && generic.matches()
                ? Integer.valueOf(bits(
                        field(generic, 1), field(generic, 2), field(generic, 3), field(generic, 4), field(generic, 5)))
                : BITS.get(moves ? name : word + ":" + name);
        if (bits == null) {
            throw new InputError(
                    "the assembler does not know the system " + (moves ? "register '" : "operation '") + name + "'");
        }
        String register = operands.size() == 1
                ? "xzr"
                : operands.get(reads ? 0 : 1).toLowerCase(Locale.ROOT).replace("lr", "x30");
        if (!register.matches("x(zr|[12]?\\d|30)")) {
            throw statement.wrongOperands();
        }
        return bits | (reads ? 1 << 21 : 0) | (register.equals("xzr") ? 31 : Integer.parseInt(register.substring(1)));
    }

    private static int field(Matcher generic, int group) {
        return Integer.parseInt(generic.group(group));
    }
}
