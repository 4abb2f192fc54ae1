package dev.jisel.aarch64;

import static dev.jisel.ir.Support.HARMLESS;
import static dev.jisel.ir.Support.HONOURED;
import static dev.jisel.ir.Support.REFUSED;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;
import java.util.Map;
import java.util.Set;

/** The processors and features of AArch64, under LLVM's names. Each implies those that the code or the assembler needs to know of. */
final class AArch64Processors extends Processors {
    private static final String EXTENSIONS =
            "crc aes sha2 sha3:sha2 sm4 rdm dotprod fullfp16 rcpc pauth bf16 i8mm sve:fullfp16 sve2:sve mte rand sb";

    /** The assembler's names, where they are not LLVM's. */
    private static final Map<String, String> SPELLINGS =
            Map.of("rdm", "rdma", "fullfp16", "fp16", "mte", "memtag", "rand", "rng");

    static final AArch64Processors TABLE = new AArch64Processors();

    private AArch64Processors() {
        addFeatures(HONOURED, "it decides the instructions", "fp-armv8 neon:fp-armv8 lse outline-atomics strict-align");
        addFeatures(HARMLESS, "only inline assembly uses its instructions", EXTENSIONS);
        addFeatures(HARMLESS, "the register is never allocated", "reserve-x18 reserve-lr-for-ra");
        addFeatures(HARMLESS, "it affects only speed, or offers what the code does not use", """
                CONTEXTIDREL2 a320 a35 a510 a520 a520ae a53 a55 a57 a64fx a65 a710 a715 a72 a720 a720ae a73 a75 a76 a77
                a78 a78ae a78c addr-lsl-slow-14 aggressive-fma aggressive-interleaving
                alternate-sextload-cvt-f32-pattern altnzcv alu-lsl-fast am ampere1 ampere1a ampere1b ampere1c amvs
                apple-a10 apple-a11 apple-a12 apple-a13 apple-a14 apple-a15 apple-a16 apple-a17 apple-a7 apple-m4
                apple-m5 arith-bcc-fusion arith-cbz-fusion ascend-store-address avoid-ldapur balance-fp-ops brbe bti
                btie c1-nano c1-premium c1-pro c1-ultra carmel ccdp ccidx ccpp chk clrbhb cmh cmp-bcc-fusion cmpbr
                complxnum cortex-a725 cortex-r82 cortex-r82ae cortex-x1 cortex-x2 cortex-x3 cortex-x4 cortex-x925 cpa
                crypto:aes,sha2 cssc d128:lse disable-fast-inc-vl disable-latency-sched-heuristic disable-ldp
                disable-maximize-scalable-bandwidth disable-stp disable-unpredicated-ld-st-lower dit ecv el2vmsa el3
                enable-select-opt ete exynos-cheap-as-move exynosm3 exynosm4 f16f32dot:fullfp16 f16f32mm:fullfp16
                f16mm:fullfp16 f32mm:sve f64mm:sve f8f16mm f8f32mm falkor faminmax fgt flagm fmv force-32bit-jump-tables
                fp16fml:fullfp16 fp8 fp8dot2 fp8dot4 fp8fma fpac fprcvt fptoint fujitsu-monaka fuse-address
                fuse-addsub-2reg-const1 fuse-adrp-add fuse-aes fuse-arith-logic fuse-crypto-eor fuse-csel fuse-cset
                fuse-literals gcie gcs harden-sls-nocomdat hbc hcx ite jsconv kryo ldp-aligned-only lor ls64 lscp
                lse128:lse lse2 lsfe lsui lut max-interleave-factor-4 mec mops mops-go:mte mpam mpamv2 mtetc:mte
                neoverse512tvb neoversee1 neoversen1 neoversen2 neoversen3 neoversev1 neoversev2 neoversev3 neoversev3AE
                nmi no-bti-at-return-twice no-neg-immediates no-sve-fp-ld1r no-zcz-fpr64 nv occmo olympus
                oryon-1:aes,fullfp16,sha3,sm4,v8.6a pan pan-rwv pauth-lr pcdphint perfmon poe2 pops
                predictable-select-expensive predres prfm-slc-target ras rasv2 rcpc-immo:rcpc rcpc3:rcpc rme saphira
                sel2 slow-misaligned-128store slow-paired-128 slow-strqro-store sme:bf16,fullfp16
                sme-b16b16:bf16,fullfp16 sme-f16f16:bf16,fullfp16 sme-f64f64:bf16,fullfp16 sme-f8f16:bf16,fullfp16
                sme-f8f32:bf16,fullfp16 sme-fa64:bf16,sve2 sme-i16i64:bf16,fullfp16 sme-lutv2:bf16,fullfp16
                sme-mop4:bf16,fullfp16 sme-tmop:bf16,fullfp16 sme2:bf16,fullfp16 sme2p1:bf16,fullfp16
                sme2p2:bf16,fullfp16 sme2p3:bf16,fullfp16 spe spe-eef specres2 specrestrict ssbs
                ssve-aes:aes,bf16,fullfp16 ssve-bitperm:bf16,fullfp16 ssve-fexpa:bf16,fullfp16
                ssve-fp8dot2:bf16,fullfp16 ssve-fp8dot4:bf16,fullfp16 ssve-fp8fma:bf16,fullfp16 store-pair-suppress
                stp-aligned-only sve-aes:aes sve-aes2 sve-b16b16 sve-b16mm:sve sve-bfscale sve-bitperm sve-f16f32mm:sve
                sve-sha3:sha3 sve-sm4:sm4 sve2-aes:aes,sve2 sve2-bitperm:sve2 sve2-sha3:sha3,sve2 sve2-sm4:sm4,sve2
                sve2p1:sve2 sve2p2:sve2 sve2p3:sve2 tev the thunderx thunderx2t99 thunderx3t110 thunderxt81 thunderxt83
                thunderxt88 tlb-rmi tlbid tlbiw tracev8.4 trbe tsv110 uaops use-experimental-zeroing-pseudos
                use-fixed-over-scalable-if-equal-cost use-postra-scheduler use-reciprocal-square-root
                use-wzr-to-vec-move v8.1a:crc,lse,rdm v8.2a:v8.1a v8.3a:rdm,v8r v8.4a:dotprod,v8.3a v8.5a:sb,v8.4a
                v8.6a:bf16,i8mm,v8.5a v8.7a:v8.6a v8.8a:v8.6a v8.9a:v8.6a v8a v8r:crc,lse,pauth,rcpc v9.1a:v8.6a
                v9.2a:v8.6a v9.3a:v8.6a v9.4a:v8.6a v9.5a:v8.6a v9.6a:v8.6a v9.7a:sve2,v8.6a v9a:v8.5a vh wfxt xs
                zcm-fpr128 zcm-fpr32 zcm-fpr64 zcm-gpr32 zcm-gpr64 zcz-fp-workaround zcz-fpr128 zcz-gpr32 zcz-gpr64
                """);
        addFeatures(REFUSED, "the registers have the roles that AAPCS64 gives them", """
                call-saved-x10 call-saved-x11 call-saved-x12 call-saved-x13 call-saved-x14 call-saved-x15 call-saved-x18
                call-saved-x8 call-saved-x9 reserve-x1 reserve-x10 reserve-x11 reserve-x12 reserve-x13 reserve-x14
                reserve-x15 reserve-x2 reserve-x20 reserve-x21 reserve-x22 reserve-x23 reserve-x24 reserve-x25
                reserve-x26 reserve-x27 reserve-x28 reserve-x3 reserve-x4 reserve-x5 reserve-x6 reserve-x7 reserve-x9
                """);
        addFeatures(REFUSED, "the code that it asks for is not implemented", """
                all execute-only fix-cortex-a53-835769 harden-sls-blr harden-sls-retbr tagged-globals tpidr-el1
                tpidr-el2 tpidr-el3 tpidrro-el0
                """);
        addProcessors("""
                a64fx:aes,sha2,sve,v8.1a ampere1:aes,fullfp16,rand,sha3,v8.6a
                ampere1a:aes,fullfp16,mte,rand,sha3,sm4,v8.6a ampere1b:=ampere1a ampere1c:aes,mte,rand,sha3,sm4,v9.7a
                apple-a10:aes,crc,rdm,sha2 apple-a11:aes,fullfp16,sha2,v8.1a apple-a12:aes,fullfp16,sha2,v8.3a
                apple-a13:aes,fullfp16,sha3,v8.4a apple-a14:aes,fullfp16,sha3,v8.5a apple-a15:aes,fullfp16,sha3,v8.6a
                apple-a16:=apple-a15 apple-a17:=apple-a15 apple-a18:=apple-a15 apple-a19:aes,fullfp16,mte,sha3,v8.6a
                apple-a7:aes,sha2 apple-a8:aes,sha2 apple-a9:aes,sha2 apple-m1:=apple-a14 apple-m2:=apple-a15
                apple-m3:=apple-a15 apple-m4:=apple-a15 apple-m5:=apple-a19 apple-s10:=apple-a15 apple-s4:=apple-a12
                apple-s5:=apple-a12 apple-s6:=apple-a13 apple-s7:=apple-a13 apple-s8:=apple-a13 apple-s9:=apple-a15
                c1-nano:mte,v9.7a c1-premium:=c1-nano c1-pro:=c1-nano c1-ultra:=c1-nano carmel:=apple-a11
                cobalt-100:=c1-nano cortex-a320:=c1-nano cortex-a34:aes,crc,sha2 cortex-a35:=cortex-a34
                cortex-a510:=c1-nano cortex-a520:=c1-nano cortex-a520ae:=c1-nano cortex-a53:=cortex-a34
                cortex-a55:aes,dotprod,fullfp16,rcpc,sha2,v8.1a cortex-a57:=cortex-a34 cortex-a65:=cortex-a55
                cortex-a65ae:=cortex-a55 cortex-a710:=c1-nano cortex-a715:=c1-nano cortex-a72:=cortex-a34
                cortex-a720:=c1-nano cortex-a720ae:=c1-nano cortex-a725:=c1-nano cortex-a73:=cortex-a34
                cortex-a75:=cortex-a55 cortex-a76:=cortex-a55 cortex-a76ae:=cortex-a55 cortex-a77:=cortex-a55
                cortex-a78:=cortex-a55 cortex-a78ae:=cortex-a55 cortex-a78c:aes,fullfp16,sha2,v8.4a
                cortex-r82:fullfp16,v8.5a cortex-r82ae:=cortex-r82 cortex-x1:=cortex-a55 cortex-x1c:=cortex-a78c
                cortex-x2:=c1-nano cortex-x3:=c1-nano cortex-x4:=c1-nano cortex-x925:=c1-nano cyclone:aes,sha2
                exynos-m3:=cortex-a34 exynos-m4:aes,dotprod,fullfp16,sha2,v8.1a exynos-m5:=exynos-m4 falkor:=apple-a10
                fujitsu-monaka:aes,rand,sha3,sm4,v9.7a gb10:aes,mte,sha3,sm4,v9.7a generic grace:=gb10 kryo:=cortex-a34
                neoverse-512tvb:aes,bf16,i8mm,rand,sha3,sm4,sve,v8.4a neoverse-e1:=cortex-a55 neoverse-n1:=cortex-a55
                neoverse-n2:=c1-nano neoverse-n3:mte,rand,v9.7a neoverse-v1:=neoverse-512tvb neoverse-v2:=neoverse-n3
                neoverse-v3:=neoverse-n3 neoverse-v3ae:=neoverse-n3 olympus:=ampere1c
                oryon-1:aes,fullfp16,rand,sha3,sm4,v8.6a saphira:aes,sha2,v8.4a thunderx:=cortex-a34
                thunderx2t99:aes,sha2,v8.1a thunderx3t110:aes,sha2,v8.3a thunderxt81:=cortex-a34 thunderxt83:=cortex-a34
                thunderxt88:=cortex-a34 tsv110:=exynos-m4
                """);
    }

    @Override
    protected String baseFeatures(TargetOptions options) {
        return "+neon";
    }

    /** The extensions among these features, as {@code .arch} takes them. */
    static String forAssembler(Set<String> features) {
        StringBuilder text = new StringBuilder();
        for (String row : ("lse " + EXTENSIONS).split(" ", -1)) {
            String name = row.split(":", 2)[0];
            text.append(features.contains(name) ? "+" + SPELLINGS.getOrDefault(name, name) : "");
        }
        return text.toString();
    }
}
