/**
 * The path of every call, from a family's handle to a backend and back. Start at {@link dev.baton.core.call.CallPath}.
 */
@NullMarked
package dev.baton.core.call;

import org.jspecify.annotations.NullMarked;
