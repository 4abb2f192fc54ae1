package dev.jisel.x86;

import static dev.jisel.ir.Support.HARMLESS;
import static dev.jisel.ir.Support.HONOURED;
import static dev.jisel.ir.Support.REFUSED;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The 64-bit processors and the features that LLVM 22 knows, and a few features of earlier versions. */
final class X86Processors extends Processors {
    static final X86Processors TABLE = new X86Processors();

    private static final String EXTENSIONS = """
            adx amx-avx512:amx-tile,avx10.2 amx-bf16:amx-tile amx-complex:amx-tile amx-fp16:amx-tile amx-fp8:amx-tile
            amx-int8:amx-tile amx-movrs:amx-tile amx-tf32:amx-tile amx-tile
            avx10.1:avx512bf16,avx512bitalg,avx512cd,avx512dq,avx512fp16,avx512ifma,avx512vbmi,avx512vbmi2,avx512vl,avx512vnni,avx512vpopcntdq
            avx10.2:avx10.1 avx512bf16:avx512bw avx512bitalg:avx512bw avx512bw:avx512f avx512cd:avx512f
            avx512dq:avx512f avx512fp16:avx512bw avx512ifma:avx512f avx512vbmi:avx512bw avx512vbmi2:avx512bw
            avx512vl:avx512f avx512vnni:avx512f avx512vp2intersect:avx512f avx512vpopcntdq:avx512f avxifma:avx2
            avxneconvert:avx2 avxvnni:avx2 avxvnniint16:avx2 avxvnniint8:avx2 ccmp cf cldemote clflushopt clwb clzero
            cmov cmpccxadd cx8 egpr enqcmd evex512 fma4:avx,sse4a fsgsbase fxsr gfni:sse2 hreset invpcid kl:sse2 lwp
            mmx movdir64b movdiri movrs mwaitx ndd nf nopl pconfig pku ppx prefetchi prfchw ptwrite push2pop2 raoint
            rdpid rdpru rtm sahf serialize sgx sha512:avx2 shstk sm3:avx sm4:avx2 sse4a:sse3 tbm tsxldtrk uintr
            usermsr waitpkg wbnoinvd widekl:kl xop:fma4 xsave xsavec:xsave xsaveopt:xsave xsaves:xsave zu 3dnow 3dnowa
            avx10.1-512:avx10.1 avx10.2-512:avx10.2 amx-transpose avx10.1-256:avx10.1 avx10.2-256:avx10.2 avx512er
            avx512pf prefetchwt1""";

    private static final String TUNING = """
            allow-light-256-bit branch-hint branchfusion ermsb false-deps-getmant false-deps-lzcnt-tzcnt
            false-deps-mulc false-deps-mullq false-deps-perm false-deps-popcnt false-deps-range fast-11bytenop
            fast-15bytenop fast-7bytenop fast-bextr fast-dpwssd fast-gather fast-hops fast-imm16 fast-lzcnt
            fast-movbe fast-scalar-fsqrt fast-scalar-shift-masks fast-shld-rotate fast-variable-crosslane-shuffle
            fast-variable-perlane-shuffle fast-vector-fsqrt fast-vector-shift-masks faster-shift-than-shuffle fsrm
            idivl-to-divb idivq-to-divl inline-asm-use-gpr32 lea-sp lea-uses-ag macrofusion no-bypass-delay
            no-bypass-delay-blend no-bypass-delay-mov no-bypass-delay-shuffle pad-short-functions prefer-128-bit
            prefer-256-bit prefer-legacy-setcc prefer-mask-registers prefer-movmsk-over-vtest prefer-no-gather
            prefer-no-scatter sbb-dep-breaking slow-3ops-lea slow-incdec slow-lea slow-pmaddwd slow-pmulld
            slow-pmullq slow-shld slow-two-mem-ops slow-unaligned-mem-16 slow-unaligned-mem-32 sse-unaligned-mem
            tuning-fast-imm-vector-shift use-glm-div-sqrt-costs use-slm-arith-costs vzeroupper""";

    private static final String PROCESSORS = """
            k8:prfchw x86-64 athlon-fx:=k8 athlon64:=k8 opteron:=k8 athlon64-sse3:=k8,sse3 k8-sse3:=athlon64-sse3
            opteron-sse3:=athlon64-sse3 nocona:cx16,sse3 core2:=nocona,sahf,ssse3 atom:=core2,movbe bonnell:=atom
            penryn:=core2,sse4.1 amdfam10:=athlon64-sse3,cx16,lzcnt,popcnt,sahf,sse4a barcelona:=amdfam10
            btver1:=amdfam10,ssse3 nehalem:=penryn,crc32,popcnt,sse4.2 x86-64-v2:=nehalem corei7:=nehalem
            westmere:=nehalem,pclmul sandybridge:=westmere,avx,xsaveopt corei7-avx:=sandybridge
            silvermont:=westmere,movbe,prfchw,rdrnd slm:=silvermont ivybridge:=sandybridge,f16c,fsgsbase,rdrnd
            core-avx-i:=ivybridge x86-64-v3:=nehalem,avx2,bmi,bmi2,f16c,fma,lzcnt,movbe,xsave
            bdver1:=westmere,aes,lwp,lzcnt,prfchw,xop,xsave
            btver2:=sandybridge,aes,bmi,f16c,lzcnt,movbe,prfchw,sse4a bdver2:=bdver1,bmi,f16c,fma,tbm
            goldmont:=silvermont,aes,clflushopt,fsgsbase,rdseed,sha,xsavec,xsaveopt,xsaves
            haswell:=x86-64-v3,fsgsbase,invpcid,pclmul,rdrnd,xsaveopt
            x86-64-v4:=x86-64-v3,avx512bw,avx512cd,avx512dq,avx512vl core-avx2:=haswell
            bdver3:=bdver2,fsgsbase,xsaveopt goldmont-plus:=goldmont,ptwrite,rdpid,sgx
            broadwell:=haswell,adx,prfchw,rdseed tremont:=goldmont-plus,clwb,gfni
            bdver4:=bdver3,avx2,bmi2,movbe,mwaitx,rdrnd knl:=broadwell,aes,avx512cd knm:=knl,avx512vpopcntdq
            skylake:=broadwell,aes,clflushopt,sgx,xsavec,xsaves
            znver1:=goldmont,adx,avx2,bmi,bmi2,clzero,f16c,fma,lzcnt,mwaitx,sse4a
            znver2:=znver1,clwb,rdpid,rdpru,wbnoinvd
            skylake-avx512:=knl,avx512bw,avx512dq,avx512vl,clflushopt,clwb,pku,xsavec,xsaves skx:=skylake-avx512
            cascadelake:=skylake-avx512,avx512vnni cooperlake:=cascadelake,avx512bf16
            znver3:=znver2,invpcid,pku,vaes,vpclmulqdq
            cannonlake:=skylake,avx512cd,avx512dq,avx512ifma,avx512vbmi,avx512vl,pku,sha
            rocketlake:=knm,avx512bitalg,avx512dq,avx512ifma,avx512vbmi,avx512vbmi2,avx512vl,avx512vnni,\
            clflushopt,gfni,pku,rdpid,sha,vaes,vpclmulqdq,xsavec,xsaves icelake-client:=rocketlake,sgx
            alderlake:=skylake,avxvnni,clwb,gfni,hreset,movdir64b,movdiri,pconfig,pku,ptwrite,rdpid,serialize,\
            sha,shstk,vaes,vpclmulqdq,waitpkg,widekl gracemont:=alderlake meteorlake:=alderlake
            raptorlake:=alderlake icelake-server:=icelake-client,clwb,pconfig,wbnoinvd
            znver4:=rocketlake,avx512bf16,clwb,clzero,mwaitx,rdpru,shstk,sse4a,wbnoinvd
            arrowlake:=alderlake,avxifma,avxneconvert,avxvnniint8,cmpccxadd,enqcmd,uintr
            tigerlake:=icelake-client,avx512vp2intersect,clwb,movdir64b,movdiri,shstk,widekl
            grandridge:=arrowlake,cldemote sierraforest:=grandridge
            pantherlake:=skylake,avxifma,avxneconvert,avxvnni,avxvnniint16,avxvnniint8,clwb,cmpccxadd,enqcmd,\
            gfni,hreset,movdir64b,movdiri,pconfig,pku,ptwrite,rdpid,serialize,sha,sha512,shstk,sm3,sm4,uintr,\
            vaes,vpclmulqdq,waitpkg wildcatlake:=pantherlake
            znver5:=znver4,avx512vp2intersect,avxvnni,movdir64b,movdiri,prefetchi arrowlake-s:=pantherlake,widekl
            lunarlake:=arrowlake-s clearwaterforest:=pantherlake,cldemote,prefetchi,usermsr
            emeraldrapids:=icelake-server,amx-bf16,amx-int8,avx512bf16,avx512fp16,avxvnni,cldemote,enqcmd,\
            movdir64b,movdiri,ptwrite,serialize,shstk,tsxldtrk,uintr,waitpkg sapphirerapids:=emeraldrapids
            graniterapids:=emeraldrapids,amx-fp16,prefetchi graniterapids-d:=graniterapids,amx-complex
            novalake:=pantherlake,avx10.2,ccmp,egpr,movrs,ndd,nf,ppx,prefetchi,push2pop2,zu
            diamondrapids:=graniterapids-d,amx-avx512,amx-fp8,amx-movrs,amx-tf32,avxifma,avxneconvert,\
            avxvnniint16,avxvnniint8,ccmp,cmpccxadd,egpr,movrs,ndd,nf,ppx,push2pop2,sha512,sm3,sm4,zu generic
            arrowlake_s:=arrowlake-s atom_sse4_2:=silvermont atom_sse4_2_movbe:=goldmont core_2_duo_sse4_1:=penryn
            core_2_duo_ssse3:=core2 core_2nd_gen_avx:=sandybridge core_3rd_gen_avx:=ivybridge
            core_4th_gen_avx:=haswell core_4th_gen_avx_tsx:=haswell core_5th_gen_avx:=broadwell
            core_5th_gen_avx_tsx:=broadwell core_aes_pclmulqdq:=westmere core_i7_sse4_2:=nehalem
            goldmont_plus:=goldmont-plus graniterapids_d:=graniterapids-d icelake_client:=icelake-client
            icelake_server:=icelake-server mic_avx512:=knl skylake_avx512:=skylake-avx512""";

    /** The features that Linux lists under another name. */
    private static final String HOST_NAMES =
            "pni=sse3 sse4_1=sse4.1 sse4_2=sse4.2 pclmulqdq=pclmul rdrand=rdrnd abm=lzcnt bmi1=bmi sha_ni=sha lahf_lm=sahf";

    private X86Processors() {
        addFeatures(HONOURED, "without it, no code uses its registers", "sse sse2:sse x87");
        addFeatures(HONOURED, "floats live in general registers, and the library computes on them", "soft-float");
        addFeatures(HONOURED, "the code may use its instructions and its intrinsics", """
                aes:sse2 avx2:avx avx:sse4.2 bmi bmi2 crc32 f16c:avx fma:avx lzcnt movbe pclmul:sse2 popcnt rdrnd
                rdseed sha:sse2 sse3:sse2 sse4.1:ssse3 sse4.2:sse4.1 ssse3:sse3 vaes:aes,avx2 vpclmulqdq:avx,pclmul""");
        addFeatures(HONOURED, "a vector that would be passed in its registers is refused", "avx512f:avx2,f16c,fma");
        addFeatures(HONOURED, "atomic operations on 16 bytes need no library", "cx16");
        addFeatures(
                HONOURED,
                "indirect calls or jumps go through a thunk",
                "retpoline:retpoline-indirect-branches,retpoline-indirect-calls retpoline-external-thunk:retpoline-indirect-calls retpoline-indirect-branches retpoline-indirect-calls");
        addFeatures(HONOURED, "all code is 64-bit code", "64bit 64bit-mode");
        addFeatures(HARMLESS, "it permits instructions that no code needs", EXTENSIONS);
        addFeatures(HARMLESS, "it only tunes the choice of instructions", TUNING);
        addFeatures(REFUSED, "all code is 64-bit code with 64-bit pointers", "16bit-mode 32bit-mode x32");
        addFeatures(REFUSED, "addresses carry no tags", "tagged-globals");
        addFeatures(
                REFUSED,
                "the code is not hardened in this way",
                "harden-sls-ijmp harden-sls-ret lvi-cfi lvi-load-hardening  seses");
        addProcessors(PROCESSORS);
    }

    @Override
    protected String baseFeatures(TargetOptions options) {
        return "+64bit,+cmov,+cx8,+fxsr,+mmx,+sse2,+x87";
    }

    @Override
    public String featuresOf(Attributes function) {
        return function.has(Attributes.Key.USE_SOFT_FLOAT) ? "+soft-float" : "";
    }

    @Override
    protected String hostFeatures() {
        Set<String> flags = new HashSet<>(List.of(hostLine("flags").split(" ", -1)));
        for (String pair : HOST_NAMES.split(" ", -1)) {
            String[] names = pair.split("=", 2);
            if (flags.contains(names[0])) {
                flags.add(names[1]);
            }
        }
        return features().stream()
                .map(Feature::name)
                .filter(name -> flags.contains(name) || flags.contains(name.replaceFirst("^(avx512|avx|amx)-?", "$1_")))
                .collect(Collectors.joining(",+", "+", ""));
    }

    private static String hostLine(String key) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith(key + "\t") && line.contains(" sse2"))
                    .findFirst()
                    .orElseThrow(() -> new InputError("the processor 'native' needs an x86-64 host"));
        } catch (IOException error) {
            throw new InputError("the processor 'native' needs /proc/cpuinfo, which cannot be read");
        }
    }
}
