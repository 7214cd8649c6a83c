package dev.baton.tck.fault;

import java.util.List;

/** A script call, as an {@link Aim} sees it. Keys and arguments are read as UTF-8. */
public record Call(String source, List<String> keys, List<String> args) {}
