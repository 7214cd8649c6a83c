/** The rules that every call keeps, whatever its family. */
@NullMarked
package dev.baton.tck.call;

import org.jspecify.annotations.NullMarked;
