package dev.jisel.cli.internal;

/** One line on standard error that says how far a command has come.  */
final class ProgressBar {
    private static final int WIDTH = 30;

    private final Terminal terminal;

    @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
    private final boolean interactive = System.console() != null;

    private long logged = System.nanoTime();

    ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    void show(int done, int all, String remark) {
        int filled = (int) ((long) WIDTH * done / all);
        say("[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + done + "/" + all + remark);
    }

    void say(String line) {
        if (interactive) {
            terminal.err().print("\r\033[K" + line);
        }
    }

    /** As {@link #say}; off a terminal, where that shows nothing, it prints a line every ten seconds. */
    void log(String line) {
        say(line);
        if (!interactive && System.nanoTime() - logged >= 10_000_000_000L) {
            logged = System.nanoTime();
            terminal.err().println(line);
        }
    }

    void clear() {
        say("");
    }
}
