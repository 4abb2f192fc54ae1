package dev.jisel.riscv;

import static dev.jisel.ir.Support.HARMLESS;
import static dev.jisel.ir.Support.HONOURED;
import static dev.jisel.ir.Support.REFUSED;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** The processors and features of RISC-V, under LLVM's names. */
final class RISCVProcessors extends Processors {

    /** Each of these in a list of features says that the list starts from the base set, and so does a profile. */
    private static final List<String> STANDARD = List.of("+i", "+m", "+a", "+f", "+d", "+c");

    /** The processors that describe a pipeline and no instruction set. */
    private static final List<String> UNSPECIFIC =
            List.of("", "generic", "generic-ooo", "rocket", "sifive-7-series", "andes-45-series");

    static final RISCVProcessors TABLE = new RISCVProcessors();

    private final Set<String> withInstructions = new HashSet<>();

    private RISCVProcessors() {
        addFeatures(HONOURED, "it decides the instructions or the object's marks", """
            32bit 64bit a:zaamo,zalrsc c:zca d:f f:zicsr forced-atomics i m:zmmul relax ztso
            """);
        addFeatures(HONOURED, "its instructions are selected", "zba zbb zbs zfh:zfhmin zfhmin:f zicond");
        addFeatures(HONOURED, "it decides where a vector of bfloat is passed", "zfbfmin:f");
        addFeatures(HONOURED, "vectors are refused as arguments and results, which would be in vector registers", """
            v:zve64d,zvl128b zve32f:f,zve32x zve32x:zicsr,zvl32b zve64d:d,zve64f zve64f:zve32f,zve64x
            zve64x:zve32x,zvl64b
            """);
        addFeatures(HARMLESS, "only inline assembly uses its instructions", """
            h q:d smctr:sscsrind smrnmi ssctr:sscsrind svinval xandesbfhcvt:f xandesperf xandesvbfhcvt:zve32f
            xandesvdot:zve32x xandesvpackfph:f xandesvsinth:zve32x xandesvsintload:zve32x xcvalu xcvbi xcvbitmanip
            xcvelw xcvmac xcvmem xcvsimd xmipscbop xmipscmov xmipsexectl xmipslsp xqccmp:zca
            xqci:xqcia,xqciac,xqcibi,xqcibm,xqcicli,xqcicm,xqcics,xqcicsr,xqciint,xqciio,xqcilb,xqcili,xqcilia,\
            xqcilo,xqcilsm,xqcisim,xqcisls,xqcisync
            xqcia xqciac:zca xqcibi:zca xqcibm:zca xqcicli xqcicm:zca xqcics xqcicsr xqciint:zca xqciio xqcilb:zca
            xqcili:zca xqcilia:zca xqcilo:zca xqcilsm xqcisim:zca xqcisls xqcisync:zca xsfcease
            xsfmm128t:zvl512b,xsfmmbase xsfmm16t:zvl64b,xsfmmbase xsfmm32a16f:zve32f,xsfmmbase
            xsfmm32a32f:zve32f,xsfmmbase xsfmm32a8f:zve32f,xsfmmbase xsfmm32a8i:xsfmmbase xsfmm32t:zvl128b,xsfmmbase
            xsfmm64a64f:zve64d,xsfmmbase xsfmm64t:zvl256b,xsfmmbase xsfmmbase:zve32x xsfvcp:zve32x xsfvfbfexp16e
            xsfvfexp16e:zvfh xsfvfexp32e:zve32f xsfvfexpa:zve32f xsfvfexpa64e:zve64d,xsfvfexpa xsfvfnrclipxfqf:zve32f
            xsfvfwmaccqqq:zvfbfmin,zvl128b xsfvqmaccdod:zve32x,zvl128b xsfvqmaccqoq:zve32x,zvl256b
            xsifivecdiscarddlone xsifivecflushdlone xsmtvdot:zve32f xtheadba xtheadbb xtheadbs xtheadcmo xtheadcondmov
            xtheadfmemidx xtheadmac xtheadmemidx xtheadmempair xtheadsync xtheadvdot:v xventanacondops xwchc:zca zaamo
            zabha:zaamo zacas:zaamo zalasr zalrsc zawrs zbc zbkb zbkc zbkx zca zcb:zca zcd:d,zca zcf:f,zca
            zclsd:zca,zilsd zcmop:zca zcmp:zca zcmt:zca,zicsr zfa:f zicbom zicbop zicboz
            zicsr zifencei zihintntl zihintpause zilsd zimop zknd zkne zknh zksed zksh zmmul zvbb:zvkb
            zvbc:zve64x zvfbfmin:zve32f zvfbfwma:zfbfmin,zvfbfmin zvfh:zfhmin,zvfhmin zvfhmin:zve32f zvkb:zve32x
            zvkg:zve32x zvkned:zve32x zvknha:zve32x zvknhb:zve64x zvksed:zve32x zvksh:zve32x
            """);
        Collections.addAll(withInstructions, "zfbfmin", "zicond");
        for (Feature feature : features()) {
            if (feature.support() == HARMLESS) {
                withInstructions.add(feature.name());
            }
        }
        addFeatures(HARMLESS, "it promises what the code does not rely on", """
            b:zba,zbb,zbs experimental experimental-p
            experimental-rvm23u32:32bit,b,i,m,zce,zcmop,zicbop,zicond,zihintntl,zihintpause,zimop experimental-smpmpmt
            experimental-svukte experimental-xrivosvisni experimental-xrivosvizip experimental-xsfmclic
            experimental-xsfsclic experimental-zibi experimental-zicfiss:zicsr,zimop experimental-zvbc32e:zve32x
            experimental-zvfbfa:zfbfmin,zve32f experimental-zvfofp8min:zve32f experimental-zvkgs:zvkg
            experimental-zvqdotq:zve32x
            rva20s64:64bit,a,c,d,i,m,ssccptr,sstvala,sstvecd,svade,svbare,za128rs,ziccamoa,ziccif,zicclsm,ziccrse,\
            zicntr,zifencei
            rva20u64:64bit,a,c,d,i,m,za128rs,ziccamoa,ziccif,zicclsm,ziccrse,zicntr
            rva22s64:64bit,a,b,c,d,i,m,ssccptr,sscounterenw,sstvala,sstvecd,svade,svbare,svinval,svpbmt,za64rs,\
            zfhmin,zic64b,zicbom,zicbop,zicboz,ziccamoa,ziccif,zicclsm,ziccrse,zicntr,zifencei,zihintpause,zihpm,zkt
            rva22u64:64bit,a,b,c,d,i,m,za64rs,zfhmin,zic64b,zicbom,zicbop,zicboz,ziccamoa,ziccif,zicclsm,ziccrse,\
            zicntr,zihintpause,zihpm,zkt
            rva23s64:64bit,a,b,c,i,m,sha,ssccptr,sscofpmf,sscounterenw,ssnpm,sstc,sstvala,sstvecd,ssu64xl,supm,svade,\
            svbare,svinval,svnapot,svpbmt,v,za64rs,zawrs,zcb,zcmop,zfa,zfhmin,zic64b,zicbom,zicbop,zicboz,ziccamoa,\
            ziccif,zicclsm,ziccrse,zicntr,zicond,zifencei,zihintntl,zihintpause,zihpm,zimop,zkt,zvbb,zvfhmin,zvkt
            rva23u64:64bit,a,b,c,i,m,supm,v,za64rs,zawrs,zcb,zcmop,zfa,zfhmin,zic64b,zicbom,zicbop,zicboz,ziccamoa,\
            ziccif,zicclsm,ziccrse,zicntr,zicond,zihintntl,zihintpause,zihpm,zimop,zkt,zvbb,zvfhmin,zvkt
            rvb23s64:64bit,a,b,c,d,i,m,ssccptr,sscofpmf,sscounterenw,sstc,sstvala,sstvecd,ssu64xl,svade,svbare,\
            svinval,svnapot,svpbmt,za64rs,zawrs,zcb,zcmop,zfa,zic64b,zicbom,zicbop,zicboz,ziccamoa,ziccif,zicclsm,\
            ziccrse,zicntr,zicond,zifencei,zihintntl,zihintpause,zihpm,zimop,zkt
            rvb23u64:64bit,a,b,c,d,i,m,za64rs,zawrs,zcb,zcmop,zfa,zic64b,zicbom,zicbop,zicboz,ziccamoa,ziccif,\
            zicclsm,ziccrse,zicntr,zicond,zihintntl,zihintpause,zihpm,zimop,zkt
            rvi20u32:32bit,i rvi20u64:64bit,i sdext sdtrig
            sha:h,shcounterenw,shgatpa,shtvala,shvsatpa,shvstvala,shvstvecd,ssstateen shcounterenw shgatpa
            shlcofideleg shtvala shvsatpa shvstvala shvstvecd smaia smcdeleg smcntrpmf smcsrind smdbltrp:zicsr smepmp
            smmpm smnpm smstateen ssaia ssccfg ssccptr sscofpmf sscounterenw sscsrind ssdbltrp:zicsr ssnpm sspm
            ssqosid ssstateen ssstrict sstc sstvala sstvecd ssu64xl supm svade svadu svbare svnapot svpbmt svvptc
            za128rs za64rs zama16b zce:zcb,zcmp,zcmt zic64b ziccamoa ziccamoc ziccif zicclsm ziccrse zicntr:zicsr
            zihpm:zicsr zk:zkn,zkr,zkt zkn:zbkb,zbkc,zbkx,zknd,zkne,zknh zkr zks:zbkb,zbkc,zbkx,zksed,zksh zkt
            zvkn:zvkb,zvkned,zvknhb,zvkt zvknc:zvbc,zvkn zvkng:zvkg,zvkn zvks:zvkb,zvksed,zvksh,zvkt zvksc:zvbc,zvks
            zvksg:zvkg,zvks zvkt zvl1024b:zvl512b zvl128b:zvl64b zvl16384b:zvl8192b zvl2048b:zvl1024b zvl256b:zvl128b
            zvl32768b:zvl16384b zvl32b zvl4096b:zvl2048b zvl512b:zvl256b zvl64b:zvl32b zvl65536b:zvl32768b
            zvl8192b:zvl4096b
            """);
        addFeatures(HARMLESS, "it affects only speed or size", """
            add-load-fusion addi-load-fusion andes45 auipc-addi-fusion auipc-load-fusion bfext-fusion
            conditional-cmv-fusion disable-latency-sched-heuristic disable-misched-load-clustering
            disable-misched-store-clustering disable-postmisched-load-clustering disable-postmisched-store-clustering
            dlen-factor-2 enable-vsetvli-sched-heuristic ld-add-fusion log-vrgather lui-addi-fusion lui-load-fusion
            mips-p8700 no-default-unroll no-sink-splat-operands no-trailing-seq-cst-fence
            optimized-nf2-segment-load-store optimized-nf3-segment-load-store optimized-nf4-segment-load-store
            optimized-nf5-segment-load-store optimized-nf6-segment-load-store optimized-nf7-segment-load-store
            optimized-nf8-segment-load-store optimized-zero-stride-load permissive-zalrsc predictable-select-expensive
            prefer-vsetvli-over-read-vlenb prefer-w-inst save-restore shifted-zextw-fusion short-forward-branch-ialu
            short-forward-branch-iload:short-forward-branch-ialu
            short-forward-branch-iminmax:short-forward-branch-ialu short-forward-branch-imul:short-forward-branch-ialu
            shxadd-load-fusion sifive7 single-element-vec-fp64 unaligned-scalar-mem unaligned-vector-mem
            use-postra-scheduler ventana-veyron vl-dependent-latency vxrm-pipeline-flush zexth-fusion zextw-fusion
            zilsd-4byte-align
            """);
        addFeatures(HARMLESS, "the object does not claim to have landing pads", "experimental-zicfilp:zicsr");
        addFeatures(HARMLESS, "the register is never allocated", "reserve-x2 reserve-x3 reserve-x4");
        addFeatures(REFUSED, "the code needs all 32 registers", """
            e reserve-x1 reserve-x10 reserve-x11 reserve-x12 reserve-x13 reserve-x14 reserve-x15 reserve-x16
            reserve-x17 reserve-x18 reserve-x19 reserve-x20 reserve-x21 reserve-x22 reserve-x23 reserve-x24
            reserve-x25 reserve-x26 reserve-x27 reserve-x28 reserve-x29 reserve-x30 reserve-x31 reserve-x5 reserve-x6
            reserve-x7 reserve-x8 reserve-x9
            """);
        addFeatures(
                REFUSED,
                "floats in integer registers are not implemented",
                "zdinx:zfinx zfinx:zicsr zhinx:zhinxmin zhinxmin:zfinx");
        addFeatures(REFUSED, "the code that it asks for is not implemented", "exact-asm tagged-globals");
        addProcessors("""
            andes-45-series andes-a25:=sifive-e21,d,xandesperf andes-a45:=andes-a25 andes-ax25:=sifive-s54,xandesperf
            andes-ax45:=andes-ax25 andes-ax45mpv:=andes-ax25,v andes-n45:=andes-a25 andes-nx45:=andes-ax25 generic
            generic-ooo generic-rv32:32bit,i generic-rv64:64bit,i
            mips-p8700:=sifive-p550,xmipscbop,xmipscmov,xmipsexectl,xmipslsp rocket rocket-rv32:32bit,i,zicsr,zifencei
            rocket-rv64:64bit,i,zicsr,zifencei rp2350-hazard3:=sifive-e21,zba,zbb,zbkb,zbs,zcb,zcmp sifive-7-series
            sifive-e20:=rocket-rv32,c,m sifive-e21:=sifive-e20,a sifive-e24:=sifive-e21,f sifive-e31:=sifive-e21
            sifive-e34:=sifive-e24 sifive-e76:=sifive-e24
            sifive-p450:=sifive-s76,b,unaligned-scalar-mem,unaligned-vector-mem,za64rs,zfhmin,zic64b,zicbom,zicbop,\
            zicboz,ziccamoa,ziccif,zicclsm,ziccrse,zihintntl,zihpm,zkt
            sifive-p470:=sifive-p670,xsifivecdiscarddlone,xsifivecflushdlone sifive-p550:=sifive-s54,zba,zbb
            sifive-p670:=sifive-p450,v,zvbb,zvknc,zvkng,zvksc,zvksg
            sifive-p870:=sifive-p670,supm,zama16b,zawrs,zcb,zcmop,zfa,zfh,zicntr,zicond,zimop,zkr,zvfbfwma,zvfh
            sifive-s21:=rocket-rv64,a,c,m sifive-s51:=sifive-s21 sifive-s54:=sifive-s21,d
            sifive-s76:=sifive-s54,zihintpause sifive-u54:=sifive-s54 sifive-u74:=sifive-s54
            sifive-x280:=sifive-p550,v,zfh,zvfh,zvl512b
            sifive-x390:=sifive-s76,b,experimental-zicfilp,experimental-zicfiss,v,xsifivecdiscarddlone,\
            xsifivecflushdlone,za64rs,zawrs,zcb,zcmop,zfa,zfh,zic64b,zicbom,zicbop,zicboz,ziccamoa,ziccif,ziccrse,\
            zicntr,zicond,zihintntl,zihpm,zkr,zkt,zvbb,zvfbfwma,zvfh,zvkt,zvl1024b
            spacemit-x60:=sifive-s76,b,ssccptr,sscofpmf,sscounterenw,sstc,sstvala,sstvecd,svade,svbare,svinval,\
            svnapot,svpbmt,unaligned-scalar-mem,v,xsmtvdot,za64rs,zbc,zbkc,zfh,zic64b,zicbom,zicbop,zicboz,ziccamoa,\
            ziccif,zicclsm,ziccrse,zicntr,zicond,zihpm,zkt,zvfh,zvkt,zvl256b
            syntacore-scr1-base:=rocket-rv32,c syntacore-scr1-max:=sifive-e20 syntacore-scr3-rv32:=sifive-e20
            syntacore-scr3-rv64:=sifive-s21 syntacore-scr4-rv32:=sifive-e20,d syntacore-scr4-rv64:=sifive-s54
            syntacore-scr5-rv32:=sifive-e21,d syntacore-scr5-rv64:=sifive-s54
            syntacore-scr7:=sifive-p550,v,zbc,zbs,zkn
            tt-ascalon-d8:=sifive-p450,sha,smaia,ssaia,ssccptr,sscofpmf,sscounterenw,ssnpm,ssstrict,sstc,sstvala,\
            sstvecd,ssu64xl,supm,svade,svbare,svinval,svnapot,svpbmt,v,zawrs,zcb,zcmop,zfa,zfh,zicntr,zicond,zimop,\
            zvbb,zvbc,zvfbfwma,zvfh,zvkng,zvl256b
            veyron-v1:=sifive-s76,xventanacondops,zba,zbb,zbc,zbs,zicbom,zicbop,zicboz,zicntr,zihpm
            xiangshan-kunminghu:=xiangshan-nanhu,b,sha,smaia,smcsrind,smdbltrp,smmpm,smnpm,smrnmi,smstateen,ssaia,\
            ssccptr,sscofpmf,sscounterenw,sscsrind,ssdbltrp,ssnpm,sspm,ssstrict,sstc,sstvala,sstvecd,ssu64xl,supm,\
            svade,svbare,svnapot,svpbmt,v,za64rs,zacas,zawrs,zcb,zcmop,zfa,zfh,zic64b,zicbop,ziccamoa,ziccif,zicclsm,\
            ziccrse,zicntr,zicond,zihintntl,zihintpause,zihpm,zimop,zks,zkt,zvbb,zvfh,zvkt
            xiangshan-nanhu:=sifive-p550,svinval,zbc,zbs,zicbom,zicboz,zkn,zksed,zksh
            """);
    }

    /** Whether an assembler has to be told of a feature before it takes some instructions. */
    boolean addsInstructions(String name) {
        return withInstructions.contains(name);
    }

    /** Features start from GC, unless a processor or the list itself says which standard extensions there are. */
    @Override
    protected String baseFeatures(TargetOptions options) {
        String base = options.triple().startsWith("riscv64") ? "+64bit,+i" : "+32bit,+i";
        List<String> stated = List.of(options.features().split(",", -1));
        boolean needsFloats = options.abi().endsWith("f") || options.abi().endsWith("d");
        if (!(UNSPECIFIC.contains(options.cpu()) || (options.cpu().startsWith("generic-rv") && needsFloats))
                || !Collections.disjoint(stated, STANDARD)
                || options.features().contains("+rv")) {
            return base;
        }
        StringBuilder general = new StringBuilder(base).append(",+zicsr,+zifencei");
        for (String letter : List.of("m", "a", "f", "d", "c")) {
            // Turning an extension off later would leave on the parts that it implies.
            general.append(stated.contains("-" + letter) ? "" : ",+" + letter);
        }
        return general.toString();
    }

    @Override
    protected String hostFeatures() {
        if (!System.getProperty("os.arch").startsWith("riscv")) {
            return super.hostFeatures();
        }
        try {
            return featuresIn(Files.readAllLines(Path.of("/proc/cpuinfo")));
        } catch (IOException error) {
            throw new InputError("the processor 'native' cannot be told: " + error.getMessage());
        }
    }

    /** The supported features in Linux's line {@code isa : rv64imac_zba}. */
    String featuresIn(List<String> cpuinfo) {
        for (String line : cpuinfo) {
            if (line.startsWith("isa") && line.contains(": rv")) {
                List<String> names = new ArrayList<>(
                        List.of(line.substring(line.indexOf(": rv") + 6).strip().split("_", -1)));
                Collections.addAll(names, names.remove(0).split("", -1));
                StringJoiner known = new StringJoiner(",");
                for (Feature feature : features()) {
                    if (feature.support() != REFUSED && names.contains(feature.name())) {
                        known.add("+" + feature.name());
                    }
                }
                return known.toString();
            }
        }
        throw new InputError("the processor 'native' cannot be told: /proc/cpuinfo names no instruction set");
    }
}
