package dev.jisel.testkit.abi;

/** One call of a batch, with a compiler for each side. */
record Run(int number, Party caller, Party callee) {}
