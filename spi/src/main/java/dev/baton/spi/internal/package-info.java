/** What Baton's own modules share. It may change in any release. */
@NullMarked
package dev.baton.spi.internal;

import org.jspecify.annotations.NullMarked;
