package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.FPR;
import static dev.jisel.aarch64.AArch64Registers.GPR;
import static dev.jisel.aarch64.AArch64Registers.SP;
import static dev.jisel.aarch64.AArch64Registers.V;
import static dev.jisel.aarch64.AArch64Registers.VECTOR;
import static dev.jisel.aarch64.AArch64Registers.ZR;
import static dev.jisel.aarch64.AArch64Registers.isVector;
import static dev.jisel.aarch64.AArch64Registers.join;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The row of one instruction at one size: operands, effects, assembly text and encoding. The results come first, then the uses that are tied to them. */
final class AArch64Row extends InstrDesc {
    static final int FIRST_OF_LIST = 28;

    final Family family;
    final Size size;
    final String mnemonic;

    /** The bits that do not depend on the operands. */
    final int bits;

    /** For each field of the family, its operand. */
    private final int[] indices;

    AArch64Row(String name, Family family, Size size, int bits, Set<Trait> traits) {
        super(name, operands(family, size), traits, List.of());
        this.family = family;
        this.size = size;
        this.bits = bits;
        String suffix = size.bits < 32 ? String.valueOf(size.letter()) : "";
        this.mnemonic = family.mnemonic
                .replace("?", suffix)
                .replace("!", size.bits == 32 ? "w" : suffix)
                .replace("@", size.isFull() ? "2" : "");
        this.indices = new int[family.fields.size()];
        int results = 0;
        int uses = operandCount() - (indices.length - defCount());
        for (int i = 0; i < indices.length; i++) {
            indices[i] = isResult(family, family.fields.get(i)) ? results++ : uses++;
        }
    }

    private static boolean isResult(Family family, Family.Field field) {
        return "desxuw".indexOf(field.place()) >= 0
                || (Character.isDigit(field.place()) && family.mnemonic.startsWith("ld"));
    }

    private static List<OperandInfo> operands(Family family, Size size) {
        List<OperandInfo> results = new ArrayList<>();
        List<OperandInfo> tied = new ArrayList<>();
        List<OperandInfo> uses = new ArrayList<>();
        for (Family.Field field : family.fields) {
            boolean whole = "VUTE".indexOf(field.view()) >= 0 || (field.view() == 'F' && size == Size.Q);
            RegisterClass any = isGeneral(field) ? GPR : FPR;
            RegisterClass written = whole ? VECTOR : any;
            OperandInfo info = field.immediate() != null
                    ? field.immediate().info(size)
                    : isResult(family, field)
                            ? OperandInfo.def(written)
                            : OperandInfo.of(
                                    field.view() == 'O' ? OperandInfo.Kind.ADDRESS : OperandInfo.Kind.USE, any);
            if ("xuw".indexOf(field.place()) >= 0) {
                tied.add(OperandInfo.use(written).tied(results.size()));
            }
            (isResult(family, field) ? results : uses)
                    .add(Character.isDigit(field.place()) ? info.in(V.get(FIRST_OF_LIST + field.place() - '0')) : info);
        }
        return join(results, join(tied, uses));
    }

    private static boolean isGeneral(Family.Field field) {
        return "RWXPAO".indexOf(field.view()) >= 0;
    }

    /** The operand of a field. A call has more results than its row. */
    MachineOperand operand(Operation instr, int field) {
        return instr.operand(indices[field] + instr.defCount() - defCount());
    }

    String spell(Family.Field field, PhysReg register) {
        return switch (field.view()) {
            case 'R', 'P' -> AArch64Registers.spell(register, size.bits == 64 ? 'x' : 'w');
            case 'A', 'O' -> AArch64Registers.spell(register, 'x');
            case 'F' -> AArch64Registers.spell(register, size.letter());
            case 'L' ->
                AArch64Registers.spell(register, Size.ofBytes(size.bits / 4).letter());
            case 'V' -> register.name() + size.arrangement();
            case 'U' -> register.name() + Size.full(2 * size.bits).arrangement();
            case 'T' -> register.name() + Size.V16B.arrangement();
            case 'E' -> register.name() + "." + size.letter();
            case 'G' -> register.name();
            default -> AArch64Registers.spell(register, Character.toLowerCase(field.view()));
        };
    }

    static int encode(Family.Field field, PhysReg register) {
        return switch (field.place()) {
            case 'd', 'x', 't' -> register.encoding();
            case 'n', 'u' -> register.encoding() << 5;
            case 'a', 'e' -> register.encoding() << 10;
            case 'm', 's', 'w' -> register.encoding() << 16;
            default -> 0;
        };
    }

    @Override
    public @Nullable String fault(Operation instr) {
        long fieldEnd = 0;
        for (int i = 0; i < indices.length; i++) {
            MachineOperand operand = operand(instr, i);
            Immediate kind = family.fields.get(i).immediate();
            if (!encodes(family.fields.get(i), operand)) {
                return "operand " + indices[i] + " has no encoding";
            }
            fieldEnd += kind == Immediate.FROM || kind == Immediate.TO || kind == Immediate.WIDTH
                    ? ((Imm) operand).value()
                    : 0;
        }
        if (this == AArch64Instructions.MOV_SP && instr.operand(0) != SP && instr.operand(1) != SP) {
            return "neither operand is sp";
        }
        return fieldEnd > size.bits ? "the bit field ends beyond its register" : null;
    }

    boolean encodes(Family.Field field, MachineOperand operand) {
        Immediate kind = field.immediate();
        return operand instanceof PhysReg register
                ? isVector(register) != isGeneral(field) && register != ("PAO".indexOf(field.view()) >= 0 ? ZR : SP)
                : operand instanceof Imm number
                        ? kind != null
                                && kind.fits(number.value(), size)
                                && (kind != Immediate.EXTEND || !isAccess() || number.value() % 4 == 2)
                        : operand instanceof SymbolRef symbol
                                ? AArch64Encoder.relocation(this, symbol.modifier()) != 0
                                : !(operand instanceof MachineOperand.Absent);
    }

    boolean isAccess() {
        return is(Trait.LOADS) || is(Trait.STORES);
    }

    /** An instruction of this row that is in no block. */
    MachineInstr with(MachineOperand... operands) {
        return new MachineInstr(this, defCount(), operands);
    }
}
