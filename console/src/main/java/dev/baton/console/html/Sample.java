package dev.baton.console.html;

import java.time.Instant;

/** One point of a chart. */
public record Sample(Instant time, double value) {}
