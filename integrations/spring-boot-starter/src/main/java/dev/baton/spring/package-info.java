/** Baton in Spring Boot: a configured client, and annotations for locks, limits, idempotency and queues. */
@NullMarked
package dev.baton.spring;

import org.jspecify.annotations.NullMarked;
