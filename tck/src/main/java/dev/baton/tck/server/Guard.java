package dev.baton.tck.server;

/** What a client must get past. */
public enum Guard {
    /** Data nodes ask for {@link Server#PASSWORD}, and sentinels for {@link Server#SENTINEL_PASSWORD}. */
    PASSWORD,
    /** All servers speak only TLS, with {@link Certificate#LOOPBACK}. */
    TLS
}
