package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The resident behind the real launcher. Each test is a shell script, and has a resident of its own. */
class ResidentTest {
    /** A JVM that notes what it is started as, makes no archive, and can be kept from starting a resident. */
    private static final String JAVA = """
            #!/bin/sh
            case $* in
              *.Training*) exit 1 ;;
              *.Resident*) echo resident >>"$WORK/started"; [ ! -e "$WORK/broken" ] || exit 1 ;;
              *) echo plain >>"$WORK/started" ;;
            esac
            exec "$REAL_JAVA" "$@"
            """;

    /** A clang whose compiler can be held, and says that it has run. */
    private static final String CLANG = """
            #!/bin/sh
            case $* in -cc1* | *-emit-llvm*)
              echo $$ >>"$WORK/compilers"
              while [ -e "$WORK/hold" ]; do sleep 0.05; done
              exec clang-22 "$@"
            esac
            clang-22 "$@" 2>&1 | sed "s,^ \\"[^\\"]*\\" \\"-cc1\\", \\"$0\\" \\"-cc1\\"," >&2
            """;

    private static final String PRELUDE = """
            export WORK="$PWD" JAVA_HOME="$PWD" XDG_RUNTIME_DIR="$PWD/run" TMPDIR="$PWD/tmp"
            cc() { "$WORK/bin/jisel" cc "$@"; }
            resident() { cat run/jisel-*/%* 2>/dev/null | cut -d ' ' -f 2; }
            await() { for try in $(seq 600); do ! eval "$1" || return 0; sleep 0.05; done; echo "never: $1"; exit 1; }
            has_ended() { [ ! -e "/proc/$1/fd/9" ]; }
            started() { sort started | uniq -c | xargs; }
            trap 'cd "$WORK"; pid=$(resident); [ -z "$pid" ] || has_ended $pid || kill -KILL $pid; rm -rf bin lib run *folder' EXIT
            """;

    private final Workspace work = new Workspace();

    @BeforeEach
    void install() throws IOException {
        Stream.of("clang-22", "flock", "setsid").forEach(Tools::require);
        for (String folder : List.of("bin", "lib", "run", "tmp")) {
            Files.createDirectories(work.path(folder));
        }
        for (String file : List.of("bin/jisel", "lib/resident.sh")) {
            Files.copy(Path.of("src/main/dist", file), work.path(file));
        }
        for (String script : List.of("bin/jisel", work.write("bin/java", JAVA), work.write("clang", CLANG))) {
            assertThat(work.path(script).toFile().setExecutable(true)).isTrue();
        }
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(System.getProperty("java.class.path").split(":", -1))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(work.path("lib/jisel.jar")), manifest).close();
        work.write(
                "main.c",
                "int printf(const char *, ...), twice(int); int main(void) { printf(\"%d\\n\", twice(21)); }");
        work.write("twice.c", "#warning once\nint twice(int x) { return N * x; }");
    }

    @AfterEach
    void remove() {
        work.close();
    }

    private String run(String script) {
        Workspace.Outcome outcome = work.attempt(
                List.of(
                        "env",
                        "-u",
                        "JISEL_RESIDENT",
                        "REAL_JAVA=" + System.getProperty("java.home") + "/bin/java",
                        "sh",
                        "-ec",
                        PRELUDE + script),
                Duration.ofMinutes(3));
        assertThat(outcome.status()).as(outcome.output()).isZero();
        assertThat(work.path("tmp")).isEmptyDirectory();
        return outcome.output();
    }

    @Test
    void sixteenJobsShareOneResidentAndGetThePlainProcesssBytes() {
        assertThat(run("""
                for n in $(seq 16); do cc -w -O2 -DN=$n -c twice.c -o $n.o & done
                wait
                started
                JISEL_RESIDENT=0 cc -w -O2 -DN=16 -c twice.c
                cmp twice.o 16.o
                for n in 1 7 16; do cc main.c $n.o; ./a.out; done
                started
                stat -c %a run/jisel-*
                grep -c -e -Xmx1g /proc/$(resident)/cmdline
                """)).isEqualTo("1 resident\n21\n147\n336\n1 plain 1 resident\n700\n1\n");
    }

    @Test
    void theJobsHaveTheCallersFolderStreamsMaskAndVariables() {
        assertThat(run("""
                { cc -c main.c 6>&1; } | cat
                mkdir "it's a folder"
                cd "it's a folder"
                umask 027
                echo 'int twice(int x) { return 2 * x; }' | cc -xc -c -flto - -o 'ü $x.o'
                cc -c ../main.c
                stat -c %a main.o
                cc main.o 'ü $x.o' && ./a.out
                cc -c ../main.c -o /dev/stdout | cmp - main.o
                cc -S ../main.c -o - | grep -c '^main:'
                cc -c ../twice.c 2>errors || echo $? $(grep -c "undeclared identifier 'N'" errors)
                JISEL_FLAGS=-bogus cc -c ../main.c 2>&1 || ls main.o 2>/dev/null || echo removed
                cd ..
                started
                """))
                .isEqualTo(
                        "640\n42\n1\n1 1\njisel: error: in JISEL_FLAGS: unknown option '-bogus'\nremoved\n1 resident\n");
    }

    @Test
    void compileUsesTheResidentOnRequestAndWhereItCan() {
        assertThat(run("""
                compile() { "$WORK/bin/jisel" compile "$@"; }
                mkdir a_folder
                cd a_folder
                umask 027
                echo 'define i8 @f() { ret i8 7 }' >good.ll
                echo 'define i8 @f() { ret i8 %x }' >bad.ll
                compile --resident good.ll
                compile --resident -filetype=obj -mtriple=riscv64 good.ll -o /dev/stdout >rv.o
                compile bad.ll -resident 2>&1 | cut -d: -f1-4 | head -n 1
                stat -c %a good.s
                (cd ..; started)
                compile --resident - <good.ll | grep -c '^f:'
                compile --resident /dev/stdin <good.ll | grep -c '^f:'
                compile --resident good.ll -o good.ll 2>/dev/null || echo $?
                compile --resident good.ll -time-passes -o - 2>&1 | grep -c total
                compile good.ll -o - | cmp - good.s
                compile -filetype=obj -mtriple=riscv64 good.ll -o - | cmp - rv.o
                cd ..
                started
                """)).isEqualTo("bad.ll:1:25: error\n640\n1 resident\n1\n1\n2\n1\n6 plain 1 resident\n");
    }

    /** The sources come through pipes, so a job that ran twice would find nothing. */
    @Test
    void sixteenJobsGoOnWhereAKilledResidentHasLeftThem() {
        assertThat(run("""
                cc -w -O2 -DN=2 -xc -c - -o expected.o <twice.c
                touch hold compilers
                for n in $(seq 16); do cat twice.c | JISEL_CLANG=./clang cc -O2 -DN=2 -xc -c - -o $n.o 2>$n.log & done
                await '[ $(wc -l <compilers) = 16 ]'
                kill -KILL $(resident)
                rm hold
                wait
                for n in $(seq 16); do cmp $n.o expected.o; done
                cat *.log | grep -c 'warning: once'
                wc -l <compilers
                cc main.c 16.o && ./a.out
                started
                """)).isEqualTo("16\n16\n42\n16 plain 2 resident\n");
    }

    @Test
    void aSignalEndsTheJobAndNotTheResident() {
        assertThat(run("""
                touch hold compilers
                for signal in TERM HUP; do
                  JISEL_CLANG=./clang bin/jisel cc -c main.c &
                  await '[ -s compilers ]'
                  kill -$signal $!
                  wait $! 2>/dev/null || echo $?
                  [ ! -e /proc/$(cat compilers) ]
                  [ ! -e main.o ]
                  : >compilers
                done
                cc -c main.c
                started
                """)).isEqualTo("143\n129\n1 resident\n");
    }

    /** A resident with a shell to serve is not idle, so its end shows that it has let go. */
    @Test
    void theResidentDropsTheWorkOfAShellThatIsKilled() {
        run("""
                touch hold compilers
                JISEL_RESIDENT=1 JISEL_CLANG=./clang bin/jisel cc -c main.c &
                await '[ -s compilers ]'
                pid=$(resident)
                kill -KILL $! $(cat compilers)
                await "has_ended $pid"
                [ ! -e main.o ]
                [ -z "$(ls run/jisel-*)" ]
                """);
    }

    @Test
    void aPlainProcessServesWhereNoFittingResidentCanBeHad() {
        assertThat(run("""
                touch broken
                cc -c main.c
                started
                rm broken
                cc -c main.c
                JISEL_JAVA_OPTS=-Dother cc -c main.c
                started
                pid=$(resident)
                touch lib/jisel.jar
                cc -c main.c
                has_ended $pid
                chmod 755 run/jisel-*
                cc -c main.c
                started
                """)).isEqualTo("1 plain 1 resident\n2 plain 2 resident\n4 plain 2 resident\n");
    }
}
