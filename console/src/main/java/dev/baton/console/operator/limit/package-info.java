/** An operator's questions and actions on limiters. */
@NullMarked
package dev.baton.console.operator.limit;

import org.jspecify.annotations.NullMarked;
