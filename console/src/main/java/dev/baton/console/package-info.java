/** Web pages on which an operator sees and steers Baton. Start at {@link dev.baton.console.Console}. */
@NullMarked
package dev.baton.console;

import org.jspecify.annotations.NullMarked;
