/** What the parts of the CDI module share. None of it is public API. */
@NullMarked
package dev.baton.cdi.internal;

import org.jspecify.annotations.NullMarked;
