/** The way into Baton for backends and frameworks. Applications start at {@link dev.baton.Baton}. */
@NullMarked
package dev.baton.core;

import org.jspecify.annotations.NullMarked;
