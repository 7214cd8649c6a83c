package dev.baton.core.store;

import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What is stored under one client's key prefix, for operators' tools. Its methods walk the keys of every primary, so they
 * block, and take as long as the server is large. What changes meanwhile may be missed.
 */
public interface Catalog {
    /**
     * That a subject has used some of a limit. The server stores no limit's amount.
     *
     * @param subject empty for a shared limit
     * @param period nothing for a calendar window
     * @param zone the id of a calendar window's time zone
     */
    record Usage(
            String limiter,
            String subject,
            Limit.Algorithm algorithm,
            Optional<Duration> period,
            Optional<String> zone,
            Optional<String> unit,
            boolean isShared) {}

    /** Returns the names of the objects of a kind that are stored, in order. A deduplicator is found by its shared keys. */
    List<String> names(ObjectKind kind);

    /** Returns the usage of all limiters, in order. */
    List<Usage> usage();

    /**
     * Forgets what a subject has used of its own limits, whatever they are, and its block and reservations. Returns whether
     * it had any of those.
     */
    boolean forgetUsage(String limiter, String subject);

    /** Returns whether a key is one of Baton's. */
    boolean owns(String key);

    /** Returns a pattern that all Baton's keys match, as an ACL takes it. */
    String keyPattern();

    /** Returns an object's first key. */
    String keyOf(ObjectName object);
}
