/** Baton on Redisson. */
@NullMarked
package dev.baton.redisson;

import org.jspecify.annotations.NullMarked;
