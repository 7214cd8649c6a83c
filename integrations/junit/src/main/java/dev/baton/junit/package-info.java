/** An embedded Baton for applications' tests. */
@NullMarked
package dev.baton.junit;

import org.jspecify.annotations.NullMarked;
