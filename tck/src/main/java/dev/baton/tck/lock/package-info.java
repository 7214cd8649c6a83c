/** The rules for locks. */
@NullMarked
package dev.baton.tck.lock;

import org.jspecify.annotations.NullMarked;
