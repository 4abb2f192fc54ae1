package dev.jisel.x86;

import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The intrinsics {@code llvm.x86.*} that are one instruction, or nearly. A line of the table gives the types, and then the intrinsics that
 * have them. An intrinsic is the instruction that its name spells without its family, its dots and its width, unless another follows an
 * equals sign. Behind a question mark stands the flag that is the result.
 *
 * <p>The results come before the colon. A digit is an integer of so many bytes, and {@code p} a pointer. The letters {@code b w d q} are
 * vectors of 128 bits with integer lanes of 1 to 8 bytes, and {@code s f} with floats and doubles; as capitals, they have 256 bits.
 */
final class X86Intrinsics {
    private static final String TABLE = """
   b:bb sse2.pavg.b ssse3.pshuf.b.128 ssse3.psign.b.128
   B:BB avx2.pavg.b avx2.pshuf.b avx2.psign.b
   w:ww sse2.pavg.w sse2.pmulh.w sse2.pmulhu.w sse2.psll.w sse2.psrl.w sse2.psra.w ssse3.pmul.hr.sw.128 ssse3.psign.w.128
   w:ww ssse3.phadd.w.128 ssse3.phadd.sw.128 ssse3.phsub.w.128 ssse3.phsub.sw.128
   W:WW avx2.pavg.w avx2.pmulh.w avx2.pmulhu.w avx2.pmul.hr.sw avx2.psign.w avx2.phadd.w avx2.phadd.sw avx2.phsub.w avx2.phsub.sw
   d:dd sse2.psll.d sse2.psrl.d sse2.psra.d ssse3.phadd.d.128 ssse3.phsub.d.128 ssse3.psign.d.128
   d:dd avx2.psllv.d=vpsllvd avx2.psrlv.d=vpsrlvd avx2.psrav.d=vpsravd sha1msg1 sha1msg2 sha1nexte sha256msg1 sha256msg2
   D:DD avx2.phadd.d avx2.phsub.d avx2.psign.d avx2.psllv.d.256=vpsllvd avx2.psrlv.d.256=vpsrlvd avx2.psrav.d.256=vpsravd avx2.permd=vpermd
   q:qq sse2.psll.q sse2.psrl.q avx2.psllv.q=vpsllvq avx2.psrlv.q=vpsrlvq aesni.aesenc aesni.aesenclast aesni.aesdec aesni.aesdeclast
   Q:QQ avx2.psllv.q.256=vpsllvq avx2.psrlv.q.256=vpsrlvq aesni.aesenc.256 aesni.aesenclast.256 aesni.aesdec.256 aesni.aesdeclast.256
   s:ss sse.min.ps sse.max.ps sse.min.ss sse.max.ss sse3.addsub.ps sse3.hadd.ps sse3.hsub.ps
   S:SS avx.min.ps.256 avx.max.ps.256 avx.addsub.ps.256 avx.hadd.ps.256 avx.hsub.ps.256
   f:ff sse2.min.pd sse2.max.pd sse2.min.sd sse2.max.sd sse3.addsub.pd sse3.hadd.pd sse3.hsub.pd
   F:FF avx.min.pd.256 avx.max.pd.256 avx.addsub.pd.256 avx.hadd.pd.256 avx.hsub.pd.256
   W:Ww avx2.psll.w avx2.psrl.w avx2.psra.w
   D:Dd avx2.psll.d avx2.psrl.d avx2.psra.d
   Q:Qq avx2.psll.q avx2.psrl.q
   w:w4 sse2.pslli.w sse2.psrli.w sse2.psrai.w
   d:d4 sse2.pslli.d sse2.psrli.d sse2.psrai.d
   q:q4 sse2.pslli.q sse2.psrli.q
   W:W4 avx2.pslli.w avx2.psrli.w avx2.psrai.w
   D:D4 avx2.pslli.d avx2.psrli.d avx2.psrai.d
   Q:Q4 avx2.pslli.q avx2.psrli.q
   b:ww sse2.packsswb.128 sse2.packuswb.128
   B:WW avx2.packsswb avx2.packuswb
   w:dd sse2.packssdw.128 sse41.packusdw
   W:DD avx2.packssdw avx2.packusdw
   w:bb ssse3.pmadd.ub.sw.128
   W:BB avx2.pmadd.ub.sw
   d:ww sse2.pmadd.wd
   D:WW avx2.pmadd.wd
   q:bb sse2.psad.bw
   Q:BB avx2.psad.bw
   w:bb1 sse41.mpsadbw
   W:BB1 avx2.mpsadbw
   w:w sse41.phminposuw
   q:q aesni.aesimc
   q:q1 aesni.aeskeygenassist
   q:qq1 pclmulqdq
   Q:QQ1 pclmulqdq.256
   d:dd1 sha1rnds4
   d:ddd sha256rnds2
   b:bbb sse41.pblendvb
   B:BBB avx2.pblendvb
   s:sss sse41.blendvps fma.vfmaddsub.ps=vfmaddsub213ps
   S:SSS avx.blendv.ps.256 fma.vfmaddsub.ps.256=vfmaddsub213ps
   f:fff sse41.blendvpd fma.vfmaddsub.pd=vfmaddsub213pd
   F:FFF avx.blendv.pd.256 fma.vfmaddsub.pd.256=vfmaddsub213pd
   s:ss1 sse.cmp.ps sse.cmp.ss sse41.dpps sse41.insertps
   S:SS1 avx.cmp.ps.256 avx.dp.ps.256
   f:ff1 sse2.cmp.pd sse2.cmp.sd sse41.dppd
   F:FF1 avx.cmp.pd.256
   s:s sse.rcp.ps sse.rsqrt.ps sse.rcp.ss=rcpps sse.rsqrt.ss=rsqrtps
   S:S avx.rcp.ps.256 avx.rsqrt.ps.256
   s:s4 sse41.round.ps
   S:S4 avx.round.ps.256
   f:f4 sse41.round.pd
   F:F4 avx.round.pd.256
   s:ss4 sse41.round.ss
   f:ff4 sse41.round.sd
   s:sd avx.vpermilvar.ps=vpermilps
   S:SD avx.vpermilvar.ps.256=vpermilps avx2.permps=vpermps
   f:fq avx.vpermilvar.pd=vpermilpd
   F:FQ avx.vpermilvar.pd.256=vpermilpd
   d:s sse2.cvtps2dq sse2.cvttps2dq
   D:S avx.cvt.ps2dq.256 avx.cvtt.ps2dq.256
   d:f sse2.cvtpd2dq sse2.cvttpd2dq
   d:F avx.cvt.pd2dq.256 avx.cvtt.pd2dq.256
   s:f sse2.cvtpd2ps
   s:F avx.cvt.pd2.ps.256
   s:sf sse2.cvtsd2ss
   w:s4 vcvtps2ph.128
   w:S4 vcvtps2ph.256
   4:s sse.movmsk.ps sse.cvtss2si sse.cvttss2si
   4:f sse2.movmsk.pd sse2.cvtsd2si sse2.cvttsd2si
   8:s sse.cvtss2si64=cvtss2si/64 sse.cvttss2si64
   8:f sse2.cvtsd2si64=cvtsd2si/64 sse2.cvttsd2si64
   4:b sse2.pmovmskb.128
   4:B avx2.pmovmskb
   4:S avx.movmsk.ps.256
   4:F avx.movmsk.pd.256
   4:qq sse41.ptestz=ptest?z sse41.ptestc=ptest?c sse41.ptestnzc=ptest?a
   4:QQ avx.ptestz.256=ptest?z avx.ptestc.256=ptest?c avx.ptestnzc.256=ptest?a
   4:ss avx.vtestz.ps=vtestps?z avx.vtestc.ps=vtestps?c avx.vtestnzc.ps=vtestps?a
   4:SS avx.vtestz.ps.256=vtestps?z avx.vtestc.ps.256=vtestps?c avx.vtestnzc.ps.256=vtestps?a
   4:ff avx.vtestz.pd=vtestpd?z avx.vtestc.pd=vtestpd?c avx.vtestnzc.pd=vtestpd?a
   4:FF avx.vtestz.pd.256=vtestpd?z avx.vtestc.pd.256=vtestpd?c avx.vtestnzc.pd.256=vtestpd?a
   b:bb1 sse42.pcmpistrm128=pcmpistrm
   4:bb1 sse42.pcmpistri128=pcmpistri sse42.pcmpistria128=pcmpistri?a sse42.pcmpistric128=pcmpistri?c
   4:bb1 sse42.pcmpistrio128=pcmpistri?o sse42.pcmpistris128=pcmpistri?s sse42.pcmpistriz128=pcmpistri?z
   b:b4b41 sse42.pcmpestrm128=pcmpestrm
   4:b4b41 sse42.pcmpestri128=pcmpestri sse42.pcmpestria128=pcmpestri?a sse42.pcmpestric128=pcmpestri?c
   4:b4b41 sse42.pcmpestrio128=pcmpestri?o sse42.pcmpestris128=pcmpestri?s sse42.pcmpestriz128=pcmpestri?z
   4:41 sse42.crc32.32.8=crc32b
   4:42 sse42.crc32.32.16=crc32w
   4:44 sse42.crc32.32.32=crc32l bmi.bextr.32=bextrl bmi.bzhi.32=bzhil bmi.pdep.32=pdepl bmi.pext.32=pextl
   8:88 sse42.crc32.64.64=crc32q bmi.bextr.64=bextrq bmi.bzhi.64=bzhiq bmi.pdep.64=pdepq bmi.pext.64=pextq
   24: rdrand.16=rdrandw?c rdseed.16=rdseedw?c
   44: rdrand.32=rdrandl?c rdseed.32=rdseedl?c
   84: rdrand.64=rdrandq?c rdseed.64=rdseedq?c
   b:p sse3.ldu.dq=lddqu
   B:p avx.ldu.dq.256=lddqu
   d:pd avx2.maskload.d=vpmaskmovd/load
   D:pD avx2.maskload.d.256=vpmaskmovd/load
   q:pq avx2.maskload.q=vpmaskmovq/load
   Q:pQ avx2.maskload.q.256=vpmaskmovq/load
   s:pd avx.maskload.ps=vmaskmovps/load
   S:pD avx.maskload.ps.256=vmaskmovps/load
   f:pq avx.maskload.pd=vmaskmovpd/load
   F:pQ avx.maskload.pd.256=vmaskmovpd/load
   :pdd avx2.maskstore.d=vpmaskmovd/store
   :pDD avx2.maskstore.d.256=vpmaskmovd/store
   :pqq avx2.maskstore.q=vpmaskmovq/store
   :pQQ avx2.maskstore.q.256=vpmaskmovq/store
   :pds avx.maskstore.ps=vmaskmovps/store
   :pDS avx.maskstore.ps.256=vmaskmovps/store
   :pqf avx.maskstore.pd=vmaskmovpd/store
   :pQF avx.maskstore.pd.256=vmaskmovpd/store
   :bbp sse2.maskmov.dqu
   :p sse2.clflush sse.ldmxcsr sse.stmxcsr
   :p44 sse3.monitor
   :44 sse3.mwait
   : sse.sfence sse2.lfence sse2.mfence sse2.pause avx.vzeroupper avx.vzeroall
   """;
    /** The features that are not the intrinsic's family, by how its name starts. */
    private static final List<String> FEATURES = List.of(
            "sse42.crc32 crc32",
            "sse41 sse4.1",
            "sse42 sse4.2",
            "bmi.bextr bmi",
            "bmi bmi2",
            "aesni.*256 vaes",
            "aesni aes",
            "pclmulqdq.256 vpclmulqdq",
            "pclmulqdq pclmul",
            "sha sha",
            "vcvtps2ph f16c",
            "rdrand rdrnd",
            "sse. sse2");
    /** The letters of the flags behind a question mark, at the numbers of their conditions. */
    private static final String FLAGS = "o.c.z..as";

    private final X86Subtarget subtarget;
    private final String name;

    /** The name is without {@code llvm.x86.}. */
    X86Intrinsics(X86Subtarget subtarget, String name) {
        this.subtarget = subtarget;
        this.name = name;
    }

    /** The names in the table. */
    static List<String> names() {
        return TABLE.lines()
                .flatMap(line -> Stream.of(line.split(" ", -1)).skip(1))
                .map(word -> word.split("=", -1)[0])
                .toList();
    }

    @Nullable
    Intrinsic find() {
        Matcher row = Pattern.compile(
                        "(?m)^(\\w*):(\\w*).* " + Pattern.quote(name) + "(?:=([^ ?\n]+)\\??(\\w)?)?(?: |$)")
                .matcher(TABLE);
        Intrinsic found = row.find()
                ? listed(types(row.group(1)), types(row.group(2)), row.group(3), row.group(4))
                : name.matches("avx2\\.gather\\.[dq]\\.([dq]|p[sd])(\\.256)?")
                        ? gather()
                        : name.matches("sse\\.u?comi(eq|lt|le|gt|ge|neq)\\.ss|sse2\\.u?comi(eq|lt|le|gt|ge|neq)\\.sd")
                                ? compareFirst()
                                : null;
        if (found != null) {
            boolean vectors = Stream.concat(found.results().stream(), found.parameters().stream())
                    .anyMatch(LLT::isVector);
            String feature = FEATURES.stream()
                    .map(each -> each.split(" ", -1))
                    .filter(each -> name.matches(each[0].replace("sse.", "sse\\.") + ".*"))
                    .map(each -> each[1])
                    .findFirst()
                    .orElse(name.split("\\.", -1)[0]);
            if ((vectors && !subtarget.sse()) || (!feature.equals("sse2") && !subtarget.has(feature))) {
                throw new InputError("the intrinsic @llvm.x86." + name + " needs the feature '"
                        + (subtarget.has(feature) ? "sse2" : feature) + "'");
            }
        }
        return found;
    }

    private static List<LLT> types(String letters) {
        return letters.chars()
                .mapToObj(letter -> letter == 'p'
                        ? X86Patterns.P0
                        : Character.isDigit(letter)
                                ? LLT.scalar(8 * (letter - '0'))
                                : vector(
                                        Character.isUpperCase(letter) ? 256 : 128,
                                        List.of(S8, S16, S32, S64, F32, F64)
                                                .get("bwdqsf".indexOf(Character.toLowerCase(letter)))))
                .toList();
    }

    private static LLT vector(int bits, LLT lane) {
        return LLT.vector(bits / lane.bits(), lane);
    }

    private Intrinsic listed(List<LLT> results, List<LLT> parameters, @Nullable String other, @Nullable String flag) {
        String mnemonic = other != null
                ? other
                : name.replaceFirst("\\.(128|256)$", "")
                        .replaceFirst("^\\w+\\.", "")
                        .replace(".", "");
        int bits = Stream.concat(results.stream(), parameters.stream())
                .mapToInt(LLT::bits)
                .max()
                .orElse(0);
        return new Intrinsic(results, parameters, (b, given) -> {
            if (mnemonic.matches("ps(ll|rl|ra)i.")) {
                return List.of(X86PackedLowering.shiftAll(b, mnemonic.replace("i", ""), given[0], given[1]));
            }
            X86Row row = row(mnemonic, results, bits);
            if (name.matches("sse.*(rcp.ss|rsqrt.ss|cvtsd2ss)")) {
                return List.of(intoFirstLane(b, row, given));
            }
            List<MachineOperand> uses =
                    uses(row, mnemonic.matches("vperm(d|ps)") ? new VReg[] {given[1], given[0]} : given);
            if (flag == null) {
                return List.of(b.compute(row, results, null, uses.toArray(new MachineOperand[0])));
            }
            uses.add(Imm.of(FLAGS.indexOf(flag)));
            VReg[] both = b.compute(
                    Objects.requireNonNull(FlagResult.ALL.get(row)),
                    List.of(S8, results.get(0)).subList(0, 1 + row.defCount()),
                    null,
                    uses.toArray(new MachineOperand[0]));
            VReg set = b.resize(Opcode.G_ZEXT, S32, both[0]);
            return results.size() == 1 ? List.of(set) : List.of(both[1], set);
        });
    }

    private X86Row row(String mnemonic, List<LLT> results, int bits) {
        X86Row row = switch (mnemonic) {
            case "cvttss2si", "cvttss2si64" ->
                SseInstructions.CVTTSS2SI.at(results.get(0).bits());
            case "cvttsd2si", "cvttsd2si64" ->
                SseInstructions.CVTTSD2SI.at(results.get(0).bits());
            case "cvtsd2ss" -> SseInstructions.CVTS2S.at(64);
            case "maskmovdqu" -> SystemInstructions.MASKMOVDQU;
            case "clflush" -> SystemInstructions.CLFLUSH;
            case "ldmxcsr" -> SystemInstructions.LDMXCSR;
            case "stmxcsr" -> SystemInstructions.STMXCSR;
            case "sfence" -> SystemInstructions.SFENCE;
            case "lfence" -> SystemInstructions.LFENCE;
            case "mfence" -> SystemInstructions.MFENCE;
            case "pause" -> SystemInstructions.PAUSE;
            case "monitor" -> LaterInstructions.MONITOR;
            case "mwait" -> LaterInstructions.MWAIT;
            case "vzeroupper" -> LaterInstructions.VZEROUPPER;
            case "vzeroall" -> LaterInstructions.VZEROALL;
            default ->
                PackedInstructions.get(subtarget.avx() && mnemonic.contains("blendv") ? "v" + mnemonic : mnemonic);
        };
        return row.code.vex() == 256 ? row : row.at(bits);
    }

    /** The pointer goes to the row's address, if it has one, and the other arguments go to its other uses in their order. */
    private List<MachineOperand> uses(X86Row row, VReg[] given) {
        List<MachineOperand> uses = new ArrayList<>();
        boolean addresses = List.of(row.fields).contains(X86Row.MEMORY);
        int next = addresses ? 1 : 0;
        for (X86Row.Field field : List.of(row.fields).subList(row.defCount(), row.fields.length)) {
            if (field == X86Row.MEMORY) {
                Collections.addAll(uses, X86Addresses.at(given[0], Imm.of(0)));
            } else {
                uses.add(
                        field.role() == X86Row.Role.IMMEDIATE
                                ? immediate(given[next], !name.contains(".cmp.") ? 255 : subtarget.avx() ? 31 : 7)
                                : given[next]);
                next++;
            }
        }
        return uses;
    }

    private static Imm immediate(VReg value, int most) {
        Operation constant = value.definedBy(Opcode.G_CONSTANT);
        if (constant == null || (constant.imm(1) & 255) > most) {
            throw new InputError("the last argument must be a constant from 0 to " + most);
        }
        return Imm.of(constant.imm(1) & 255);
    }

    /** The first argument, with the first lane computed from the last argument. */
    private static VReg intoFirstLane(CodeBuilder b, X86Row row, VReg[] given) {
        VReg[] lanes = b.unmerge(F32, given[0]);
        lanes[0] = b.unmerge(F32, b.compute(row, given[0].type(), given[given.length - 1]))[0];
        return b.merge(given[0].type(), lanes);
    }

    private Intrinsic gather() {
        String[] words = name.split("\\.", -1);
        int bits = words.length > 4 ? 256 : 128;
        LLT lane = List.of(S32, S64, F32, F64).get(List.of("d", "q", "ps", "pd").indexOf(words[3]));
        LLT index = words[2].equals("d") ? S32 : S64;
        LLT type = vector(index.bits() > lane.bits() ? 128 : bits, lane);
        return Intrinsic.value(
                type,
                List.of(type, X86Patterns.P0, vector(lane.bits() > index.bits() ? 128 : bits, index), type, S8),
                (b, given) -> {
                    Imm scale = immediate(given[4], 8);
                    if (Long.bitCount(scale.value()) != 1) {
                        throw new InputError("the scale must be 1, 2, 4 or 8");
                    }
                    X86Row row = LaterInstructions.gather(
                            (lane.isFloat() ? "vgather" : "vpgather") + words[2] + words[3], bits);
                    return b.compute(
                                    row,
                                    List.of(type, type),
                                    null,
                                    given[0],
                                    given[1],
                                    scale,
                                    given[2],
                                    Imm.of(0),
                                    given[3])[0];
                });
    }

    private Intrinsic compareFirst() {
        String relation = name.substring(name.indexOf('i') + 1, name.lastIndexOf('.'));
        Condition condition =
                relation.equals("neq") ? Condition.F_UNE : Condition.valueOf("F_O" + relation.toUpperCase(Locale.ROOT));
        LLT lane = name.endsWith("ss") ? F32 : F64;
        return Intrinsic.value(
                S32,
                List.of(vector(128, lane), vector(128, lane)),
                (b, given) -> b.resize(
                        Opcode.G_ZEXT,
                        S32,
                        b.compare(condition, b.unmerge(lane, given[0])[0], b.unmerge(lane, given[1])[0])));
    }
}
