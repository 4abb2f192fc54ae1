package dev.jisel.cli.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One of the commands that clang's driver would run. */
record ClangJob(List<String> words) {
    /** Reads what {@code clang -###} prints. A job is a line of words in quotes, and the other lines go to a consumer. */
    static List<ClangJob> parse(String text, Consumer<String> others) {
        List<ClangJob> jobs = new ArrayList<>();
        for (int at = 0; at < text.length(); at++) {
            List<String> words = new ArrayList<>();
            for (; text.startsWith(" \"", at); at++) {
                StringBuilder word = new StringBuilder();
                for (at += 2; at < text.length() && text.charAt(at) != '"'; at++) {
                    word.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
                }
                words.add(word.toString());
            }
            if (words.isEmpty()) {
                int end = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
                others.accept(text.substring(at, end));
                at = end;
            } else {
                jobs.add(new ClangJob(words));
            }
        }
        return jobs;
    }

    /** The place of the option that makes clang's compiler generate code, or -1. */
    int action() {
        return words.indexOf("-cc1") != 1 ? -1 : Math.max(words.indexOf("-emit-obj"), words.indexOf("-S"));
    }

    /** A linker may have any name, so all is taken for one that is no other tool. */
    boolean mayLink() {
        return words.size() > 1
                && !words.get(1).startsWith("-cc1")
                && !words.get(0).matches("(.*[/-])?(as|ar|objcopy)");
    }

    /** The words that follow an option. */
    List<String> values(String option) {
        return IntStream.range(1, words.size())
                .filter(i -> words.get(i - 1).equals(option))
                .mapToObj(words::get)
                .toList();
    }

    /** The last of them, or an empty text. */
    String value(String option) {
        List<String> values = values(option);
        return values.isEmpty() ? "" : values.get(values.size() - 1);
    }

    static String quoted(String word) {
        return '"' + word.replaceAll("[\"\\\\$]", "\\\\$0") + '"';
    }

    /** As {@code clang -v} prints it, which build systems read to learn the linker's paths. */
    @Override
    public String toString() {
        return " " + quoted(words.get(0))
                + words.stream()
                        .skip(1)
                        .map(word -> " " + (word.matches("[^ \"\\\\$]+") ? word : quoted(word)))
                        .collect(Collectors.joining());
    }
}
