package dev.baton.console.operator;

import dev.baton.core.store.ObjectKind;

/**
 * Something about one object that an operator should look at.
 *
 * @param topic a few fixed words for this sort of concern, such as {@code dead letters}
 * @param text a sentence with the figures, which does not repeat the object's name
 */
public record Concern(Severity severity, ObjectKind kind, String name, String topic, String text) {
    /** How soon to look, the most urgent first. */
    public enum Severity {
        /** Work is not being done, or is being refused, until someone acts. */
        CRITICAL,
        /** Something has gone wrong, or is about to. */
        WARNING,
        /** Somebody has done this on purpose, and may have forgotten it. */
        NOTICE
    }
}
