package dev.jisel.avr;

import static dev.jisel.ir.Support.HARMLESS;
import static dev.jisel.ir.Support.HONOURED;
import static dev.jisel.ir.Support.REFUSED;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;

/** The processors and features of AVR, under LLVM's names. */
final class AVRProcessors extends Processors {
    static final AVRProcessors TABLE = new AVRProcessors();

    private AVRProcessors() {
        addFeatures(HONOURED, "the code needs it, or is shaped by it", """
            addsubiw eijmpcall elpm ijmpcall jmpcall lpm lpmx memmappedregs movw mul smallstack sram
            """);
        addFeatures(HONOURED, "it stands for the features of a family", """
            avr0 avr1:avr0,lpm,memmappedregs avr2:avr1,addsubiw,ijmpcall,sram avr25:avr2,break,lpmx,movw,spm
            avr3:avr2,jmpcall avr31:avr3,elpm avr35:avr3,break,lpmx,movw,spm avr4:avr2,break,lpmx,movw,mul,spm
            avr5:avr3,break,lpmx,movw,mul,spm avr51:avr5,elpm,elpmx avr6:avr51,eijmpcall
            avrtiny:avr0,break,sram,smallstack,tinyencoding
            special:addsubiw,break,des,eijmpcall,elpm,elpmx,ijmpcall,jmpcall,lpm,lpmx,memmappedregs,movw,mul,rmw,spm,spmx,sram
            xmega:avr0,addsubiw,break,des,eijmpcall,elpm,elpmx,ijmpcall,jmpcall,lpm,lpmx,lowbytefirst,movw,mul,spm,spmx,sram
            xmega2:avr0,addsubiw,break,ijmpcall,jmpcall,lpm,lpmx,lowbytefirst,movw,mul,spm,spmx,sram
            xmega3:avr0,addsubiw,break,ijmpcall,jmpcall,lpm,lpmx,lowbytefirst,movw,mul,sram
            xmega4:avr0,addsubiw,break,elpm,elpmx,ijmpcall,jmpcall,lpm,lpmx,lowbytefirst,movw,mul,spm,spmx,sram
            xmegau:xmega,rmw
            """);
        addFeatures(HARMLESS, "the code does not depend on it", """
            break des elpmx rmw spm spmx wrappingrjmp
            """);
        addFeatures(REFUSED, "the XMEGA cores and those with 16 registers are not implemented", """
            lowbytefirst tinyencoding
            """);
        addFamily("avr0,smallstack", "at90s1200");
        addFamily("avr1", "avr1");
        addFamily("avr1,smallstack", "attiny11 attiny12 attiny15 attiny28");
        addFamily("avr2", "at90c8534 at90s8515 at90s8535 avr2");
        addFamily("avr2,lpmx,movw", "at86rf401");
        addFamily("avr2,lpmx,movw,mul,spm", "atmega8 atmega8515 atmega8535 atmega8a");
        addFamily("avr2,lpmx,smallstack", "attiny26");
        addFamily("avr2,smallstack", """
            at90s2313 at90s2323 at90s2333 at90s2343 at90s4414 at90s4433 at90s4434 attiny22
            """);
        addFamily("avr25", """
            ata5272 ata6616c attiny4313 attiny43u attiny44 attiny441 attiny44a attiny45 attiny461 attiny461a attiny48
            attiny828 attiny84 attiny841 attiny84a attiny85 attiny861 attiny861a attiny87 attiny88 avr25
            """);
        addFamily("avr25,smallstack", """
            attiny13 attiny13a attiny2313 attiny2313a attiny24 attiny24a attiny25 attiny261 attiny261a
            """);
        addFamily("avr3", "at43usb355 at76c711 avr3");
        addFamily("avr3,lpmx,movw,mul", "at94k");
        addFamily("avr3,lpmx,movw,mul,spm", "atmega161 atmega163");
        addFamily("avr31", "at43usb320 atmega103 avr31");
        addFamily("avr35", """
            at90usb162 at90usb82 ata5505 ata6617c ata664251 atmega16u2 atmega32u2 atmega8u2 attiny1634 attiny167 avr35
            """);
        addFamily("avr4", """
            at90pwm1 at90pwm2 at90pwm2b at90pwm3 at90pwm3b at90pwm81 ata6285 ata6286 ata6289 ata6612c atmega48
            atmega48a atmega48p atmega48pa atmega48pb atmega88 atmega88a atmega88p atmega88pa atmega88pb atmega8hva
            avr4
            """);
        addFamily("avr5", """
            at90can32 at90can64 at90pwm161 at90pwm216 at90pwm316 at90scr100 at90usb646 at90usb647 ata5702m322 ata5782
            ata5790 ata5790n ata5791 ata5795 ata5831 ata6613c ata6614q ata8210 ata8510 atmega16 atmega162 atmega164a
            atmega164p atmega164pa atmega165 atmega165a atmega165p atmega165pa atmega168 atmega168a atmega168p
            atmega168pa atmega168pb atmega169 atmega169a atmega169p atmega169pa atmega16a atmega16hva atmega16hva2
            atmega16hvb atmega16hvbrevb atmega16m1 atmega16u4 atmega32 atmega323 atmega324a atmega324p atmega324pa
            atmega324pb atmega325 atmega3250 atmega3250a atmega3250p atmega3250pa atmega325a atmega325p atmega325pa
            atmega328 atmega328p atmega328pb atmega329 atmega3290 atmega3290a atmega3290p atmega3290pa atmega329a
            atmega329p atmega329pa atmega32a atmega32c1 atmega32hvb atmega32hvbrevb atmega32m1 atmega32u4 atmega32u6
            atmega406 atmega64 atmega640 atmega644 atmega644a atmega644p atmega644pa atmega644rfr2 atmega645
            atmega6450 atmega6450a atmega6450p atmega645a atmega645p atmega649 atmega6490 atmega6490a atmega6490p
            atmega649a atmega649p atmega64a atmega64c1 atmega64hve atmega64hve2 atmega64m1 atmega64rfr2 avr5 m3000
            """);
        addFamily("avr51", """
            at90can128 at90usb1286 at90usb1287 atmega128 atmega1280 atmega1281 atmega1284 atmega1284p atmega1284rfr2
            atmega128a atmega128rfa1 atmega128rfr2 avr51
            """);
        addFamily("avr6", "atmega2560 atmega2561 atmega2564rfr2 atmega256rfr2 avr6");
        addFamily("avrtiny", """
            attiny10 attiny102 attiny104 attiny20 attiny4 attiny40 attiny5 attiny9 avrtiny
            """);
        addFamily("xmega", """
            atxmega128a1 atxmega128a3 atxmega128d3 atxmega128d4 atxmega16a4 atxmega16d4 atxmega192a3 atxmega192d3
            atxmega256a3 atxmega256a3b atxmega256d3 atxmega32a4 atxmega32d3 atxmega32d4 atxmega384d3 atxmega64a1
            atxmega64a3 atxmega64d3 atxmega64d4 avrxmega1 avrxmega2 avrxmega4 avrxmega5 avrxmega6 avrxmega7
            """);
        addFamily("xmega2", """
            avr64da28 avr64da32 avr64da48 avr64da64 avr64db28 avr64db32 avr64db48 avr64db64 avr64dd14 avr64dd20
            avr64dd28 avr64dd32 avr64du28 avr64du32 avr64ea28 avr64ea32 avr64ea48 avr64sd28 avr64sd32 avr64sd48
            """);
        addFamily("xmega3", """
            atmega1608 atmega1609 atmega3208 atmega3209 atmega4808 atmega4809 atmega808 atmega809 attiny1604
            attiny1606 attiny1607 attiny1614 attiny1616 attiny1617 attiny1624 attiny1626 attiny1627 attiny202
            attiny204 attiny212 attiny214 attiny3216 attiny3217 attiny3224 attiny3226 attiny3227 attiny402 attiny404
            attiny406 attiny412 attiny414 attiny416 attiny417 attiny804 attiny806 attiny807 attiny814 attiny816
            attiny817 avr16dd20 avr16dd28 avr16dd32 avr16du14 avr16du20 avr16du28 avr16du32 avr16ea28 avr16ea32
            avr16ea48 avr16eb14 avr16eb20 avr16eb28 avr16eb32 avr32da28 avr32da32 avr32da48 avr32db28 avr32db32
            avr32db48 avr32dd14 avr32dd20 avr32dd28 avr32dd32 avr32du14 avr32du20 avr32du28 avr32du32 avr32ea28
            avr32ea32 avr32ea48 avr32sd20 avr32sd28 avr32sd32 avrxmega3
            """);
        addFamily("xmega4", """
            avr128da28 avr128da32 avr128da48 avr128da64 avr128db28 avr128db32 avr128db48 avr128db64
            """);
        addFamily("xmegau", """
            atxmega128a1u atxmega128a3u atxmega128a4u atxmega128b1 atxmega128b3 atxmega128c3 atxmega16a4u atxmega16c4
            atxmega16e5 atxmega192a3u atxmega192c3 atxmega256a3bu atxmega256a3u atxmega256c3 atxmega32a4u atxmega32c3
            atxmega32c4 atxmega32e5 atxmega384c3 atxmega64a1u atxmega64a3u atxmega64a4u atxmega64b1 atxmega64b3
            atxmega64c3 atxmega8e5
            """);
    }

    private void addFamily(String features, String names) {
        String row = ":" + features + " ";
        addProcessors(names.strip().replace('\n', ' ').replace(" ", row) + row);
    }

    /** With no processor named, it is the ATmega1284P. */
    @Override
    protected String baseFeatures(TargetOptions options) {
        return options.cpu().isEmpty() ? "+avr51" : "";
    }
}
