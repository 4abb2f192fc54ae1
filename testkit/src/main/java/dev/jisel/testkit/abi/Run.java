package dev.jisel.testkit.abi;

/** One call of a batch, with a compiler for each side. */
record Run(int number, Peer caller, Peer callee) {}
