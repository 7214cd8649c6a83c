/** Meters and traces for Micrometer. */
@NullMarked
package dev.baton.micrometer;

import org.jspecify.annotations.NullMarked;
