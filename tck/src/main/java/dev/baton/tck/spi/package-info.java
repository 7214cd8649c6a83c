/** The rules of the SPI, tested with no client on top. */
@NullMarked
package dev.baton.tck.spi;

import org.jspecify.annotations.NullMarked;
