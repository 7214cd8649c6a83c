package dev.baton.core.store;

import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import java.time.Duration;

/** Where one limit stands for a subject. */
public record LimitState(Limit limit, long remaining, Duration resetAfter) implements LimitStatus {}
