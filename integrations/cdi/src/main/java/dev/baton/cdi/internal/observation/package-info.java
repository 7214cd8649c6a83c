/** A health check and meters, where the application has their libraries. */
@NullMarked
package dev.baton.cdi.internal.observation;

import org.jspecify.annotations.NullMarked;
