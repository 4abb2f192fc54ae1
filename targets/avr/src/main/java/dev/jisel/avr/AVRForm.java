package dev.jisel.avr;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;

/**
 * The processor's instructions, each with its text and its bits as the manual draws them. A letter after {@code %} is a
 * field. One with a capital letter holds half of its value, and one that is too narrow holds the low bits.
 */
enum AVRForm {
    ADD("add %d, %r", "000011rdddddrrrr"),
    ADC("adc %d, %r", "000111rdddddrrrr"),
    SUB("sub %d, %r", "000110rdddddrrrr"),
    SBC("sbc %d, %r", "000010rdddddrrrr"),
    AND("and %d, %r", "001000rdddddrrrr"),
    EOR("eor %d, %r", "001001rdddddrrrr"),
    OR("or %d, %r", "001010rdddddrrrr"),
    CP("cp %d, %r", "000101rdddddrrrr"),
    CPC("cpc %d, %r", "000001rdddddrrrr"),
    MUL("mul %d, %r", "100111rdddddrrrr"),
    MOV("mov %d, %r", "001011rdddddrrrr"),
    MOVW("movw %D, %R", "00000001DDDDRRRR"),
    CPI("cpi %d, %k", "0011kkkkddddkkkk"),
    SBCI("sbci %d, %k", "0100kkkkddddkkkk"),
    SUBI("subi %d, %k", "0101kkkkddddkkkk"),
    ORI("ori %d, %k", "0110kkkkddddkkkk"),
    ANDI("andi %d, %k", "0111kkkkddddkkkk"),
    LDI("ldi %d, %k", "1110kkkkddddkkkk"),
    ADIW("adiw %D, %k", "10010110kkDDkkkk"),
    SBIW("sbiw %D, %k", "10010111kkDDkkkk"),
    COM("com %d", "1001010ddddd0000"),
    NEG("neg %d", "1001010ddddd0001"),
    SWAP("swap %d", "1001010ddddd0010"),
    INC("inc %d", "1001010ddddd0011"),
    ASR("asr %d", "1001010ddddd0101"),
    LSR("lsr %d", "1001010ddddd0110"),
    ROR("ror %d", "1001010ddddd0111"),
    DEC("dec %d", "1001010ddddd1010"),
    LD_X("ld %d, X", "1001000ddddd1100"),
    ST_X("st X, %r", "1001001rrrrr1100"),
    LDD_Y("ldd %d, Y+%q", "10q0qq0ddddd1qqq"),
    STD_Y("std Y+%q, %r", "10q0qq1rrrrr1qqq"),
    LDD_Z("ldd %d, Z+%q", "10q0qq0ddddd0qqq"),
    STD_Z("std Z+%q, %r", "10q0qq1rrrrr0qqq"),
    LDS("lds %d, %k", "1001000ddddd0000kkkkkkkkkkkkkkkk"),
    STS("sts %k, %r", "1001001rrrrr0000kkkkkkkkkkkkkkkk"),
    LPM("lpm %d, Z+", "1001000ddddd0101"),
    IN("in %d, %a", "10110aadddddaaaa"),
    OUT("out %a, %r", "10111aarrrrraaaa"),
    PUSH("push %r", "1001001rrrrr1111"),
    POP("pop %d", "1001000ddddd1111"),
    CBI("cbi %a, %b", "10011000aaaaabbb"),
    SBI("sbi %a, %b", "10011010aaaaabbb"),
    SBRC("sbrc %r, %b", "1111110rrrrr0bbb"),
    BREQ("breq %J", "111100JJJJJJJ001"),
    BRNE("brne %J", "111101JJJJJJJ001"),
    BRLO("brlo %J", "111100JJJJJJJ000"),
    BRSH("brsh %J", "111101JJJJJJJ000"),
    BRLT("brlt %J", "111100JJJJJJJ100"),
    BRGE("brge %J", "111101JJJJJJJ100"),
    BRPL("brpl %J", "111101JJJJJJJ010"),
    RJMP("rjmp %J", "1100JJJJJJJJJJJJ"),
    RCALL("rcall %J", "1101JJJJJJJJJJJJ"),
    JMP("jmp %K", "1001010KKKKK110KKKKKKKKKKKKKKKKK"),
    CALL("call %K", "1001010KKKKK111KKKKKKKKKKKKKKKKK"),
    IJMP("ijmp", "1001010000001001"),
    ICALL("icall", "1001010100001001"),
    EIJMP("eijmp", "1001010000011001"),
    EICALL("eicall", "1001010100011001"),
    RET("ret", "1001010100001000"),
    RETI("reti", "1001010100011000"),
    SEI("sei", "1001010001111000"),
    CLI("cli", "1001010011111000"),
    BREAK("break", "1001010110011000"),

    // Only assembly has the rest.
    CPSE("cpse %d, %r", "000100rdddddrrrr"),
    MULS("muls %d, %r", "00000010ddddrrrr"),
    MULSU("mulsu %d, %r", "000000110ddd0rrr"),
    FMUL("fmul %d, %r", "000000110ddd1rrr"),
    FMULS("fmuls %d, %r", "000000111ddd0rrr"),
    FMULSU("fmulsu %d, %r", "000000111ddd1rrr"),
    LD_X_UP("ld %d, X+", "1001000ddddd1101"),
    ST_X_UP("st X+, %r", "1001001rrrrr1101"),
    LD_X_DOWN("ld %d, -X", "1001000ddddd1110"),
    ST_X_DOWN("st -X, %r", "1001001rrrrr1110"),
    LD_Y("ld %d, Y", "1000000ddddd1000"),
    ST_Y("st Y, %r", "1000001rrrrr1000"),
    LD_Y_UP("ld %d, Y+", "1001000ddddd1001"),
    ST_Y_UP("st Y+, %r", "1001001rrrrr1001"),
    LD_Y_DOWN("ld %d, -Y", "1001000ddddd1010"),
    ST_Y_DOWN("st -Y, %r", "1001001rrrrr1010"),
    LD_Z("ld %d, Z", "1000000ddddd0000"),
    ST_Z("st Z, %r", "1000001rrrrr0000"),
    LD_Z_UP("ld %d, Z+", "1001000ddddd0001"),
    ST_Z_UP("st Z+, %r", "1001001rrrrr0001"),
    LD_Z_DOWN("ld %d, -Z", "1001000ddddd0010"),
    ST_Z_DOWN("st -Z, %r", "1001001rrrrr0010"),
    LPM_R0("lpm", "1001010111001000"),
    LPM_Z("lpm %d, Z", "1001000ddddd0100"),
    ELPM_R0("elpm", "1001010111011000"),
    ELPM_Z("elpm %d, Z", "1001000ddddd0110"),
    ELPM("elpm %d, Z+", "1001000ddddd0111"),
    SPM("spm", "1001010111101000"),
    SPM_UP("spm Z+", "1001010111111000"),
    XCH("xch Z, %d", "1001001ddddd0100"),
    LAS("las Z, %d", "1001001ddddd0101"),
    LAC("lac Z, %d", "1001001ddddd0110"),
    LAT("lat Z, %d", "1001001ddddd0111"),
    SBIC("sbic %a, %b", "10011001aaaaabbb"),
    SBIS("sbis %a, %b", "10011011aaaaabbb"),
    SBRS("sbrs %r, %b", "1111111rrrrr0bbb"),
    BLD("bld %d, %b", "1111100ddddd0bbb"),
    BST("bst %d, %b", "1111101ddddd0bbb"),
    BRBS("brbs %b, %J", "111100JJJJJJJbbb"),
    BRBC("brbc %b, %J", "111101JJJJJJJbbb"),
    BSET("bset %b", "100101000bbb1000"),
    BCLR("bclr %b", "100101001bbb1000"),
    NOP("nop", "0000000000000000"),
    SLEEP("sleep", "1001010110001000"),
    WDR("wdr", "1001010110101000");

    final String text;
    private final String bits;
    /** The letters of the fields, in the order of the text. */
    private final String fields;

    AVRForm(String text, String bits) {
        this.text = text.replaceFirst(" ", "\t");
        this.bits = bits;
        this.fields = text.replaceAll("%(.)|.", "$1");
    }

    /** The branch that is taken if the flags of a subtraction say that its operands are in this relation. */
    static AVRForm branch(Condition condition) {
        return switch (condition) {
            case EQ -> BREQ;
            case NE -> BRNE;
            case ULT -> BRLO;
            case UGE -> BRSH;
            case SLT -> BRLT;
            case SGE -> BRGE;
            default -> throw new InputError("no branch tests " + condition);
        };
    }

    /** How many bits a field has. */
    int width(char letter) {
        return (int) bits.chars().filter(c -> c == letter).count();
    }

    int bytes() {
        return bits.length() / 8;
    }

    /** The bits, with these values in the fields. Of two words, the first is the high one. */
    long encode(long... values) {
        long word = 0;
        int[] used = new int[values.length];
        for (int i = 0; i < bits.length(); i++) {
            char letter = bits.charAt(bits.length() - 1 - i);
            int field = fields.indexOf(letter);
            long bit = field < 0
                    ? letter - '0'
                    : values[field] >> (used[field]++ + (Character.isUpperCase(letter) ? 1 : 0));
            word |= (bit & 1) << i;
        }
        return word;
    }
}
