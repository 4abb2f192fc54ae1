package dev.jisel.testkit.abi;

import dev.jisel.ir.InputError;
import java.util.List;
import java.util.stream.Stream;

/**
 * One side of a {@link CrossCheck}: a built-in peer, or another program that is run like one.
 *
 * @param kind the peer whose options it takes, and whose known differences count for it
 * @param command the program with its options, which must choose the target; empty for the peer itself
 */
public record Party(String name, Peer kind, List<String> command) implements Comparable<Party> {
    public Party {
        command = List.copyOf(command);
    }

    public static Party of(Peer peer) {
        return new Party(peer.toString(), peer, List.of());
    }

    /**
     * A C compiler with gcc's options. It counts as clang if its program is so named.
     *
     * @throws InputError if the name is taken or no plain word
     */
    public static Party ofC(String name, List<String> command) {
        return named(name, command.get(0).matches("(.*/)?clang[^/]*") ? Peer.CLANG : Peer.GCC, command);
    }

    /** As {@link #ofC}, for a compiler of IR with llc's options. */
    public static Party ofIR(String name, List<String> command) {
        return named(name, Peer.LLC, command);
    }

    /** The name goes into those of files and of symbols. */
    private static Party named(String name, Peer kind, List<String> command) {
        if (!name.matches("[a-z][-a-z0-9]{0,31}")) {
            throw new InputError(
                    "a peer's name has up to 32 small letters, digits and dashes, and starts with a letter");
        }
        if (name.matches("table|driver|shim|probe")
                || Stream.of(Peer.values()).anyMatch(peer -> peer.toString().equals(name))) {
            throw new InputError("the name '" + name + "' is taken");
        }
        return new Party(name, kind, command);
    }

    boolean readsC() {
        return kind.readsC();
    }

    boolean isOwn() {
        return kind.isOwn();
    }

    String symbol(String side, int number) {
        return side + "_" + name.replace('-', '_') + "_" + number;
    }

    @Override
    public int compareTo(Party other) {
        return kind != other.kind ? kind.compareTo(other.kind) : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return name;
    }
}
