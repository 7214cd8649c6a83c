package dev.baton.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link Backend} that can send any command to each primary. Script administration, the Functions mode and the
 * operator's tool need it. Its methods do not wait for the network, and fail as a backend's calls do.
 */
public interface Administrator {
    /** Returns a name for each primary, such as {@code host:port}. */
    CompletableFuture<List<String>> primaries();

    /**
     * Sends a command that does not block to one of {@link #primaries}, and follows no redirect.
     *
     * @param words the command's name in upper case, and then its arguments
     * @return the items of an array, or else a list of the one value. An item is a {@link Long}, a {@code byte[]} for
     *     a string or a status, or a list of items
     */
    CompletableFuture<List<Object>> command(String primary, List<String> words);
}
