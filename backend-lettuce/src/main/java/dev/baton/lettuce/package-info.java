/** Baton on Lettuce. */
@NullMarked
package dev.baton.lettuce;

import org.jspecify.annotations.NullMarked;
