/** Adapts CDI's interceptors to the guards. Start at {@link dev.baton.cdi.internal.guard.GuardInterceptor}. */
@NullMarked
package dev.baton.cdi.internal.guard;

import org.jspecify.annotations.NullMarked;
