/** ShedLock on Baton's locks. */
@NullMarked
package dev.baton.shedlock;

import org.jspecify.annotations.NullMarked;
